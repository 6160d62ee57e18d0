"""STaCK's figures 3 and 4: node vectors, coloured by their sentence's place in its document."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ordo.errors import OrdoError
from ordo.params.schema import Projection
from ordo.report.figures.charts import Chart, ChartPoint, Series
from ordo.report.figures.scores import Figure
from ordo.report.runs import Run, best_run
from ordo.sentences.orderers.node_maps import FILE, MappedNode, read_node_map

PLACES = {
    "first": "#1b4f9c",
    "early": "#56b4e9",
    "middle": "#9aa3a0",
    "late": "#f0a830",
    "last": "#c2261d",
}

_FIGURES = (
    ("Sentence vectors", 3, ("sentence, before training", "sentence, after training")),
    ("Commonsense vectors", 4, ("past", "future")),
)
_FEWEST_FOR_UMAP = 4


def node_figures(runs: Sequence[Run], projection: Projection) -> Iterator[Figure]:
    """Yield each figure for the best of one corpus's orderings that has such nodes."""
    maps = {run.key: read_node_map(run.folder) for run in runs if (run.folder / FILE).is_file()}
    for title, number, states in _FIGURES:
        keys = [key for key, nodes in maps.items() if any(node.state in states for node in nodes)]
        run = best_run([run for run in runs if run.key in keys], "orderings")
        if run is None:
            continue
        charts = []
        for state in states:
            nodes = [node for node in maps[run.key] if node.state == state]
            if nodes:
                charts.append(_chart(state, nodes, projection))
        caption = (
            f"STaCK's figure {number}, for {run.key.name}, by {projection.upper()}. "
            "A point for each sentence of the first test documents, coloured by its true place."
        )
        yield Figure(title, caption, charts)


def place(node: MappedNode) -> str:
    """Name a sentence's place in its document. With five sentences, each has its own name."""
    if node.position == 0:
        return "first"
    if node.position == node.sentences - 1:
        return "last"
    third = int(3 * (node.position - 0.5) / (node.sentences - 2))
    return ("early", "middle", "late")[third]


def _chart(state: str, nodes: Sequence[MappedNode], projection: Projection) -> Chart:
    points: dict[str, list[ChartPoint]] = {name: [] for name in PLACES}
    plane = project([node.components for node in nodes], projection)
    for node, (x, y) in zip(nodes, plane.tolist(), strict=True):
        points[place(node)].append(ChartPoint(x, y))
    series = [Series(name, colour, points[name]) for name, colour in PLACES.items() if points[name]]
    axis = "component" if projection == "pca" else "UMAP"
    return Chart(state.capitalize(), f"{axis} 1", f"{axis} 2", series, "cloud")


def project(components: Sequence[Sequence[float]], projection: Projection) -> NDArray[np.float64]:
    """Lay nodes out in a plane, as (nodes, 2), from their principal components, largest first."""
    vectors = np.array(components)
    if projection == "pca":
        return vectors[:, :2]
    if len(vectors) < _FEWEST_FOR_UMAP:
        raise OrdoError("there are too few test sentences for UMAP; set report.projection to pca")
    try:
        from umap import UMAP
    except ImportError:
        raise OrdoError(
            "report.projection is umap, which is not installed; "
            "install Ordo's extra `umap`, or set it to pca"
        ) from None
    layout = UMAP(n_neighbors=min(15, len(vectors) - 1), random_state=0, n_jobs=1)
    return layout.fit_transform(vectors).astype(np.float64)
