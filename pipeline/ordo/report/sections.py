"""The report's sections, and the one HTML page of them, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ordo.params.schema import Params
from ordo.params.slots import TRACKS
from ordo.report.caveats import Caveat
from ordo.report.extremes import Extreme, extremes
from ordo.report.figures.nodes import node_figures
from ordo.report.figures.scores import Figure, accuracy_by_length, learning_curves, tau_against_bleu
from ordo.report.runs import Run
from ordo.report.tables.comparisons import fold_tables, is_fold, transfer_tables
from ordo.report.tables.concepts import concept_tables, plan_table
from ordo.report.tables.orders import order_tables
from ordo.report.tables.significance import paired_tables
from ordo.report.tables.table import HEADINGS, Table, attributed, group_row, number
from ordo.training.curves import Curve, read_curve

_TITLES = {"sentences": "Sentence ordering", "concepts": "Concept ordering"}
TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Section:
    track: str
    runs: Sequence[Run]
    tables: Sequence[Table]
    figures: Sequence[Figure]
    extremes: Sequence[Extreme]

    @property
    def title(self) -> str:
        return f"{_TITLES[self.track]} on {self.runs[0].dataset}"

    @property
    def notes(self) -> list[Caveat]:
        return attributed((run.key.name, run.caveats) for run in self.runs)


def sections(params: Params, runs: Sequence[Run]) -> Iterator[Section]:
    transfer, folds = list(transfer_tables(params, runs)), list(fold_tables(params, runs))
    for track in TRACKS:
        on_track = [run for run in runs if run.table in TRACKS[track]]
        for dataset in dict.fromkeys(run.dataset for run in on_track):
            own = [run for run in on_track if run.dataset == dataset]
            first = order_tables(own) if track == "sentences" else concept_tables(params, own)
            tables = [*first, *paired_tables(own)]
            # These span corpora, and stand with the first that they concern.
            if any(run.key.table == "systems.transfers" for run in own):
                tables, transfer = tables + transfer, []
            if is_fold(params, own[0]):
                tables, folds = tables + folds, []
            yield Section(track, own, tables, list(_figures(params, own)), extremes(own))


def titled_tables(found: Sequence[Section]) -> list[tuple[str, Table]]:
    return [(section.title, table) for section in found for table in section.tables]


def _figures(params: Params, runs: Sequence[Run]) -> Iterator[Figure]:
    if runs[0].table == "orderings":
        yield from learning_curves(_curves(params, runs, "orderer"))
        yield from accuracy_by_length(runs)
        yield from node_figures(runs, params.report.projection)
    else:
        yield from tau_against_bleu(plan_table(params, runs))
        yield from learning_curves(_curves(params, runs, "generator"))


def _curves(params: Params, runs: Sequence[Run], slot: str) -> dict[str, Curve]:
    """By the model that `slot` names, since several runs may decode one model."""
    curves = ((run, read_curve(run.folder)) for run in runs)
    return {getattr(params.entry(run.key), slot): x for run, x in curves if x and x.points}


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
