"""A run's decoder, with what was fitted for it on the validation documents."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ordo.artifacts.cards import read_card, write_card
from ordo.sentences.orderings.confidence import Calibration
from ordo.sentences.orderings.settings import OrderingSettings

DECODING = "decoding.json"


@dataclass(frozen=True)
class Decoding:
    settings: OrderingSettings
    calibration: Calibration
    opinion_weight: float = 0.0
    """How much a language model's log probability counts, under the decoder `rerank`."""


def write_decoding(folder: Path, decoding: Decoding) -> None:
    fitted = asdict(decoding.calibration) | {"opinion_weight": decoding.opinion_weight}
    write_card(folder / DECODING, settings=decoding.settings.model_dump(), **fitted)


def read_decoding(folder: Path) -> Decoding:
    card = read_card(folder / DECODING)
    settings = OrderingSettings.parse(card["settings"], str(folder / DECODING))
    calibration = Calibration(card["slope"], card["intercept"])
    return Decoding(settings, calibration, card.get("opinion_weight", 0.0))
