"""Tables as GitHub's Markdown."""

import re
from collections.abc import Iterable

from tabulate import tabulate

from ordo.report.tables.table import Table, TableRow, cell_text

# This matches markup, and what GitHub would turn into a link, a mention, an emoji or a formula.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(tables: Iterable[tuple[str, Table]]) -> str:
    """Write the tables, each given with the title of its section."""
    parts = ["# Results"]
    for section, table in tables:
        parts += [f"## {escape(f'{section}: {table.title.lower()}')}", escape(table.caption)]
        parts.append(_grid(table))
        parts.append("\n".join(f"- {mark}: {escape(text)}" for mark, text in table.notes))
    return "\n\n".join(filter(None, parts)) + "\n"


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _grid(table: Table) -> str:
    rows = [_row(table, row) for row in table.rows]
    if table.published:
        rows.append([f"*{escape(table.paper)}*"] + [""] * (len(table.headings) - 1))
        rows += (_row(table, row) for row in table.published)
    sides = ["left"] * len(table.labels) + ["right"] * len(table.columns)
    headings = list(map(escape, table.headings))
    return tabulate(rows, headings, "pipe", disable_numparse=True, colalign=sides)


def _row(table: Table, row: TableRow) -> list[str]:
    name, *labels = map(escape, row.labels)
    if row.marks:
        name += f" ({', '.join(row.marks)})"
    return [name, *labels, *(cell_text(row.cells.get(metric)) for metric in table.columns)]
