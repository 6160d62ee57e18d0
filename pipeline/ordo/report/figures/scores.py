"""Learning curves, accuracy by document length, and tau against BLEU."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from ordo.report.caveats import ORACLE, marked_oracle
from ordo.report.figures.charts import COLOURS, GREY, Chart, ChartPoint, Series
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import HEADINGS, Table, TableRow, group_name
from ordo.training.curves import Curve

_FEWEST_DOCUMENTS = 5


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    charts: Sequence[Chart]


def learning_curves(curves: Mapping[str, Curve]) -> Iterator[Figure]:
    """Yield a figure of the curves, which are given by their models' names, if there are any."""
    charts = []
    for measure in dict.fromkeys(curve.measure for curve in curves.values()):
        losses = {}
        scores = {}
        for name, curve in curves.items():
            if curve.measure != measure:
                continue
            losses[name] = [ChartPoint(point.epoch, point.loss) for point in curve.points]
            scores[name] = [
                ChartPoint(point.epoch, point.valid, ringed=point.step == curve.selected)
                for point in curve.points
            ]
        for training, validation in zip(_coloured(losses), _coloured(scores), strict=True):
            shown = HEADINGS.get(measure, measure)
            charts.append(Chart("Training", "epoch", "loss", training, "lines"))
            charts.append(Chart("Validation", "epoch", shown, validation, "lines"))
    if charts:
        yield Figure("Learning curves", "A ring marks the weights that were kept.", charts)


def accuracy_by_length(runs: Sequence[Run]) -> Iterator[Figure]:
    """Yield a figure for one corpus's orderings, unless its documents are all about as long."""
    lengths = [len(case.gold) for case in runs[0].order_cases]
    bins = length_bins(lengths)
    if len(bins) < 2:
        return
    taus: dict[str, list[ChartPoint]] = {}
    perfect: dict[str, list[ChartPoint]] = {}
    for group in seed_groups(runs):
        name = group_name(group)
        for indices in bins:
            length = fmean(lengths[index] for index in indices)
            cases = [run.order_cases[index] for run in group for index in indices]
            hint = f"{name}: {len(indices):,} documents"
            tau = fmean(case.tau for case in cases)
            share = 100 * fmean(case.order == sorted(case.order) for case in cases)
            taus.setdefault(name, []).append(ChartPoint(length, tau, hint=hint))
            perfect.setdefault(name, []).append(ChartPoint(length, share, hint=hint))
    charts = []
    for left, right in zip(_coloured(taus), _coloured(perfect), strict=True):
        charts.append(Chart("Kendall's τ", "sentences", "τ", left, "lines"))
        charts.append(Chart("Perfect orders", "sentences", "PMR", right, "lines"))
    caption = f"On test. Rare lengths are pooled, to {_FEWEST_DOCUMENTS} documents a point or more."
    yield Figure("Accuracy by document length", caption, charts)


def length_bins(lengths: Sequence[int]) -> list[list[int]]:
    """Put the documents' indices in a bin for each length. A small bin takes in the next length."""
    by_length: dict[int, list[int]] = {}
    for index, length in enumerate(lengths):
        by_length.setdefault(length, []).append(index)
    bins: list[list[int]] = []
    for _, indices in sorted(by_length.items()):
        if bins and len(bins[-1]) < _FEWEST_DOCUMENTS:
            bins[-1] += indices
        else:
            bins.append(indices)
    if len(bins) > 1 and len(bins[-1]) < _FEWEST_DOCUMENTS:
        bins[-2:] = [bins[-2] + bins[-1]]
    return bins


def tau_against_bleu(plans: Table) -> Iterator[Figure]:
    """Yield a figure of the table's plans that a generator followed, if there are any."""
    by_generator: dict[str, list[ChartPoint]] = {}
    for row in plans.rows:
        if {"plan_tau", "bleu4"} <= row.cells.keys():
            by_generator.setdefault(row.labels[1], []).append(_plan_point(row))
    if not by_generator:
        return
    charts = [
        Chart("Ordo", "plan's τ", "BLEU-4", series, "dots") for series in _coloured(by_generator)
    ]
    if plans.published:
        points = [_plan_point(row) for row in plans.published]
        paper = Series("BART-large, on CommonGen's test sets", GREY, points)
        charts.append(Chart("Published", "plan's τ", "BLEU-4", [paper], "dots"))
    caption = "A point for each plan that was realised, and a colour for each generator."
    yield Figure("Tau against BLEU", caption, charts)


def _plan_point(row: TableRow) -> ChartPoint:
    tau = row.cells["plan_tau"]
    bleu = row.cells["bleu4"]
    label = marked_oracle(row.labels[0], ORACLE in row.marks)
    return ChartPoint(tau.value, bleu.value, label, f"{label}: τ {tau.text}, BLEU-4 {bleu.text}")


def _coloured(points: Mapping[str, Sequence[ChartPoint]]) -> Iterator[list[Series]]:
    """Yield the series for one chart, or for several if the colours run out."""
    names = list(points)
    for start in range(0, len(names), len(COLOURS)):
        named = zip(names[start:], COLOURS, strict=False)
        yield [Series(name, colour, points[name]) for name, colour in named]
