"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ordo.report.sections import Section
from ordo.report.tables.table import HEADINGS, Table, group_row, number

TEMPLATES = Path(__file__).with_name("templates")


def page(preset: str, sections: Sequence[Section]) -> str:
    """Render the sections as HTML."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(headings=HEADINGS, number=number, group_row=group_row, along=_along)
    return environment.get_template("report.html").render(preset=preset, sections=sections)


def _along(table: Table, value: float) -> str:
    """Give a value's place in the range of the table's headline metric, as a CSS percentage."""
    values = []
    for row in [*table.rows, *table.published]:
        cell = row.cells.get(table.headline or "")
        if cell:
            values += [cell.value, *(cell.span or ())]
    extent = max(values) - min(values)
    share = (value - min(values)) / extent if extent else 0.5
    return f"{share:.1%}"
