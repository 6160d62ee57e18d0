import sys
from importlib.util import find_spec
from statistics import fmean
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.report.figures.charts import COLOURS, Chart, ChartPoint, Series
from ordo.report.figures.nodes import place, project
from ordo.report.figures.scores import learning_curves, length_bins
from ordo.sentences.orderers.node_maps import MappedNode, read_node_map
from ordo.training import curves


def figure(section, title):
    return next((each for each in section.figures if each.title == title), None)


def drawn(points, kind="dots"):
    return ElementTree.fromstring(Chart("T", "x", "y", [Series("s", "red", points)], kind).svg())


@given(st.lists(st.tuples(st.floats(-1e4, 1e4), st.floats(-1, 100)), min_size=1, max_size=3))
@example([(0, 0)])
@example([(1, -0.5), (2, -0.5)])
@example([(1, 100), (1.000002, 100.00000001)])
def test_every_point_lies_between_the_outer_grid_lines(points):
    svg = drawn([ChartPoint(*point) for point in points])
    lines, dots = list(svg.iter("line")), list(svg.iter("circle"))
    assert len(dots) == len(points)
    for axis in "xy":
        ends = [float(line.get(f"{axis}1")) for line in lines]
        assert all(-0.1 <= float(dot.get(f"c{axis}")) <= max(ends) + 0.1 for dot in dots)


def test_a_greater_point_lies_higher_and_to_the_right():
    low, high = drawn([ChartPoint(0, 0), ChartPoint(1, 1)]).iter("circle")
    assert float(high.get("cx")) > float(low.get("cx"))
    assert float(high.get("cy")) < float(low.get("cy"))


def test_labels_stay_text_and_keep_clear_of_each_other(markup):
    svg = drawn(
        [ChartPoint(0, 0, "one", markup), ChartPoint(0, 0, "two"), ChartPoint(1, 1, markup)]
    )
    labels = {text.text: text for text in svg.iter("text")}
    assert markup in labels
    assert svg.find(".//title").text == markup
    assert abs(float(labels["one"].get("y")) - float(labels["two"].get("y"))) > 11


def test_a_model_has_one_curve_however_many_runs_decode_it(study, section):
    training, validation = figure(section["commongen"], "Learning curves").charts
    assert [series.name for series in validation.series] == ["bart", "bart_random"]
    curve = curves.read_curve(study.run("generations.from-learned").folder)
    assert [point.y for point in training.series[0].points] == [x.loss for x in curve.points]
    ringed = [point.y for point in validation.series[0].points if point.ringed]
    assert ringed == [x.valid for x in curve.points if x.step == curve.selected]


def test_no_two_curves_in_a_chart_share_a_colour():
    curve = curves.Curve("tau", [curves.CurvePoint(1, 1.0, 0.5, 0.5)], 1)
    (found,) = learning_curves({f"run{number}": curve for number in range(len(COLOURS) + 1)})
    colours = [len({series.colour for series in chart.series}) for chart in found.charts]
    assert colours == [len(COLOURS), len(COLOURS), 1, 1]


@pytest.mark.parametrize(
    ("lengths", "bins"),
    [
        ([5] * 9, [[5] * 9]),
        ([4] * 5 + [3] * 5, [[3] * 5, [4] * 5]),
        ([2, 2, 3, 3, 3] + [4] * 5 + [40], [[2, 2, 3, 3, 3], [4] * 5 + [40]]),
        ([2, 3], [[2, 3]]),
    ],
)
def test_rare_lengths_are_pooled_with_their_neighbours(lengths, bins):
    assert [[lengths[index] for index in each] for each in length_bins(lengths)] == bins


def test_accuracy_by_length_is_drawn_where_lengths_differ(study, section):
    taus, _ = figure(section["nips"], "Accuracy by document length").charts
    shortest = [x.tau for x in study.run("orderings.plain").order_cases if len(x.gold) == 3]
    point = taus.series[1].points[0]
    assert (taus.series[1].name, point.x, point.y) == ("plain", 3, fmean(shortest))
    assert figure(section["roc-small"], "Accuracy by document length") is None


def test_tau_against_bleu_has_a_point_for_each_realised_plan(study, section):
    ours, theirs = figure(section["commongen"], "Tau against BLEU").charts
    points = {point.label: (point.x, point.y) for point in ours.series[0].points}
    assert list(points) == ["original", "learned", "example (oracle)"]
    test = study.run("generations.from-learned").scores["test"]
    assert points["learned"] == (test["plan_tau"], test["bleu4"])
    assert (0.402, 20.9) in [(point.x, point.y) for point in theirs.series[0].points]


def test_node_maps_show_the_best_run_on_validation_that_has_the_nodes(study, section):
    sentences = figure(section["nips"], "Sentence vectors")
    assert "for plain, by PCA" in sentences.caption
    assert "for stack" in figure(section["nips"], "Commonsense vectors").caption
    assert figure(section["roc-small"], "Commonsense vectors") is None
    nodes = read_node_map(study.run("orderings.plain").folder)
    firsts = [x for x in nodes if x.state == "sentence, after training" and x.position == 0]
    first = sentences.charts[1].series[0]
    assert first.name == "first"
    assert [[point.x, point.y] for point in first.points] == [x.components[:2] for x in firsts]


@pytest.mark.parametrize(
    "places",
    [
        "first last",
        "first middle last",
        "first early late last",
        "first early middle late last",
        "first early early middle middle late late last",
    ],
)
def test_a_documents_sentences_are_coloured_from_first_to_last(places):
    size = len(places.split())
    assert [place(MappedNode("past", x, size, [])) for x in range(size)] == places.split()


def test_umap_is_never_silently_replaced(draft, monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    draft.values["report"] = {"projection": "umap"}
    with pytest.raises(OrdoError, match="install Ordo's extra `umap`"):
        draft.report()


def test_umap_refuses_too_few_points():
    with pytest.raises(OrdoError, match="too few test sentences"):
        project([[0.0, 1.0], [1.0, 0.0]], "umap")


@pytest.mark.skipif(not find_spec("umap"), reason="the extra `umap` is not installed")
def test_umap_keeps_clusters_apart_and_repeats_itself():
    vectors = np.random.default_rng(0).normal(size=(60, 8))
    vectors[:30, 5] += 50
    plane = project(vectors.tolist(), "umap")
    nearer = np.linalg.norm(plane[:, None] - [plane[:30].mean(0), plane[30:].mean(0)], axis=2)
    assert nearer.argmin(1).tolist() == [0] * 30 + [1] * 30
    assert (project(vectors.tolist(), "umap") == plane).all()
