"""What an encoder reads for each kind of node (STaCK, section 3.1)."""

import logging
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.embeddings.settings import EmbeddingSettings

Tokens = tuple[int, ...]

logger = logging.getLogger(__name__)


class NodeTokeniser:
    def __init__(self, tokeniser: Any, settings: EmbeddingSettings, limit: int) -> None:
        self.tokeniser, self.is_global = tokeniser, settings.node == "global"
        self.spell = normalise if settings.normalise else str
        self.opening, closing = special_tokens(tokeniser)
        # COMET has tokens of its own for these words, which must not be split.
        # A space before one would become a token too, which COMET never saw.
        own = tokeniser.get_added_vocab()
        prompts = [
            "".join(x if x in own else f" {x}" for x in each.split()) for each in settings.prompts
        ]
        tokens = tokeniser(prompts, add_special_tokens=False, split_special_tokens=False).input_ids
        self.closings = [(*prompt, *closing) for prompt in tokens]
        # The backend's own call: the wrapper around it takes longer than a GPU's encoder.
        self._encode = (backend := tokeniser.backend_tokenizer).encode_batch_fast
        backend.encode_special_tokens = True
        self.room = limit - len(self.opening) - max(map(len, self.closings))
        self._words = dict.fromkeys(tokeniser.all_special_ids, 0)

    def __call__(self, documents: Sequence[Sequence[str]]) -> list[list[Tokens]]:
        """The input for each node of each document.

        Each sentence is tokenised alone. In a joined document, the first sentence would give
        itself away as the only one with no space before it.
        """
        sentences = [self.spell(sentence) for document in documents for sentence in document]
        tokenised = (each.ids for each in self._encode(sentences, add_special_tokens=False))
        inputs, long = [], 0
        for document in documents:
            texts = list(islice(tokenised, len(document)))
            if self.is_global:
                texts = [sorted(token for sentence in texts for token in sentence)]
            long += sum(len(text) > self.room for text in texts)
            inputs.append(
                [(*self.opening, *self._fit(text), *end) for text in texts for end in self.closings]
            )
        if long:
            logger.warning("%d inputs were shortened to the encoder's %d tokens", long, self.room)
        return inputs

    def word(self, token: int) -> int:
        """A number for a token's text, whatever its case and spacing. 0 for a special token."""
        if token not in self._words:
            text = self.tokeniser.decode([token]).strip().casefold()
            self._words[token] = zlib.crc32(text.encode())
        return self._words[token]

    def _fit(self, tokens: list[int]) -> list[int]:
        if len(tokens) > self.room and self.is_global:
            # Thin the sorted bag evenly, so that no sentence is favoured.
            return [tokens[index * len(tokens) // self.room] for index in range(self.room)]
        return tokens[: self.room]


def special_tokens(tokeniser: Any) -> tuple[Tokens, Tokens]:
    """What the tokeniser puts before and after a text, such as <s> and </s>."""
    bare = tokeniser("a", add_special_tokens=False).input_ids
    whole = tokeniser("a").input_ids
    start = whole.index(bare[0])
    return tuple(whole[:start]), tuple(whole[start + len(bare) :])
