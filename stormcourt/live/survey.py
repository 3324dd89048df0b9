"""The hub's look at the database. This is the part that runs in a thread."""

import logging
from collections.abc import Hashable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import get_user
from django.db import Error, close_old_connections
from django.http import HttpRequest

from stormcourt.clubs.tokens import bearer_of
from stormcourt.live.feed import Drawing, Feed

logger = logging.getLogger(__name__)


class Credentials(NamedTuple):
    session: str | None = None
    token: str | None = None


class Question(NamedTuple):
    key: str
    version: Hashable
    drawing: Drawing | None
    #: Of everyone who is watching or waiting to. Checked only if the drawing is not open to all.
    audience: Sequence[Credentials]
    #: Check them even if nothing has changed.
    recheck: bool


class News(NamedTuple):
    version: Hashable
    #: None if the thing no longer exists.
    drawing: Drawing | None
    #: None where everyone is.
    admitted: frozenset[Credentials] | None
    #: It exists, but could not be drawn.
    faulty: bool = False


def survey(questions: Mapping[Feed, Sequence[Question]]) -> dict[tuple[Feed, str], News]:
    """News of each key that has changed, or whose audience was to be checked."""
    try:
        return {(feed, key): news for feed, asked in questions.items() for key, news in _news(feed, asked)}
    except Error:
        close_old_connections()
        raise


def _news(feed: Feed, questions: Sequence[Question]) -> Iterator[tuple[str, News]]:
    versions = feed.versions([question.key for question in questions])
    for key, known, drawing, audience, recheck in questions:
        version = versions.get(key)
        if drawing is not None and version == known and not recheck:
            continue
        try:
            if drawing is None or version != known:
                drawing = feed.draw(key) if key in versions else None
        except Error:
            raise
        except Exception:
            logger.exception("Could not draw %s", key)
            yield key, News(version, None, None, faulty=True)
            continue
        admitted = None
        if drawing is not None and drawing.admits is not None:
            admitted = frozenset(each for each in audience if drawing.admits(_request_of(each)))
        yield key, News(version, drawing, admitted)


def _request_of(credentials: Credentials) -> HttpRequest:
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(credentials.session)
    request.user = (bearer_of(credentials.token) if credentials.token else None) or get_user(request)
    return request
