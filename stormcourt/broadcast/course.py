"""The course of a match: where its standing changed, and which moves were taken back."""

from collections.abc import Mapping
from datetime import datetime
from itertools import takewhile
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from rulebook.game import Status
from stormcourt.matches.game import games
from stormcourt.matches.models import LogEntry, Match
from stormcourt.matches.timeline import CACHED_ROWS, Position


class Mark(NamedTuple):
    """The standing after a move that changed it."""

    seq: int
    #: How many rows up to this one still stand.
    moves: int
    lead: float
    score: tuple[int, int]
    status: Status

    @property
    def leader(self) -> int | None:
        return int(self.lead < 0) if self.lead else None


class Course(NamedTuple):
    seq: int
    at: datetime | None
    #: Oldest first, from the start of the match. Undone moves leave none.
    marks: tuple[Mark, ...]
    #: For each undone row, the row that undid it.
    undone: Mapping[int, int]

    @property
    def moves(self) -> int:
        """How many rows still stand."""
        return self.seq - 2 * len(self.undone)


_UNPLAYED = Course(0, None, (), {})
_newest: LRUCache[str, Course] = LRUCache(CACHED_ROWS, getsizeof=lambda course: course.seq + 10)
_lock = Lock()


def course_of(match: Match, position: Position) -> Course:
    """Reads only the rows since it was last asked."""
    with _lock:
        known = _newest.get(match.id, _UNPLAYED)
    if not 0 < known.seq <= position.seq or position.at(known.seq).row.at != known.at:
        known = _UNPLAYED
    if known.seq < position.seq:
        known = _continued(match, known, position)
        with _lock:
            _newest[match.id] = known
    return known


def taken_back(position: Position) -> int | None:
    """The seq of the row that this one undid, if it is an undo."""
    is_undo = position.row.kind == LogEntry.Kind.UNDO
    return position.earlier.standing_row.seq if is_undo and position.earlier else None


def _continued(match: Match, known: Course, position: Position) -> Course:
    standing_of, marks, undone = games()[match.game].rules.standing, list(known.marks), dict(known.undone)
    for step in reversed(list(takewhile(lambda each: each.seq > known.seq, position.back()))):
        if cancelled := taken_back(step):
            undone[cancelled] = step.seq
            if marks[-1].seq == cancelled:
                marks.pop()
            continue
        now = standing_of(step.state)
        if not marks or (marks[-1].lead, marks[-1].score, marks[-1].status) != (
            now.lead,
            now.score,
            now.status,
        ):
            marks.append(Mark(step.seq, step.seq - 2 * len(undone), now.lead, now.score, now.status))
    return Course(position.seq, position.row.at, tuple(marks), undone)
