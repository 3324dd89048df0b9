"""A census of a club's dice, from the logs. Each worker keeps its count, and reads only what is new."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from statistics import NormalDist
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache
from pydantic_core import from_json

from stormcourt.clubs.access import Visitor, has_role, listed_for
from stormcourt.clubs.models import Club
from stormcourt.matches.models import LogEntry

#: One request counts about this many rows at most. The page asks again until all are counted.
ROWS_AT_A_TIME = 4000
#: Below this many of each face, chance alone makes a die look crooked.
FEWEST_OF_EACH = 5


class Die(NamedTuple):
    #: How often the server rolled each face, from 1 up.
    faces: list[int]

    @property
    def sides(self) -> int:
        return len(self.faces)

    @property
    def rolled(self) -> int:
        return sum(self.faces)

    @property
    def expected(self) -> float:
        return self.rolled / self.sides

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.faces, 1)) / self.rolled

    @property
    def as_uneven(self) -> float | None:
        """How often a fair die strays this far: Pearson's test, by Wilson and Hilferty's approximation."""
        expected, freedom = self.expected, self.sides - 1
        if expected < FEWEST_OF_EACH or not freedom:
            return None
        stray = sum((count - expected) ** 2 / expected for count in self.faces)
        spread = 2 / (9 * freedom)
        return 1 - NormalDist(1 - spread, spread**0.5).cdf((stray / freedom) ** (1 / 3))


class Census(NamedTuple):
    matches: int
    #: Fewer than `matches` while the count is still going on.
    counted: int
    #: Rolls, each of one or more dice. Those undone are among the other two.
    by_server: int
    typed: int
    undone: int
    #: The most rolled first.
    dice: list[Die]


@dataclass
class _Count:
    seqs: dict[str, int] = field(default_factory=dict)
    undone: dict[str, int] = field(default_factory=dict)
    rolls: Counter[bool] = field(default_factory=Counter)
    faces: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def read(self, match_id: str, rows: list[tuple[str, int, str, str]]) -> None:
        """All of one match's rows, oldest first. Only new faces are counted, but any row may be undone."""
        seen, undone = self.seqs.get(match_id, 0), 0
        standing: list[int] = []
        for _, seq, kind, text in rows:
            rolls = from_json(text)
            if kind == LogEntry.Kind.UNDO:
                undone += standing.pop()
            else:
                standing.append(len(rolls))
            for roll in rolls if seq > seen else ():
                self.rolls[roll["typed"]] += 1
                if not roll["typed"]:
                    self.faces[roll["sides"]].update(roll["faces"])
        self.seqs[match_id], self.undone[match_id] = rows[-1][1], undone


_counts: LRUCache[tuple[str, bool], _Count] = LRUCache(64)
_lock = Lock()


def census(user: Visitor, club: Club) -> Census:
    """Of the matches that this visitor would find in the club's lists."""
    key = club.id, has_role(user, club)
    with _lock:
        seqs = dict(listed_for(user, club.matches.all()).order_by().values_list("id", "seq"))
        count = _counts.get(key)
        # A match that has been hidden or deleted must leave no trace in the totals.
        if count is None or any(seqs.get(match_id, 0) < seq for match_id, seq in count.seqs.items()):
            count = _counts[key] = _Count()
        behind = [match_id for match_id, seq in seqs.items() if count.seqs.get(match_id) != seq]
        now = _first_few(behind, seqs)
        entries = LogEntry.objects.filter(match_id__in=now).order_by("match_id", "seq")
        for match_id, rows in groupby(entries.values_list("match_id", "seq", "kind", "rolls"), itemgetter(0)):
            count.read(match_id, [*rows])
        dice = [Die([seen[face] for face in range(1, sides + 1)]) for sides, seen in count.faces.items()]
        dice.sort(key=lambda die: (-die.rolled, die.sides))
        counted = len(seqs) - len(behind) + len(now)
        return Census(
            len(seqs), counted, count.rolls[False], count.rolls[True], sum(count.undone.values()), dice
        )


def _first_few(match_ids: list[str], seqs: dict[str, int]) -> list[str]:
    rows = 0
    for taken, match_id in enumerate(match_ids):
        if rows >= ROWS_AT_A_TIME:
            return match_ids[:taken]
        rows += seqs[match_id]
    return match_ids
