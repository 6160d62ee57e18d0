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
"""How a cell starts that a spreadsheet would compute."""


def check_table(flag: str, path: Path | None, inputs: Iterable[Path | None]) -> None:
    """Stop before any work if a table cannot be written at this path."""
    if path is None:
        return
    if path.suffix.lower() not in _SEPARATORS | _WRITERS or path.is_dir() or str(path) == "-":
        raise OrdoError(f"{flag} {path}: name a .tsv, .csv, .jsonl, .json or .parquet file")
    refuse_overwriting(flag, path, inputs)


def print_scores(scores: "Scores", name: str, tested: str, as_json: bool) -> None:
    """`tested` is the paired test's metric. A class's rows and totals are printed too."""
    from tabulate import tabulate

    for metric, reason in scores.reasons.items():
        print(f"no {metric}: {reason}", file=sys.stderr)
    tables = {} if scores.totals is None else {"rows": scores.rows, "totals": scores.totals}
    records = {title: table.to_dicts() for title, table in tables.items()}
    if as_json:
        print(json.dumps(_record(scores) | records))
        return
    for rows in records.values():
        print(tabulate(rows, "keys", floatfmt=".2f", disable_numparse=[0]), end="\n\n")

    def number(metric: str, value: float | None) -> str:
        return "-" if value is None else f"{value:.{4 if metric == 'tau' else 2}f}"

    def span(system: "Scores", metric: str) -> str:
        ends = [number(metric, end) for end in system.intervals.get(metric, [])]
        return f"[{', '.join(ends)}]" if ends else ""

    if not scores.against:
        # Scripts read these two columns, so the rest goes to stderr.
        means = [[metric, number(metric, value)] for metric, value in scores.means.items()]
        print(tabulate(means, tablefmt="plain", disable_numparse=True), flush=True)
        spans = (f"{metric:<9}{span(scores, metric)}" for metric in scores.intervals)
        print("95% intervals:", *spans, f"signature: {scores.signature}", sep="\n", file=sys.stderr)
        return
    others = scores.against.values()
    lines = [
        [
            metric,
            *(f"{number(metric, x.means[metric])} {span(x, metric)}" for x in [scores, *others]),
        ]
        for metric in scores.means
    ]
    lines.append([f"first's lead in {tested}", "", *(number(tested, x.difference) for x in others)])
    lines.append(["p, paired t-test", "", *("-" if x.p is None else f"{x.p:.3g}" for x in others)])
    print(tabulate(lines, ["", name, *scores.against], disable_numparse=True))
    print(f"signature: {scores.signature}")


def write_rows(scores: "Scores", name: str, path: Path) -> None:
    """Write each system's rows. With several, a row names its system."""
    import polars as pl

    table = scores.rows
    if scores.against:
        systems = [(name, scores), *scores.against.items()]
        named = [x.rows.select(pl.lit(key).alias("system"), pl.all()) for key, x in systems]
        table = pl.concat(named, how="diagonal_relaxed")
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


def _record(scores: "Scores") -> dict[str, Any]:
    record = {**scores.means, "intervals": scores.intervals, "signature": scores.signature}
    others = scores.against.items()
    tested = {name: _record(x) | {"difference": x.difference, "p": x.p} for name, x in others}
    return record | {"against": tested} if tested else record
