"""What `ordo score` prints and writes."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.scores import Scores

_WRITERS = {".csv": "csv", ".tsv": "csv", ".txt": "csv", "": "csv"}
_WRITERS |= {".jsonl": "ndjson", ".json": "json", ".parquet": "parquet"}


def check_rows(rows: Path | None, *inputs: Path) -> None:
    if rows is None:
        return
    if rows.suffix.lower() not in _WRITERS or rows.is_dir() or str(rows) == "-":
        raise OrdoError(f"--rows {rows}: name a .tsv, .csv, .jsonl, .json or .parquet file")
    if rows.exists() and any(path.exists() and rows.samefile(path) for path in inputs):
        raise OrdoError(f"--rows would overwrite {rows}, which is being scored; name another file")


def print_scores(
    scores: "Scores", name: str, tested: str, as_json: bool, rows: Path | None, each: bool = False
) -> None:
    """`tested` is the paired test's metric. With `each`, the rows are printed too."""
    from tabulate import tabulate

    for metric, reason in scores.reasons.items():
        print(f"no {metric}: {reason}", file=sys.stderr)
    if rows:
        _write_rows(scores, name, rows)
    if as_json:
        print(json.dumps(_record(scores) | ({"rows": scores.rows.to_dicts()} if each else {})))
        return
    width, tau_digits = (6, 4) if tested == "tau" else (9, 3)

    def number(metric: str, value: float | None) -> str:
        return "-" if value is None else f"{value:.{tau_digits if metric == 'tau' else 2}f}"

    def span(system: "Scores", metric: str) -> str:
        ends = [number(metric, end) for end in system.intervals.get(metric, [])]
        return f"[{', '.join(ends)}]" if ends else ""

    if each:
        print(tabulate(scores.rows.to_dicts(), "keys", floatfmt=".2f", disable_numparse=[0]), "\n")
    if not scores.against:
        # Scripts read these two columns, so the rest goes to stderr.
        for metric, value in scores.means.items():
            print(f"{metric:<{width}}{number(metric, value):>{16 - width - (width == 6)}}")
        sys.stdout.flush()
        spans = (f"{metric:<9}{span(scores, metric)}" for metric in scores.intervals)
        print("95% intervals:", *spans, f"signature: {scores.signature}", sep="\n", file=sys.stderr)
        return
    systems, others = [scores, *scores.against.values()], scores.against.values()
    lines = [
        [metric, *(f"{number(metric, x.means[metric])} {span(x, metric)}" for x in systems)]
        for metric in scores.means
    ]
    lines.append([f"first's lead in {tested}", "", *(number(tested, x.difference) for x in others)])
    lines.append(["p, paired t-test", "", *("-" if x.p is None else f"{x.p:.3g}" for x in others)])
    print(tabulate(lines, ["", name, *scores.against], disable_numparse=True))
    print(f"signature: {scores.signature}")


def _record(scores: "Scores") -> dict[str, Any]:
    record = {**scores.means, "intervals": scores.intervals, "signature": scores.signature}
    others = scores.against.items()
    tested = {name: _record(x) | {"difference": x.difference, "p": x.p} for name, x in others}
    return record | {"against": tested} if tested else record


def _write_rows(scores: "Scores", name: str, path: Path) -> None:
    import polars as pl

    from ordo.artifacts.atomic import new_file

    table, suffix = scores.rows, path.suffix.lower()
    if scores.against:
        systems = [(name, scores), *scores.against.items()]
        named = [x.rows.select(pl.lit(key).alias("system"), pl.all()) for key, x in systems]
        table = pl.concat(named, how="diagonal_relaxed")
    options = {"separator": "\t"} if _WRITERS[suffix] == "csv" and suffix != ".csv" else {}
    write = getattr(table, f"write_{_WRITERS[suffix]}")
    if path.exists() and not path.is_file():  # A pipe or a device is not to be replaced.
        with path.open("wb") as stream:
            write(stream, **options)
        return
    with new_file(path) as partial:
        write(partial, **options)
