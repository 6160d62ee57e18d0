"""Write the manual's tables of results from the committed scores.

python -m benchmarks.tables

A row's first cell names its scores in a comment, and each column's heading says which to show:

    <!-- large: nips -->   a run in predictions/scores/large.json, which is a preset's metrics.json
    <!-- roc-test -->      predictions/scores/roc-test.json, as `ordo score --json` prints it
    <!-- writer@2 -->      what a ready model was shipped with
    <!-- english@2: roc --> the same, for one part of its corpus

Of several runs, the first that has a score gives it. A cell that none of them has is left alone.
"""

import json
import re
from pathlib import Path
from typing import Any

from ordo.ready.find import PROVENANCE, READY

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "docs/results-sentences.md", ROOT / "docs/results-concepts.md"]

_Scores = dict[str, Any]
_METRICS = {"Test tau": "tau", "D-Win=1": "dwin1", "ROUGE-L": "rougeL"}
"""Any other heading is its metric's name, but for capitals and hyphens."""
_WITH_INTERVAL = ("tau", "bleu4", "cider")

_ORDERERS = ("english@2", "english-large@2")
_KINDS = {
    "roc": "Stories (ROC)",
    "nips": "NIPS abstracts",
    "recipes": "Recipes of about 1900",
    "wikipedia": "Wikipedia paragraphs",
    "newspapers": "Newspapers",
    "mid-article": "Six sentences from mid-article",
    "wikipedia-long": "Wikipedia, 9 to 15 sentences",
}


def written(page: str) -> str:
    """Return the page with each of its tables renewed."""
    return re.sub(r"(?m)(?:^\|.*\n)+", lambda table: _table(table[0]), page)


def _table(text: str) -> str:
    heading, rule, *lines = text.splitlines()
    headings = _cells(heading)
    if headings[0] in _BY_KIND:
        models = [_read(READY / name / PROVENANCE)["scores"]["parts"] for name in _ORDERERS]
        cell = _BY_KIND[headings[0]]
        rows = [[label, *(cell(parts[kind]) for parts in models)] for kind, label in _KINDS.items()]
    else:
        rows = [_row(headings, _cells(line)) for line in lines]
    lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows]
    return "\n".join([heading, rule, *lines, ""])


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")[1:-1]]


def _row(headings: list[str], cells: list[str]) -> list[str]:
    mark = re.search("<!-- (.+) -->", cells[0])
    runs = _runs(mark[1]) if mark else []
    return [
        next(filter(None, (_cell(heading, run) for run in runs)), old)
        for heading, old in zip(headings, cells, strict=True)
    ]


def _runs(mark: str) -> list[_Scores]:
    """Read the scores of the runs that a row's comment names."""
    file, _, names = mark.partition(": ")
    if "@" in file:
        shipped = _read(READY / file / PROVENANCE)["scores"]
        return [shipped["parts"][names] if names else shipped]
    scores = _read(ROOT / f"predictions/scores/{file}.json")
    if not names:
        return [{"test": scores, "intervals": scores["intervals"]}]
    runs = scores["orderings"] | scores["plans"] | scores["generations"]
    for group in scores["seeds"]:
        seeds = [runs[name]["valid"]["tau"] for name in group["runs"]]
        mean = {"valid": {"tau": sum(seeds) / len(seeds)}, "test": group["mean"]}
        runs[group["runs"][0]] = group | mean
    base = next(iter(scores["orderings"]), None)
    for test in scores["paired_tests"]:
        if test["first"] == base:
            runs[test["second"]]["p"] = test["p"]
    return [runs[name] for name in names.split()]


def _cell(heading: str, run: _Scores) -> str | None:
    """Format the run's score for a column, or return None if it has none."""
    if heading == "Valid tau" and "valid" in run:
        return f"{run['valid']['tau']:.3f}"
    if heading == "p" and "p" in run:
        return "< 0.001" if run["p"] < 0.001 else f"{run['p']:.3f}"
    metric = _METRICS.get(heading, heading.lower().replace("-", ""))
    if run["test"].get(metric) is None:
        return None
    number = ("{:.3f}" if metric == "tau" else "{:.1f}").format
    shown = number(run["test"][metric])
    if metric not in _WITH_INTERVAL:
        return shown
    if "deviation" in run:
        return f"{shown} ± {number(run['deviation'][metric])}"
    low, high = run["intervals"][metric]
    return shown if low == high else f"{shown} [{number(low)}, {number(high)}]"


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _tau(part: _Scores) -> str:
    return f"{_cell('Tau', part)} of {part['counts']['test']:,}"


def _check(part: _Scores) -> str:
    return "{false_alarms:.1f} / {restored:.1f}".format(**part["check"])


_BY_KIND = {"Test tau": _tau, "False alarms / restored, in per cent": _check}
"""The ready orderers' tables, by their first heading. They have a row for each kind of text."""

if __name__ == "__main__":
    for path in PAGES:
        path.write_text(written(path.read_text(encoding="utf-8")), encoding="utf-8")
