"""The report's sections: one for each dataset, with its tables, figures and cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
from ordo.report.tables.table import Table, attributed
from ordo.training.curves import Curve, read_curve

_TITLES = {"sentences": "Sentence ordering", "concepts": "Concept ordering"}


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


def make_sections(params: Params, runs: Sequence[Run]) -> list[Section]:
    """Make a section for each dataset of each track."""
    # These tables span corpora, so each goes in the first section that it concerns.
    transfers = list(transfer_tables(params, runs))
    folds = list(fold_tables(params, runs))
    sections = []
    for track, kinds in TRACKS.items():
        track_runs = [run for run in runs if run.table in kinds]
        for dataset in dict.fromkeys(run.dataset for run in track_runs):
            own_runs = [run for run in track_runs if run.dataset == dataset]
            if track == "sentences":
                tables = list(order_tables(own_runs))
            else:
                tables = list(concept_tables(params, own_runs))
            tables += paired_tables(own_runs)
            if any(run.key.table == "systems.transfers" for run in own_runs):
                tables += transfers
                transfers = []
            if is_fold(params, own_runs[0]):
                tables += folds
                folds = []
            figures = list(_figures(params, own_runs))
            sections.append(Section(track, own_runs, tables, figures, extremes(own_runs)))
    return sections


def titled_tables(sections: Sequence[Section]) -> list[tuple[str, Table]]:
    """List every table, with the title of its section."""
    return [(section.title, table) for section in sections for table in section.tables]


def _figures(params: Params, runs: Sequence[Run]) -> Iterator[Figure]:
    if runs[0].table == "orderings":
        yield from learning_curves(_curves(params, runs, "orderer"))
        yield from accuracy_by_length(runs)
        yield from node_figures(runs, params.report.projection)
    else:
        yield from tau_against_bleu(plan_table(params, runs))
        yield from learning_curves(_curves(params, runs, "generator"))


def _curves(params: Params, runs: Sequence[Run], slot: str) -> dict[str, Curve]:
    """Collect learning curves by the model that `slot` names, which several runs may share."""
    curves = {}
    for run in runs:
        curve = read_curve(run.folder)
        if curve and curve.points:
            curves[getattr(params.entry(run.key), slot)] = curve
    return curves
