"""The geometry of the charts that templates/parts/charts.html draws."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    value: float
    #: The value in words, such as `12%`.
    text: str
    #: `good`, `bad`, `side-0` or `side-1`.
    tone: str = ""
    #: A tick across the bar, such as what was expected.
    mark: float | None = None

    @property
    def reach(self) -> float:
        return max(self.value, self.mark or 0)


class LineChart(NamedTuple):
    width: int
    height: int
    left: int
    right: int
    paths: list[tuple[str, str]]
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]


def line_chart(
    series: Sequence[tuple[str, Sequence[tuple[float, float]]]],
    x_ticks: Mapping[float, str],
    y_ticks: Mapping[float, str],
    height: int = 240,
    left: int = 44,
) -> LineChart:
    """Named lines of (x, y) points. Each axis runs from its first tick (left, bottom) to its last."""
    width, right = 480, 466

    def scale(value: float, ticks: Mapping[float, str], start: int, end: int) -> int:
        first, last = next(iter(ticks)), next(reversed(list(ticks)))
        return round(start + (end - start) * ((value - first) / (last - first) if last != first else 0.5))

    def x(value: float) -> int:
        return scale(value, x_ticks, left, right)

    def y(value: float) -> int:
        return scale(value, y_ticks, height - 28, 12)

    # The closing `h0` draws a line of one point as a dot.
    paths = [
        (name, f"M{' '.join(f'{x(a)},{y(b)}' for a, b in points)}h0") for name, points in series if points
    ]
    across, up = (
        [(x(at), label) for at, label in x_ticks.items()],
        [(y(at), label) for at, label in y_ticks.items()],
    )
    return LineChart(width, height, left, right, paths, across, up)
