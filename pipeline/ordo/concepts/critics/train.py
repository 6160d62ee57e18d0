"""Fit a critic's head to labelled sentences."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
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
from ordo.regression import fit_logistic

Array = NDArray[np.float64]

_COLUMNS = ("concepts", "sentence", "label")
_RATINGS = {"odd": 0.0, "doubtful": 0.5, "fine": 1.0}
_FOLDS = 5
_PENALTIES = (100, 300, 1000, 3000, 10_000, 30_000)
_WITHIN_SET_WEIGHT = 2.0
"""The added weight of the differences among one set's sentences, which are what ranking needs."""


class LabelledSentence(NamedTuple):
    concepts: str
    sentence: str
    rating: float


class FittedHead(NamedTuple):
    weights: list[float]
    bias: float
    scores: dict[str, float]


def train_critic(settings: CriticSettings, model: Path, folder: Path) -> None:
    if settings.start_from:
        card = _exported_critic(settings.start_from, model)
        head = FittedHead(card.weights, card.bias, card.scores)
    else:
        path = Path(settings.path)
        rows = list(read_labels(path))
        set_count = len({row.concepts for row in rows})
        if set_count < _FOLDS or len({row.rating > 0 for row in rows}) < 2:
            raise OrdoError(f"{path} needs {_FOLDS} concept sets, with odd and fine sentences")
        vectors = SentenceEncoder.load(model)([row.sentence for row in rows], quiet=False)
        head = fit_head(vectors, rows)
    write_card(folder / CARD, **CriticCard(model=settings.model, **head._asdict()).model_dump())


def _exported_critic(name: str, model: Path) -> CriticCard:
    """Return the critic of a ready or exported generator, which must read with `model`."""
    export = open_export(name, "concepts")
    if not (export / "critic").is_dir():
        raise OrdoError(f"start_from: {name} has no critic")
    card = read_critic_card(export / "critic")
    if not same_weights(model, pretrained(export, card.model)):
        raise OrdoError(f"start_from: {name} reads with {card.model}; use that")
    return card


def read_labels(path: Path) -> Iterator[LabelledSentence]:
    for record in read_records(File.at(path), lambda _: False, columns=_COLUMNS).stream:
        cells = dict(enumerate(record.values))  # A short row lacks its last cells.
        concepts, sentence, label = (
            str(cells.get(column) or "").strip() for column in record.find(_COLUMNS)
        )
        if not sentence or label.lower() not in _RATINGS:
            raise OrdoError(f"{record.place}: give a sentence, and a label: {', '.join(_RATINGS)}")
        yield LabelledSentence(concepts, sentence, _RATINGS[label.lower()])


def fit_head(vectors: Array, rows: list[LabelledSentence]) -> FittedHead:
    """Fit the ratings to (sentences, width) vectors, and scale that to the log odds of not `odd`.

    The fit is a ridge regression. Cross-validation, which keeps each set's sentences in one fold,
    chooses its penalty and gives the predictions that the scale is fitted on.
    """
    set_names, set_of_row = np.unique([row.concepts for row in rows], return_inverse=True)
    fold_of_row = np.array(folds([*set_names], _FOLDS))[set_of_row]
    ratings = np.array([row.rating for row in rows])
    is_sound = ratings > 0
    centre = vectors.mean(0)
    spread = vectors.std(0) + 1e-6
    features = (vectors - centre) / spread
    targets = ratings - ratings.mean()

    held_out = np.zeros((len(rows), len(_PENALTIES)))
    for fold in np.unique(fold_of_row):
        used = fold_of_row != fold
        held_out[~used] = features[~used] @ _ridge(features[used], targets[used], set_of_row[used])
    best_penalty = int(np.argmax([auc(column, is_sound) for column in held_out.T]))
    predictions = held_out[:, best_penalty]

    # The ratings' scale is small, so the predictions are standardised for the optimiser.
    scale = predictions.std() or 1.0
    intercept, slope = fit_logistic(predictions / scale, is_sound, penalty=0.0)
    weights = slope / scale * _ridge(features, targets, set_of_row)[:, best_penalty] / spread
    lengths = np.array([len(row.sentence.split()) for row in rows], float)
    scores = {
        "sentences": len(rows),
        "auc": auc(predictions, is_sound),
        "auc_at_one_length": auc(predictions, is_sound, lengths),
        "auc_of_shortness": auc(-lengths, is_sound),
    }
    return FittedHead(weights.round(6).tolist(), round(intercept - centre @ weights, 6), scores)


def _ridge(features: Array, targets: Array, set_of_row: NDArray[np.intp]) -> Array:
    """Return the (width, penalties) weights of a ridge regression under each penalty.

    Each row counts twice: as it is, and as its difference from the mean of its set.
    """
    table = np.column_stack([features, targets])
    within_set = table.copy()
    for concept_set in np.unique(set_of_row):
        members = set_of_row == concept_set
        within_set[members] -= table[members].mean(0)
    gram = table.T @ table + _WITHIN_SET_WEIGHT * within_set.T @ within_set
    eigenvalues, eigenvectors = np.linalg.eigh(gram[:-1, :-1])
    return eigenvectors @ ((eigenvectors.T @ gram[:-1, -1:]) / (eigenvalues[:, None] + _PENALTIES))


def auc(scores: Array, is_sound: NDArray[np.bool_], groups: Array | None = None) -> float:
    """Return the chance that a sound sentence outscores an odd one, of its own group if given."""
    if groups is None:
        groups = np.zeros(len(scores))
    wins = 0.0
    pairs = 0
    for group in np.unique(groups):
        sound = scores[(groups == group) & is_sound]
        odd = scores[(groups == group) & ~is_sound]
        if len(sound) and len(odd):
            wins += mannwhitneyu(sound, odd).statistic
            pairs += len(sound) * len(odd)
    return round(float(wins / pairs), 4) if pairs else 0.5
