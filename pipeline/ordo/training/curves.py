"""A learning curve: a point for each validation."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ordo.artifacts.cards import read_card, write_card

FILE = "curve.json"


@dataclass(frozen=True)
class CurvePoint:
    step: int
    epoch: float
    loss: float
    """The mean training loss since the point before."""
    valid: float


@dataclass(frozen=True)
class Curve:
    measure: str
    """What `valid` is, such as tau or loss."""
    points: list[CurvePoint]
    selected: int
    """The step whose weights were kept."""


def write_curve(folder: Path, curve: Curve) -> None:
    write_card(folder / FILE, **asdict(curve))


def read_curve(folder: Path) -> Curve | None:
    """Return None for a run that trains nothing."""
    if not (folder / FILE).is_file():
        return None
    card = read_card(folder / FILE)
    points = [CurvePoint(**point) for point in card["points"]]
    return Curve(card["measure"], points, card["selected"])
