"""The scores of anyone's outputs in either track, and the paired test between two systems."""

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
    """A system's scores on some documents or concept sets."""

    means: dict[str, float | None]
    """Each metric's score, or None if it could not be computed."""
    intervals: dict[str, list[float]]
    """Each metric's [low, high]: the middle 95% of 1,000 resamples of the documents or sets."""
    rows: "pl.DataFrame" = field(repr=False, compare=False)
    """A row for each document or set, with its `id`."""
    signature: str
    """How it was scored. Scores compare only if their signatures agree."""
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each None could not be computed."""
    against: dict[str, "Scores"] = field(default_factory=dict)
    """The other systems, by name."""
    difference: float | None = None
    """For a system in `against`, the first system's tau or CIDEr less this one's."""
    p: float | None = None
    """The two-sided p of Student's paired t-test, not corrected for the number of tests."""
    totals: "pl.DataFrame | None" = field(default=None, repr=False, compare=False)
    """A row for each person, if a class was marked against a key."""


def compared(first: Scores, others: Mapping[str, Scores], metric: str) -> Scores:
    """Return the first system's scores, with each other system tested against it on `metric`."""
    if first.means[metric] is None:
        return replace(first, against=dict(others))
    first_values = first.rows[metric].to_numpy()
    tested = {}
    for name, other in others.items():
        other_values = other.rows[metric].to_numpy()
        difference = float((first_values - other_values).mean())
        tested[name] = replace(other, difference=difference, p=paired_p(first_values, other_values))
    return replace(first, against=tested)


def paired_p(first: ArrayLike, second: ArrayLike) -> float | None:
    """Return the two-sided p of a paired t-test, or None for fewer than two pairs."""
    from scipy.stats import ttest_rel

    differences = np.subtract(first, second)
    if len(differences) < 2:
        return None
    if not np.ptp(differences):  # With no variance, the test is undefined.
        return 0.0 if differences[0] else 1.0
    return float(ttest_rel(first, second).pvalue)


def signature(**parts: object) -> str:
    """Say how a score was made, in sacrebleu's form."""
    return "|".join(f"{key}:{value}" for key, value in (parts | {"ordo": __version__}).items())


def table(ids: Sequence[object], **columns: Sequence[Any]) -> "pl.DataFrame":
    """Make a table with a column `id`, which holds text unless every id is an integer."""
    import polars as pl

    are_integers = all(isinstance(name, int) and abs(name) < 2**63 for name in ids)
    return pl.DataFrame({"id": list(ids) if are_integers else list(map(str, ids)), **columns})


def as_items(given: object, what: str, count: int | None = None) -> list[Any]:
    """Check that the argument named `what` is like a list, of any `count` given, and list it."""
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
    """Check the argument `against`, and return its predictions by system."""
    if not isinstance(against, Mapping | None):
        raise OrdoError("against should be a dict, from each system's name to its predictions")
    return against or {}
