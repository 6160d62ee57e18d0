"""From documents as a user gives them to their pair scores, with no stored embeddings."""

import logging
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from ordo.permutations.canonical import canonical, canonical_order
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.pairs import Scored
from ordo.sentences.orderers.settings import read_orderer_settings
from ordo.sentences.orderers.stored import load_network, score_examples
from ordo.training.devices import choose_device
from ordo.training.pretrained import load_tokeniser

_SENTENCES_AT_ONCE = 1500

_SAMPLE = 2000
"""Letters that tell whether an encoder knows a script."""

logger = logging.getLogger(__name__)


class PairScorer:
    """Scores the pairs of any documents. Threads may share it, and take turns by the batch."""

    def __init__(
        self,
        orderer: Path,
        embeddings: Mapping[str, Path],
        models: Mapping[str, Path],
        device: str | None = None,
    ) -> None:
        encoders = read_orderer_settings(orderer).encoders.used()
        tuned = {node: models[name] for node, name in encoders.items()}
        self._network = load_network(orderer, tuned, device)
        self._encoders = {}
        for node, folder in embeddings.items():
            settings = read_settings(folder)
            encoder = NodeEncoder(models[settings.model], settings)
            self._encoders[node] = encoder.to(choose_device(device))
        self._tokeniser = None
        if "sentence" in self._encoders:
            self._tokeniser = self._encoders["sentence"].tokenise.tokeniser
        elif "sentence" in tuned:
            self._tokeniser = load_tokeniser(tuned["sentence"]).backend_tokenizer
        self._warned: set[str | None] = {None}
        self._lock = threading.Lock()

    def batches(self, documents: Sequence[Sequence[str]]) -> Iterator[list[Scored]]:
        """Score the documents in batches that bound the memory."""
        start = 0
        sentences = 0
        for end, document in enumerate(documents, 1):
            sentences += len(document)
            if sentences >= _SENTENCES_AT_ONCE or end == len(documents):
                yield self.score(documents[start:end])
                start = end
                sentences = 0

    def score(
        self, documents: Sequence[Sequence[str]], asked: Sequence[tuple[int, int]] | None = None
    ) -> list[Scored]:
        """Score one batch. A pair reader reads only the pairs in `asked`, if that is given."""
        stripped = [[sentence.strip() for sentence in document] for document in documents]
        shuffles = list(map(canonical_order, stripped))
        texts = list(map(canonical, stripped))
        with self._lock:
            self._warn_of_scripts(texts)
            embedded = {node: encoder.embed(texts) for node, encoder in self._encoders.items()}
            examples = (
                Example(
                    sentences,
                    {node: embeddings[index] for node, embeddings in embedded.items()},
                    asked=asked and [sorted(map(shuffle.index, pair)) for pair in asked],
                )
                for index, (sentences, shuffle) in enumerate(zip(texts, shuffles, strict=True))
            )
            scores = score_examples(self._network, examples)
        return list(map(Scored, documents, shuffles, texts, scores))

    def _warn_of_scripts(self, documents: list[list[str]]) -> None:
        if self._tokeniser is None:
            return
        for text in map(" ".join, documents):
            script = None if text.isascii() else unknown_script(self._tokeniser, text)
            if script not in self._warned:
                self._warned.add(script)
                logger.warning(
                    "this model's encoder does not know the %s script, so expect little of its "
                    "answers; try the model `multilingual`",
                    script,
                )


def unknown_script(tokeniser: Tokenizer, text: str) -> str | None:
    """Name the text's main script if the tokeniser has no words in it, and else return None."""
    words = "".join(
        character if unicodedata.category(character)[0] in "LM" else " "
        for character in text[: 4 * _SAMPLE]
    )
    scripts = Counter(_script(letter) for letter in words if letter != " ")
    latin = scripts.pop("Latin", 0)
    if scripts.total() <= latin:
        return None
    foreign = " ".join(word for word in words.split() if not word.isascii())[:_SAMPLE]
    tokens = tokeniser.encode(foreign, add_special_tokens=False).ids
    added = tokeniser.get_added_tokens_decoder()
    # The only added token that plain words can have is the one for what is unknown.
    broken = sum(token in added or "\ufffd" in tokeniser.decode([token]) for token in tokens)
    # A token for each letter means that the words are unknown. Wide characters don't count, since
    # a Chinese character or a Korean syllable is more than a letter.
    letters = foreign.replace(" ", "")
    narrow = sum(unicodedata.east_asian_width(letter) != "W" for letter in letters)
    spelled_out = narrow > len(foreign) / 2 and len(tokens) > 0.8 * narrow
    return scripts.most_common(1)[0][0] if spelled_out or broken > len(tokens) / 4 else None


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "Another").split()[0]
    return name if name == "CJK" else name.capitalize()
