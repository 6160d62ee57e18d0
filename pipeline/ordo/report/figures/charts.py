"""Line and scatter charts as inline SVG. Leather draws the axes, and imports in no time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal
from xml.etree import ElementTree

import leather

WIDTH, HEIGHT = 540, 360
_WITHOUT_MARGINS = f"18 14 {WIDTH - 18} {HEIGHT - 34}"

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#333333")
"""Mostly Okabe and Ito's, which colour-blind readers can tell apart."""
GREY = "#8b939c"

_LETTER, _LINE = 6.6, 13
"""The room that a label takes."""


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str = ""
    hint: str = ""
    """Shown under the pointer."""
    ringed: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    title: str
    x: str
    y: str
    series: Sequence[Series]
    kind: Literal["lines", "dots", "cloud"]

    def svg(self) -> str:
        # Rounded, or a score of 100.00000001 would get a whole tick more.
        points = [(round(x.x, 9), round(x.y, 9)) for series in self.series for x in series.points]
        xs, ys = zip(*points, strict=True)
        chart = leather.Chart()
        chart.add_x_scale(*_domain(xs))
        chart.add_y_scale(*_domain(ys))
        chart.add_x_axis(name=self.x, tick_formatter=_tick)
        chart.add_y_axis(name=self.y, tick_formatter=_tick)
        # As one layer, since the page has its own legend, which can wrap.
        chart.add_series(leather.Series(points), _Marks(self))
        root = ElementTree.Element("svg", viewBox=_WITHOUT_MARGINS, role="img")
        root.set("aria-label", f"{self.title}: {self.y} against {self.x}")
        root.append(chart.to_svg_group(WIDTH, HEIGHT))
        return ElementTree.tostring(root, encoding="unicode")


def _domain(values: Sequence[float]) -> tuple[float, float]:
    low, high = min(values), max(values)
    margin = max(abs(high) / 10, 0.1) if high - low < 1e-3 else 0
    return low - margin, high + margin


def _tick(value: Any, *_: int) -> str:
    return f"{float(value):zg}"


class _Marks(leather.Shape):
    def __init__(self, chart: Chart) -> None:
        self.chart = chart

    def validate_series(self, _: Any) -> None:
        """Any numbers will do."""

    def to_svg(
        self, width: float, height: float, x_scale: Any, y_scale: Any, *_: Any
    ) -> ElementTree.Element:
        root = ElementTree.Element("g", {"class": self.chart.kind})
        taken: list[tuple[float, float, float]] = []
        for series in self.chart.series:
            group = _add(root, "g", fill=series.colour)
            xs = [float(x_scale.project(point.x, 0, width)) for point in series.points]
            ys = [float(y_scale.project(point.y, height, 0)) for point in series.points]
            if self.chart.kind == "lines":
                path = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
                _add(group, "polyline", points=path, fill="none", stroke=series.colour)
            for point, x, y in zip(series.points, xs, ys, strict=True):
                dot = _add(group, "circle", cx=x, cy=y, r=4.5 if self.chart.kind == "dots" else 2.8)
                if point.hint:
                    _add(dot, "title").text = point.hint
                if point.ringed:
                    _add(group, "circle", cx=x, cy=y, r=7, fill="none", stroke=series.colour)
                if point.label:
                    left, top = _free_place(taken, x, y, _LETTER * len(point.label), width)
                    _add(group, "text", x=left, y=top + 4).text = point.label
        return root


def _free_place(
    taken: list[tuple[float, float, float]], x: float, y: float, length: float, width: float
) -> tuple[float, float]:
    """Where a label begins: beside its point, and clear of the labels before it if it can be."""
    sides = [left for left in (x + 8, x - 8 - length) if left >= 0 and left + length <= width + 20]
    places = [(left, y + _LINE * lines) for lines in (0, 1, -1, 2, -2) for left in sides or [0]]

    def clashes(place: tuple[float, float]) -> int:
        left, top = place
        return sum(
            left < end and start < left + length and abs(top - at) < _LINE
            for start, end, at in taken
        )

    left, top = min(places, key=clashes)
    taken.append((left, left + length, top))
    return left, top


def _add(parent: ElementTree.Element, tag: str, **values: float | str) -> ElementTree.Element:
    shown = {name: x if isinstance(x, str) else f"{x:.1f}" for name, x in values.items()}
    return ElementTree.SubElement(parent, tag, shown)
