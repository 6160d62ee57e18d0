"""What `ordo score` prints and writes."""

import io
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ordo.cli.outputs import refuse_overwriting
from ordo.errors import OrdoError

if TYPE_CHECKING:
    import polars as pl

    from ordo.scores import Scores

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": "\t"}
_WRITERS = {".jsonl": "write_ndjson", ".json": "write_json", ".parquet": "write_parquet"}
_FORMULA = r"^(\s*[=+@-]|[\t\r])"
"""It matches the start of a cell that a spreadsheet would compute."""


def check_table(flag: str, path: Path | None, inputs: Iterable[Path | None]) -> None:
    """Stop before any work if a table cannot be written at this path."""
    if path is None:
        return
    if path.suffix.lower() not in _SEPARATORS | _WRITERS or path.is_dir() or str(path) == "-":
        raise OrdoError(f"{flag} {path}: name a .tsv, .csv, .jsonl, .json or .parquet file")
    refuse_overwriting(flag, path, inputs)


def print_scores(scores: "Scores", name: str, tested_metric: str, as_json: bool) -> None:
    """Print the scores of the system `name` and of any others, after any class's marks."""
    from tabulate import tabulate

    for metric, reason in scores.reasons.items():
        print(f"no {metric}: {reason}", file=sys.stderr)
    marks = {}
    if scores.totals is not None:
        marks = {"rows": scores.rows.to_dicts(), "totals": scores.totals.to_dicts()}
    if as_json:
        print(json.dumps(_record(scores) | marks))
        return
    for rows in marks.values():
        print(tabulate(rows, "keys", floatfmt=".2f", disable_numparse=[0]), end="\n\n")
    if scores.against:
        rows_of_metrics = _comparison(scores, tested_metric)
        print(tabulate(rows_of_metrics, ["", name, *scores.against], disable_numparse=True))
        print(f"signature: {scores.signature}")
        return
    # Scripts read these two columns, so the rest goes to stderr.
    means = [[metric, _number(metric, value)] for metric, value in scores.means.items()]
    print(tabulate(means, tablefmt="plain", disable_numparse=True), flush=True)
    lines = (f"{metric:<9}{_interval(scores, metric)}" for metric in scores.intervals)
    print("95% intervals:", *lines, f"signature: {scores.signature}", sep="\n", file=sys.stderr)


def write_rows(scores: "Scores", name: str, path: Path) -> None:
    """Write each system's rows. With several, a row names its system."""
    import polars as pl

    table = scores.rows
    if scores.against:
        tables = [
            system.rows.select(pl.lit(system_name).alias("system"), pl.all())
            for system_name, system in [(name, scores), *scores.against.items()]
        ]
        table = pl.concat(tables, how="diagonal_relaxed")
    write_table(table, path)


def write_table(table: "pl.DataFrame", path: Path) -> None:
    """Write the form that the path names. In CSV and TSV, text stays text in a spreadsheet."""
    import polars as pl

    from ordo.artifacts.atomic import write_bytes

    suffix = path.suffix.lower()
    written = io.BytesIO()
    if suffix in _SEPARATORS:
        as_text = table.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'${1}"))
        as_text.write_csv(written, separator=_SEPARATORS[suffix])
    else:
        getattr(table, _WRITERS[suffix])(written)
    if path.exists() and not path.is_file():  # A pipe or a device is not to be replaced.
        path.write_bytes(written.getvalue())
    else:
        write_bytes(path, written.getvalue())


def _comparison(scores: "Scores", tested_metric: str) -> list[list[str]]:
    """Make a table with a column for each system, and rows for the metrics and the paired test."""
    others = list(scores.against.values())
    rows = []
    for metric in scores.means:
        cells = (
            f"{_number(metric, system.means[metric])} {_interval(system, metric)}"
            for system in [scores, *others]
        )
        rows.append([metric, *cells])
    leads = [_number(tested_metric, other.difference) for other in others]
    p_values = ["-" if other.p is None else f"{other.p:.3g}" for other in others]
    rows.append([f"first's lead in {tested_metric}", "", *leads])
    rows.append(["p, paired t-test", "", *p_values])
    return rows


def _number(metric: str, value: float | None) -> str:
    decimals = 4 if metric == "tau" else 2
    return "-" if value is None else f"{value:.{decimals}f}"


def _interval(scores: "Scores", metric: str) -> str:
    ends = [_number(metric, end) for end in scores.intervals.get(metric, [])]
    return f"[{', '.join(ends)}]" if ends else ""


def _record(scores: "Scores") -> dict[str, Any]:
    record: dict[str, Any] = {
        **scores.means,
        "intervals": scores.intervals,
        "signature": scores.signature,
    }
    if scores.against:
        record["against"] = {
            name: _record(other) | {"difference": other.difference, "p": other.p}
            for name, other in scores.against.items()
        }
    return record
