"""What the stream needs to know about a kind of thing that can be watched."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import NamedTuple

from django.http import HttpRequest


class Drawing(NamedTuple):
    event_id: int
    html: str
    #: Whether the request's `user` and `session` may see this. None where anyone with the link may.
    #: It must rest on the same reading of the database as the HTML, or on a later one.
    admits: Callable[[HttpRequest], bool] | None


class Feed(NamedTuple):
    #: For each key that exists, a value that changes whenever its drawing or its audience does.
    #: Asked many times a second, so it should be one small query.
    versions: Callable[[Collection[str]], Mapping[str, Hashable]]
    draw: Callable[[str], Drawing]
    #: Seconds between looks.
    every: float = 0.0
    #: Set for a feed that rides on another's stream (`?with=KIND`). Its events have this name and no id.
    event: str = ""
