"""Write the manual's tables of the ready orderers, from the scores that each was shipped with.

python -m benchmarks.tables
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.ready.find import PROVENANCE, ready_models

PAGE = Path(__file__).parents[1] / "docs/results-sentences.md"

_MODELS = ("english", "english-large")
_KINDS = {
    "roc": "Stories (ROC)",
    "nips": "NIPS abstracts",
    "recipes": "Recipes of about 1900",
    "wikipedia": "Wikipedia paragraphs",
    "newspapers": "Newspapers",
    "mid-article": "Six sentences from mid-article",
    "wikipedia-long": "Wikipedia, 9 to 15 sentences",
}


def _tau(part: dict[str, Any]) -> str:
    low, high = part["intervals"]["tau"]
    return f"{part['test']['tau']:.3f} [{low:.3f}, {high:.3f}] of {part['counts']['test']:,}"


def _check(part: dict[str, Any]) -> str:
    return "{false_alarms:.1f} / {restored:.1f}".format(**part["check"])


_TABLES = {"Test tau": _tau, "False alarms / restored, in per cent": _check}


def written(page: str) -> str:
    """The page with fresh rows under each table's heading."""
    for title, cell in _TABLES.items():
        heading = f"| {title} | {' | '.join(f'`{name}`' for name in _MODELS)} |\n|---|---|---|\n"
        [old] = re.findall(rf"{re.escape(heading)}(?:\|.*\n)*", page)
        page = page.replace(old, heading + _rows(cell))
    return page


def _rows(cell: Callable[[dict[str, Any]], str]) -> str:
    cards = [read_card(ready_models()[name] / PROVENANCE)["scores"]["parts"] for name in _MODELS]
    rows = ([label, *(cell(parts[kind]) for parts in cards)] for kind, label in _KINDS.items())
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    PAGE.write_text(written(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
