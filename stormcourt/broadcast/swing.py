"""The swing of a match: who had the upper hand, as a chart and in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import copysign, sqrt
from typing import NamedTuple

from stormcourt.broadcast.course import Course, Mark
from stormcourt.pages.jinja import percent

#: The chart's own units. It is stretched to any size.
WIDTH, HALF_HEIGHT = 600, 100
#: A match that was always close is not magnified beyond this lead.
LEAST_REACH = 0.3


class Swing(NamedTuple):
    last: int
    #: The lead at the chart's top edge.
    reach: float
    #: For each side, the outline of the times when it led.
    areas: tuple[str, str]
    summary: str

    def place(self, mark: Mark) -> tuple[str, str]:
        """Where a mark lies, as shares of the chart's width and height."""
        x, y = _point(mark, self.last, self.reach)
        return f"{x / WIDTH:.1%}", f"{(1 - y / HALF_HEIGHT) / 2:.1%}"


def swing_of(course: Course, sides: tuple[str, str]) -> Swing:
    reach = 1.25 * max([LEAST_REACH, *(abs(mark.lead) for mark in course.marks if mark.status == "live")])
    points = list(_thinned([_point(mark, course.seq, reach) for mark in course.marks]))
    areas = _area([(x, max(y, 0)) for x, y in points]), _area([(x, min(y, 0)) for x, y in points])
    return Swing(course.seq, reach, areas, _summary(course, sides))


def _point(mark: Mark, last: int, reach: float) -> tuple[int, int]:
    """Heights go by the square root, so that a close struggle is not flattened by the rout that ends it."""
    height = copysign(sqrt(min(1.0, abs(mark.lead) / reach)), mark.lead)
    return round(WIDTH * (mark.seq - 1) / max(last - 1, 1)), round(HALF_HEIGHT * height)


def _thinned(points: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Of the points in one column, the extremes and the last."""
    for x, column in groupby(points, key=lambda point: point[0]):
        heights = [y for _, y in column]
        yield from ((x, y) for y in (min(heights), max(heights), heights[-1]))


def _area(points: Sequence[tuple[int, int]]) -> str:
    steps = "".join(f"H{x}V{-y}" for (_, was), (x, y) in pairwise([(0, 0), *points]) if y != was)
    return f"M0 0{steps}H{WIDTH}V0z"


def lead_changes(course: Course) -> int:
    leaders = [mark.leader for mark in course.marks if mark.lead]
    return sum(was != now for was, now in pairwise(leaders))


def shares_led(course: Course) -> tuple[float, float]:
    """The share of the standing moves after which each side led."""
    led, ends = [0, 0], [*(mark.moves for mark in course.marks[1:]), course.moves + 1]
    for mark, end in zip(course.marks, ends, strict=True):
        if mark.leader is not None:
            led[mark.leader] += end - mark.moves
    return led[0] / course.moves, led[1] / course.moves


def _summary(course: Course, sides: tuple[str, str]) -> str:
    shares, changes = shares_led(course), lead_changes(course)
    if not any(shares):
        return "Neither side has had the upper hand."
    first = int(shares[1] > shares[0])
    opening = f"{sides[first]} had the upper hand for {percent(shares[first])} of the moves"
    if not changes:
        return f"{opening}, and {sides[1 - first]} never did."
    times = {1: "once", 2: "twice"}.get(changes, f"{changes:,} times")
    return f"{opening}, and {sides[1 - first]} for {percent(shares[1 - first])}. It changed hands {times}."
