"""From documents as a user gives them to their pair scores, with no stored embeddings."""

import logging
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from ordo.permutations.canonical import canonical_order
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


class Scorer:
    """Safe to share between threads: its tokenisers and encoders serve one batch at a time."""

    def __init__(
        self,
        orderer: Path,
        embeddings: Mapping[str, Path],
        models: Mapping[str, Path],
        device: str | None = None,
    ) -> None:
        place, used = choose_device(device), read_orderer_settings(orderer).encoders.used()
        tuned = {node: models[name] for node, name in used.items()}
        self._network, self._encoders = load_network(orderer, tuned, device), {}
        for node, folder in embeddings.items():
            settings = read_settings(folder)
            self._encoders[node] = NodeEncoder(models[settings.model], settings).to(place)
        self._tokeniser = None
        if "sentence" in self._encoders:
            self._tokeniser = self._encoders["sentence"].tokenise.tokeniser
        elif "sentence" in tuned:
            self._tokeniser = load_tokeniser(tuned["sentence"]).backend_tokenizer
        self._warned: set[str | None] = {None}
        self._lock = threading.Lock()

    def batches(self, documents: Sequence[Sequence[str]]) -> Iterator[list[Scored]]:
        start = size = 0
        for end, document in enumerate(documents, 1):
            size += len(document)
            if size >= _SENTENCES_AT_ONCE or end == len(documents):
                yield self.score(documents[start:end])
                start, size = end, 0

    def score(
        self, documents: Sequence[Sequence[str]], asked: Sequence[tuple[int, int]] | None = None
    ) -> list[Scored]:
        """`asked` has the given pairs that matter, for a model that reads only some."""
        stripped = [[sentence.strip() for sentence in document] for document in documents]
        shuffles = list(map(canonical_order, stripped))
        texts = [[x[k] for k in shuffle] for x, shuffle in zip(stripped, shuffles, strict=True)]
        with self._lock:
            self._warn_of_scripts(texts)
            embedded = {node: encoder.embed(texts) for node, encoder in self._encoders.items()}
            examples = (
                Example(
                    sentences,
                    {node: each[index] for node, each in embedded.items()},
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
    """The name of the text's main script, if the tokeniser has no words in it."""
    words = "".join(x if unicodedata.category(x)[0] in "LM" else " " for x in text[: 4 * _SAMPLE])
    scripts = Counter(_script(letter) for letter in words if letter != " ")
    latin = scripts.pop("Latin", 0)
    if scripts.total() <= latin:
        return None
    foreign = " ".join(word for word in words.split() if not word.isascii())[:_SAMPLE]
    pieces = tokeniser.encode(foreign, add_special_tokens=False).ids
    added = tokeniser.get_added_tokens_decoder()
    # Plain words hold no added token but the one for what is unknown.
    broken = sum(each in added or "\ufffd" in tokeniser.decode([each]) for each in pieces)
    # A token for each letter is spelling, but a Chinese character or a Korean syllable is more.
    narrow = sum(unicodedata.east_asian_width(x) != "W" for x in foreign.replace(" ", ""))
    spelled = narrow > len(foreign) / 2 and len(pieces) > 0.8 * narrow
    return scripts.most_common(1)[0][0] if spelled or broken > len(pieces) / 4 else None


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "Another").split()[0]
    return name if name == "CJK" else name.capitalize()
