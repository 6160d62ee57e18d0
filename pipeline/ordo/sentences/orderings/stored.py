"""What was fitted for a run's decoder on the validation documents, such as its confidence."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from ordo.artifacts.cards import read_card, write_card
from ordo.regression import fit_logistic
from ordo.sentences.orderers.pairs import PairScores, Scored, sigmoid
from ordo.sentences.orderings.blend import Blend
from ordo.sentences.orderings.consensus import Consensus
from ordo.sentences.orderings.repairs import Checker
from ordo.sentences.orderings.settings import OrderingSettings

DECODING = "decoding.json"


def raw_log_odds(scores: PairScores, order: Sequence[int]) -> float:
    """Estimate the log odds that an order is right, as if its joins were independent."""
    if np.isposinf(scores.precedence[order[:-1], order[1:]]).all():  # One sentence, or all pinned.
        return np.inf
    chance = np.clip(scores.probabilities[order[:-1], order[1:]].prod(), 1e-12, 1 - 1e-6)
    return float(np.log(chance / (1 - chance)))


@dataclass(frozen=True)
class DecoderFit:
    """A run's decoder settings, with all that was fitted for them."""

    settings: OrderingSettings
    slope: float = 1.0
    intercept: float = 0.0
    opinion_weight: float = 0.0
    """How much a language model's log probability counts, under the decoder `rerank`."""
    blend: Blend | None = None
    checker: Checker = field(default_factory=Checker)
    consensus: Consensus | None = None

    def combined(self, batch: list[Scored]) -> list[Scored]:
        """Give each document its final scores, from the network's and any pair reader's."""
        batch = list(map(self.blend, batch)) if self.blend else batch
        return list(map(self.consensus.weigh, batch)) if self.consensus else batch

    def calibrated(self, log_odds: Sequence[float], right: Sequence[bool]) -> Self:
        """Fit Platt scaling to the validation documents' raw log odds and outcomes."""
        had_choice = np.isfinite(log_odds)
        if not had_choice.any():
            return self
        outcomes = np.array(right)[had_choice]
        hits = outcomes.sum()
        misses = len(outcomes) - hits
        # Platt's softened targets keep the line finite when all are right, or none.
        targets = np.where(outcomes, (hits + 1) / (hits + 2), 1 / (misses + 2))
        raw = np.array(log_odds)[had_choice]
        intercept, slope = fit_logistic(raw, targets, penalty=0, lowest=0)
        return replace(self, slope=slope, intercept=intercept)

    def confidence(self, log_odds: float) -> float:
        """Calibrate an order's raw log odds. They are infinite where there was no choice."""
        if log_odds == np.inf:
            return 1.0
        return round(float(sigmoid(self.slope * log_odds + self.intercept)), 4)


def write_decoding(folder: Path, decoding: DecoderFit) -> None:
    write_card(folder / DECODING, **asdict(decoding) | {"settings": decoding.settings.model_dump()})


def read_decoding(folder: Path) -> DecoderFit:
    card = read_card(folder / DECODING)
    settings = OrderingSettings.parse(card["settings"], str(folder / DECODING))
    blend = Blend(**card["blend"]) if card["blend"] else None
    checker = Checker(**card["checker"])
    calibration = card["slope"], card["intercept"]
    consensus = Consensus(**card["consensus"]) if card["consensus"] else None
    return DecoderFit(settings, *calibration, card["opinion_weight"], blend, checker, consensus)
