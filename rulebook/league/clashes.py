"""Warnings that a side, court or referee is wanted in two places at once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from rulebook.words import mention

_NEVER = (datetime.max, datetime.max, "", "")


class Booking(NamedTuple):
    key: str
    day: date
    time: time | None
    minutes: int
    sides: tuple[str, ...]
    court: str = ""
    referee: str = ""


def clashes(bookings: Iterable[Booking]) -> dict[str, list[str]]:
    """Warnings by booking. A game with no time clashes only with its own sides' other games that day."""
    diaries: defaultdict[tuple[str, str], list[tuple[datetime, datetime, str, str]]] = defaultdict(list)
    for each in bookings:
        start = datetime.combine(each.day, each.time or time())
        end = start + (timedelta(minutes=each.minutes) if each.time else timedelta(days=1))
        wanted = [("side", side, f"{mention(side)} has another game then.") for side in each.sides]
        if each.time and each.court:
            wanted.append(("court", each.court.casefold(), f"{each.court} is booked twice."))
        if each.time and each.referee:
            wanted.append(("referee", each.referee.casefold(), f"{each.referee} has two games to referee."))
        for kind, name, warning in wanted:
            diaries[kind, name].append((start, end, each.key, warning))

    found: dict[str, list[str]] = {}
    for diary in diaries.values():
        busy_until = datetime.min
        for (start, end, key, warning), following in pairwise([*sorted(diary), _NEVER]):
            if start < busy_until or following[0] < end:
                found.setdefault(key, []).append(warning)
            busy_until = max(busy_until, end)
    return found
