"""What scoring anyone's outputs gives in either track, and the paired test between two systems."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ordo.errors import OrdoError
from ordo.version import __version__

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Scores:
    means: dict[str, float | None]
    """By metric. One that could not be computed is None."""
    intervals: dict[str, list[float]]
    """[low, high]: the middle 95% of 1,000 resamples of the documents or sets."""
    rows: "pl.DataFrame" = field(repr=False, compare=False)
    """A row for each document or set, with its `id`."""
    signature: str
    """How it was scored. Scores compare only if their signatures agree."""
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each None could not be computed."""
    against: dict[str, "Scores"] = field(default_factory=dict)
    """The other systems, by name."""
    difference: float | None = None
    """Of a system in `against`: the first system's tau or CIDEr, less this one's."""
    p: float | None = None
    """Student's paired t-test of that: two-sided, and not corrected for the number of tests."""
    totals: "pl.DataFrame | None" = field(default=None, repr=False, compare=False)
    """Of a class that was marked against a key: a row for each person."""


def compared(ours: Scores, others: Mapping[str, Scores], metric: str) -> Scores:
    """`ours`, with each of the others tested against it on the rows' `metric`."""
    tested, first = dict(others), ours.rows[metric].to_numpy()
    for name, theirs in others.items() if ours.means[metric] is not None else ():
        second = theirs.rows[metric].to_numpy()
        gap = float((first - second).mean())
        tested[name] = replace(theirs, difference=gap, p=paired_p(first, second))
    return replace(ours, against=tested)


def paired_p(first: ArrayLike, second: ArrayLike) -> float | None:
    from scipy.stats import ttest_rel

    if len(gaps := np.subtract(first, second)) < 2:
        return None
    return float(ttest_rel(first, second).pvalue if np.ptp(gaps) else not gaps[0])


def signature(**parts: object) -> str:
    """In sacrebleu's form."""
    return "|".join(f"{key}:{value}" for key, value in (parts | {"ordo": __version__}).items())


def table(ids: Sequence[object], **columns: Sequence[Any]) -> "pl.DataFrame":
    import polars as pl

    numbers = all(isinstance(each, int) and abs(each) < 2**63 for each in ids)
    return pl.DataFrame({"id": list(ids) if numbers else list(map(str, ids)), **columns})


def as_items(given: object, what: str, count: int | None = None) -> list[Any]:
    """An argument that must be a list, or anything like one, of `count` items."""
    if isinstance(given, str | bytes | Mapping | set) or not isinstance(given, Iterable):
        raise OrdoError(f"{what} should be a list, not {given!r:.40}")
    items = list(given)
    if count is not None and len(items) != count:
        raise OrdoError(f"{what} has {len(items):,} items, where {count:,} are needed")
    return items


def predictions_for(given: object, what: str, ids: Sequence[object]) -> list[Any]:
    """Return a prediction for each id, from a list in their order or from a dict by id."""
    if not isinstance(given, Mapping):
        return as_items(given, what, len(ids))
    if missing := [name for name in ids if name not in given]:
        raise OrdoError(f"{what} has no prediction for the id {missing[0]!r:.60}; check `ids`")
    return [given[name] for name in ids]


def named_systems(against: object) -> Mapping[str, Any]:
    if not isinstance(against, Mapping | None):
        raise OrdoError("against should be a dict, from each system's name to its predictions")
    return against or {}
