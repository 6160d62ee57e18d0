"""Fit a critic's head to labelled sentences."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import mannwhitneyu

from ordo.artifacts.cards import write_card
from ordo.artifacts.digests import same_weights
from ordo.artifacts.splits import folds
from ordo.concepts.critics.critic import SentenceEncoder
from ordo.concepts.critics.settings import CARD, CriticCard, CriticSettings, read_critic_card
from ordo.errors import OrdoError
from ordo.reading.records import read_records
from ordo.reading.text import File
from ordo.ready.find import open_export, pretrained

Array = NDArray[np.float64]

_COLUMNS = ("concepts", "sentence", "label")
_LABELS = {"odd": 0.0, "doubtful": 0.5, "fine": 1.0}
_FOLDS, _PENALTIES = 5, (100, 300, 1000, 3000, 10_000, 30_000)
_RIVALS = 2.0
"""The added weight of the differences among one set's sentences, which are what ranking needs."""


class Labelled(NamedTuple):
    concepts: str
    sentence: str
    worth: float


def train_critic(settings: CriticSettings, model: Path, folder: Path) -> None:
    if settings.start_from:
        export = open_export(settings.start_from, "concepts")
        if not (export / "critic").is_dir():
            raise OrdoError(f"start_from: {settings.start_from} has no critic")
        card = read_critic_card(export / "critic")
        if not same_weights(model, pretrained(export, card.model)):
            raise OrdoError(f"start_from: {settings.start_from} reads with {card.model}; use that")
        card = card.model_copy(update={"model": settings.model})
    else:
        rows = list(read_labels(path := Path(settings.path)))
        if len({x.concepts for x in rows}) < _FOLDS or len({x.worth > 0 for x in rows}) < 2:
            raise OrdoError(f"{path} needs {_FOLDS} concept sets, with odd and fine sentences")
        vectors = SentenceEncoder(model)([row.sentence for row in rows], quiet=False)
        weights, bias, scores = fit_head(vectors, rows)
        card = CriticCard(model=settings.model, weights=weights, bias=bias, scores=scores)
    write_card(folder / CARD, **card.model_dump())


def read_labels(path: Path) -> Iterator[Labelled]:
    for record in read_records(File.at(path), lambda _: False, columns=_COLUMNS).stream:
        values = [*record.values, *[""] * len(record.names)]
        concepts, sentence, label = (str(values[k] or "").strip() for k in record.find(_COLUMNS))
        if not sentence or label.lower() not in _LABELS:
            raise OrdoError(f"{record.place}: give a sentence, and a label: {', '.join(_LABELS)}")
        yield Labelled(concepts, sentence, _LABELS[label.lower()])


def fit_head(vectors: Array, rows: list[Labelled]) -> tuple[list[float], float, dict[str, float]]:
    """Ridge regression, scaled to the log odds of not being odd. Returns weights, bias and scores.

    Cross-validation, which keeps each set whole, chooses the penalty and the scale.
    """
    names, sets = np.unique([row.concepts for row in rows], return_inverse=True)
    worth, fold = np.array([row.worth for row in rows]), np.array(folds([*names], _FOLDS))[sets]
    centre, spread = vectors.mean(0), vectors.std(0) + 1e-6
    table = np.column_stack([(vectors - centre) / spread, worth - worth.mean()])
    means = np.array([table[sets == each].mean(0) for each in range(len(names))])
    rivals = math.sqrt(_RIVALS) * (table - means[sets])

    def solve(used: NDArray[np.bool_]) -> Array:
        """(width, penalties)"""
        gram = table[used].T @ table[used] + rivals[used].T @ rivals[used]
        values, axes = np.linalg.eigh(gram[:-1, :-1])
        return axes @ ((axes.T @ gram[:-1, -1:]) / (values[:, None] + _PENALTIES))

    held_out = np.zeros((len(rows), len(_PENALTIES)))
    for each in np.unique(fold):
        held_out[fold == each] = table[fold == each, :-1] @ solve(fold != each)
    sound = worth > 0
    best = int(np.argmax([auc(each, sound) for each in held_out.T]))
    found, signs = held_out[:, best], np.where(sound, 1, -1)
    slope, bias = minimize(lambda x: -log_expit(signs * (x[0] * found + x[1])).mean(), [1, 0]).x
    weights = slope * solve(np.ones(len(rows), bool))[:, best] / spread
    lengths = np.array([len(row.sentence.split()) for row in rows], float)
    scores = {
        "sentences": len(rows),
        "auc": auc(found, sound),
        "auc_at_one_length": auc(found, sound, lengths),
        "auc_of_shortness": auc(-lengths, sound),
    }
    return weights.round(6).tolist(), round(bias - centre @ weights, 6), scores


def auc(scores: Array, sound: NDArray[np.bool_], groups: Array | None = None) -> float:
    """The chance that a sound sentence scores above an odd one, of the same group if given."""
    wins = pairs = 0.0
    for inside in [np.ones_like(sound)] if groups is None else groups == np.unique(groups)[:, None]:
        good, odd = scores[inside & sound], scores[inside & ~sound]
        if count := len(good) * len(odd):
            wins, pairs = wins + mannwhitneyu(good, odd).statistic, pairs + count
    return round(float(wins / pairs), 4) if pairs else 0.5
