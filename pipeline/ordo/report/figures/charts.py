"""Line and scatter charts as inline SVG. Leather draws the axes, and imports in no time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

import leather

WIDTH = 540
HEIGHT = 360
_WITHOUT_MARGINS = f"18 14 {WIDTH - 18} {HEIGHT - 34}"

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#333333")
"""Mostly Okabe and Ito's, which colour-blind readers can tell apart."""
GREY = "#8b939c"

_LETTER_WIDTH = 6.6
_LINE_HEIGHT = 13


@dataclass(frozen=True)
class ChartPoint:
    x: float
    y: float
    label: str = ""
    hint: str = ""
    """The text that appears under the pointer."""
    ringed: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: Sequence[ChartPoint]


@dataclass(frozen=True)
class Chart:
    title: str
    x: str
    y: str
    series: Sequence[Series]
    kind: Literal["lines", "dots", "cloud"]

    def svg(self) -> str:
        # The points are rounded, or a score of 100.00000001 would get a whole tick more.
        points = [
            (round(point.x, 9), round(point.y, 9))
            for series in self.series
            for point in series.points
        ]
        xs, ys = zip(*points, strict=True)
        chart = leather.Chart()
        chart.add_x_scale(*_domain(xs))
        chart.add_y_scale(*_domain(ys))
        chart.add_x_axis(name=self.x, tick_formatter=_tick)
        chart.add_y_axis(name=self.y, tick_formatter=_tick)
        # All series are one layer, so leather draws no legend. The page has one that can wrap.
        chart.add_series(leather.Series(points), _Marks(self))
        root = ElementTree.Element("svg", viewBox=_WITHOUT_MARGINS, role="img")
        root.set("aria-label", f"{self.title}: {self.y} against {self.x}")
        root.append(chart.to_svg_group(WIDTH, HEIGHT))
        return ElementTree.tostring(root, encoding="unicode")


def _domain(values: Sequence[float]) -> tuple[float, float]:
    """Return an axis's ends, set apart if all the values are about the same."""
    low = min(values)
    high = max(values)
    margin = max(abs(high) / 10, 0.1) if high - low < 1e-3 else 0
    return low - margin, high + margin


def _tick(value: Any, *_: int) -> str:
    return f"{float(value):zg}"


class _Label(NamedTuple):
    """The room that a point's label takes."""

    left: float
    right: float
    y: float

    def overlaps(self, other: "_Label") -> bool:
        side_by_side = self.right <= other.left or other.right <= self.left
        return not side_by_side and abs(self.y - other.y) < _LINE_HEIGHT


class _Marks(leather.Shape):
    """Draws a chart's lines, dots and labels inside leather's axes."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart

    def validate_series(self, _: Any) -> None:
        """Any numbers will do."""

    def to_svg(
        self, width: float, height: float, x_scale: Any, y_scale: Any, *_: Any
    ) -> ElementTree.Element:
        root = ElementTree.Element("g", {"class": self.chart.kind})
        labels: list[_Label] = []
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
                    label = _place_label(point.label, x, y, width, labels)
                    labels.append(label)
                    _add(group, "text", x=label.left, y=label.y + 4).text = point.label
        return root


def _place_label(text: str, x: float, y: float, width: float, others: list[_Label]) -> _Label:
    """Place a label beside its point, where it overlaps the fewest others."""
    length = _LETTER_WIDTH * len(text)
    either_side = (x + 8, x - 8 - length)
    lefts = [left for left in either_side if left >= 0 and left + length <= width + 20] or [0]
    candidates = [
        _Label(left, left + length, y + _LINE_HEIGHT * lines)
        for lines in (0, 1, -1, 2, -2)
        for left in lefts
    ]
    return min(candidates, key=lambda label: sum(label.overlaps(other) for other in others))


def _add(parent: ElementTree.Element, tag: str, **values: float | str) -> ElementTree.Element:
    attributes = {
        name: value if isinstance(value, str) else f"{value:.1f}" for name, value in values.items()
    }
    return ElementTree.SubElement(parent, tag, attributes)
