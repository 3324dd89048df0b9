"""Keeping what has been drawn of a match until the match changes."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from stormcourt.matches.models import Match
from stormcourt.matches.timeline import Position

Draw = TypeVar("Draw", bound=Callable[..., Any])


def by_position(room: int, size: Callable[[Any], int] = len) -> Callable[[Draw], Draw]:
    """For a function of a match, a position, and any further hashable arguments."""

    def key(match: Match, position: Position, *more: Hashable) -> Hashable:
        return match.id, match.revision, position.seq, position.row.at, more

    return cached(LRUCache(room, getsizeof=size), key=key, lock=Lock())  # type: ignore[return-value]
