"""What an encoder reads for each kind of node (STaCK, section 3.1)."""

import logging
import zlib
from collections.abc import Sequence
from itertools import islice

from tokenizers import Tokenizer

from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.embeddings.settings import EmbeddingSettings

Tokens = tuple[int, ...]

logger = logging.getLogger(__name__)


class NodeTokeniser:
    def __init__(self, tokeniser: Tokenizer, settings: EmbeddingSettings, limit: int) -> None:
        self.tokeniser = tokeniser
        self.is_global = settings.node == "global"
        self.spell = normalise if settings.normalise else str
        tokeniser.no_padding()
        tokeniser.no_truncation()
        self.opening, closing = special_tokens(tokeniser)
        # COMET has tokens of its own for the relations, which must not be split.
        added = tokeniser.get_added_tokens_decoder()
        added_texts = {token.content for token in added.values()}
        prompts = [_as_comet_read(prompt, added_texts) for prompt in settings.prompts]
        tokeniser.encode_special_tokens = False
        self.closings = [(*prompt, *closing) for prompt in self._encode(prompts)]
        # A user's "</s>" or "[SEP]" is text, not a command.
        tokeniser.encode_special_tokens = True
        self.room = limit - len(self.opening) - max(map(len, self.closings))
        self._words = {token_id: 0 for token_id, token in added.items() if token.special}

    def __call__(self, documents: Sequence[Sequence[str]]) -> list[list[Tokens]]:
        """Make the encoder's input for each node of each document.

        Each sentence is tokenised alone. In a joined document, the first sentence would give
        itself away as the only one with no space before it.
        """
        sentences = [self.spell(sentence) for document in documents for sentence in document]
        tokenised = iter(self._encode(sentences))
        inputs = []
        shortened = 0
        for document in documents:
            texts = list(islice(tokenised, len(document)))
            if self.is_global:
                texts = [sorted(token for sentence in texts for token in sentence)]
            shortened += sum(len(text) > self.room for text in texts)
            inputs.append(
                [(*self.opening, *self._fit(text), *end) for text in texts for end in self.closings]
            )
        if shortened:
            logger.warning(
                "%d inputs were shortened to the encoder's %d tokens", shortened, self.room
            )
        return inputs

    def word(self, token: int) -> int:
        """Hash a token's text, ignoring its case and spacing. A special token gets 0."""
        if token not in self._words:
            text = self.tokeniser.decode([token]).strip().casefold()
            self._words[token] = zlib.crc32(text.encode())
        return self._words[token]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        encodings = self.tokeniser.encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def _fit(self, tokens: list[int]) -> list[int]:
        if len(tokens) > self.room and self.is_global:
            # Thin the sorted bag evenly, so that no sentence is favoured.
            return [tokens[index * len(tokens) // self.room] for index in range(self.room)]
        return tokens[: self.room]


def _as_comet_read(prompt: str, added_tokens: set[str]) -> str:
    """Drop the spaces on both sides of each added token, as COMET's tokeniser did in training."""
    for word in added_tokens.intersection(prompt.split()):
        prompt = prompt.replace(f" {word}", word).replace(f"{word} ", word)
    return prompt


def special_tokens(tokeniser: Tokenizer) -> tuple[Tokens, Tokens]:
    """Find what the tokeniser puts before and after a text, such as <s> and </s>."""
    bare = tokeniser.encode("a", add_special_tokens=False).ids
    whole = tokeniser.encode("a").ids
    start = whole.index(bare[0])
    return tuple(whole[:start]), tuple(whole[start + len(bare) :])
