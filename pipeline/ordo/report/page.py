"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ordo.report.sections import Section
from ordo.report.tables.table import HEADINGS, Table, group_row, number

TEMPLATES = Path(__file__).with_name("templates")


def page(preset: str, sections: Sequence[Section]) -> str:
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
    """How far `value` lies along the range of the table's headline metric, for CSS."""
    cells = (row.cells.get(table.headline or "") for row in [*table.rows, *table.published])
    ends = [end for cell in cells if cell for end in (cell.value, *(cell.span or ()))]
    extent = max(ends) - min(ends)
    return f"{(value - min(ends)) / extent if extent else 0.5:.1%}"
