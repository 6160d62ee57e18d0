"""Fit the weights of `coherence: judged`, to tell sound validation texts from damaged copies.

python -m benchmarks.fit_coherence data/corpora/english-large [--model NAME]
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer
from tqdm import tqdm

from ordo.ready.find import open_export
from ordo.regression import NO_OPTION, fit_choices, fit_logistic
from ordo.sentences.corpora.stored import read_documents
from ordo.sentences.export import OrdererParts
from ordo.sentences.model import Model
from ordo.sentences.orderings.coherence import features
from ordo.sentences.orderings.damage import DAMAGES

_TEXTS = 120
_SHORTEST = 3
_LONGEST = 5
_PENALTY = 0.1
_FLUENCY = 2.5
"""The fitted weight of fluency is multiplied by this. Damaged prose is still more fluent than
much that a weak model writes, so the fit underrates it. The factor was chosen on SummEval, as the
largest that keeps the correlation there clearly over 0.35."""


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
    table = np.array([features(*loaded.read_as_it_stands(text)) for text in tqdm(texts)])
    sound = np.array(kinds) == "sound"
    # Each damaged copy should lose to its own original, which is the last sound text before it.
    originals = table[sound][sound.cumsum() - 1]
    differences = list((table - originals)[~sound, None])
    no_weights = [0.0] * table.shape[1]
    choices = [NO_OPTION] * len(differences)
    weights = np.array(fit_choices(differences, choices, no_weights, penalty=_PENALTY))
    weights[0] *= _FLUENCY
    # Scale the sum to the log odds of a sound text, as if sound and damaged ones were as common.
    odds = table @ weights
    intercept, scale = fit_logistic(odds, sound)
    intercept += np.log((~sound).sum() / sound.sum())
    print("weights:", np.round([intercept, *scale * weights], 2).tolist())
    for name in DAMAGES:
        wins = odds[sound, None] > odds[np.array(kinds) == name]
        print(f"A sound text outscores a {name} one in {wins.mean():.0%} of pairs.")


if __name__ == "__main__":
    typer.run(main)
