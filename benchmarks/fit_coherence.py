"""Fit the weights of `coherence: judged`, to tell sound validation texts from damaged copies.

python -m benchmarks.fit_coherence data/corpora/english-large [--model NAME]
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer
from tqdm import tqdm

from ordo.ready.find import open_export
from ordo.regression import fit_logistic
from ordo.sentences.corpora.stored import read_documents
from ordo.sentences.export import OrdererParts
from ordo.sentences.model import Model
from ordo.sentences.orderings.coherence import signs
from ordo.sentences.orderings.damage import DAMAGES

_TEXTS, _SHORTEST, _LONGEST = 120, 3, 5


def examples(corpus: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield the start of each of some documents, and two damaged copies, with their kinds."""
    random = np.random.default_rng(0)
    texts = [document.gold for document in read_documents(corpus, "valid")]
    for number, index in enumerate(sorted(random.permutation(len(texts))[:_TEXTS])):
        text = texts[index][: random.integers(_SHORTEST, _LONGEST + 1)]
        yield "sound", text
        for name in list(DAMAGES)[number % 2 :: 2]:
            yield name, DAMAGES[name](text, texts[index - 1], random)


def main(corpus: Path, model: str = "english-large") -> None:
    loaded = Model(OrdererParts.of_export(open_export(model, "sentences")), None)
    kinds, texts = zip(*examples(corpus), strict=True)
    table = np.array([signs(*loaded.read_as_it_stands(text)) for text in tqdm(texts)])
    sound = np.array(kinds) == "sound"
    intercept, *weights = fit_logistic(table, sound.tolist())
    # As if sound and damaged texts were equally common.
    intercept += np.log((~sound).sum() / sound.sum())
    print("weights:", np.round([intercept, *weights], 2).tolist())
    odds = table @ weights
    for name in DAMAGES:
        wins = odds[sound, None] > odds[np.array(kinds) == name]
        print(f"A sound text outscores a {name} one in {wins.mean():.0%} of pairs.")


if __name__ == "__main__":
    typer.run(main)
