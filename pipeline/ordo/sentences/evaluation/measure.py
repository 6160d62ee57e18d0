"""Measure a run's orders, whatever made them, and store them for the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.tables import write_records
from ordo.sentences.evaluation.metrics import (
    METRICS,
    calibration_error,
    intervals,
    summarise,
    tally,
)
from ordo.sentences.evaluation.stored import FILE, SCHEMA, OrderCase

LONG = 10
"""STaCK's table 5 is of the documents with more sentences than this."""

_VARIANTS = {
    "tau, pmr, first, last": "means over documents of two or more sentences",
    "abs, lcs, dwin1": "pooled over sentences",
    "intervals": "95% percentile bootstrap over documents, 1,000 resamples",
}


def measure_orders(
    valid: Sequence[OrderCase], test: Sequence[OrderCase], corpus: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the fields of scores.json. `corpus` is its counts.json, and `valid` may be empty."""
    long = [case.order for case in test if len(case.order) > LONG]
    scores: dict[str, Any] = _measure(valid, test) | {
        "long": summarise(tally(long)) if long else None,
        "counts": corpus["documents"] | {"long": len(long)},
        "variants": _VARIANTS,
        "notes": list(corpus.get("notes", [])),
    }
    # A mix's parts lie one after another.
    for name, counts in corpus.get("parts", {}).items():
        part = _measure(valid[: counts["valid"]], test[: counts["test"]])
        scores.setdefault("parts", {})[name] = part | {"counts": counts}
        valid = valid[counts["valid"] :]
        test = test[counts["test"] :]
    return scores


def write_order_cases(folder: Path, test: Sequence[OrderCase]) -> None:
    """Store the test predictions as a table, and as lines of indices into the gold order."""
    write_records(folder / FILE, SCHEMA, test)
    lines = (" ".join(map(str, case.order)) + "\n" for case in test)
    write_text(folder / "orders.txt", "".join(lines))


def _measure(valid: Sequence[OrderCase], test: Sequence[OrderCase]) -> dict[str, Any]:
    tallies = tally([case.order for case in test])
    scores: dict[str, Any] = {
        "valid": summarise(tally([case.order for case in valid]))
        if valid
        else dict.fromkeys(METRICS),
        "test": summarise(tallies),
        "intervals": intervals(tallies),
    }
    confidences = [case.confidence for case in test if case.confidence is not None]
    if len(confidences) == len(test):
        right = [case.order == sorted(case.order) for case in test]
        scores["calibration_error"] = calibration_error(confidences, right)
    return scores
