"""What the live stream carries for a match and for the home page."""

from collections.abc import Collection, Hashable, Mapping

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from markupsafe import Markup

from stormcourt.clubs.access import Visitor, is_open
from stormcourt.clubs.models import User
from stormcourt.live.feed import Drawing, Feed
from stormcourt.matches.actors import actor_at, find_match, passes_in
from stormcourt.matches.board import draw_board
from stormcourt.matches.lists import live_now
from stormcourt.matches.models import Match
from stormcourt.matches.timeline import position_of
from stormcourt.pages.jinja import render_part

EVERYONE = "everyone"


def _match_versions(ids: Collection[str]) -> Mapping[str, Hashable]:
    rows = Match.objects.filter(id__in=ids).values_list(
        "id", "seq", "revision", "visibility", "club__visibility"
    )
    return {row[0]: row[1:] for row in rows}


def _draw_match(match_id: str) -> Drawing:
    match = find_match(match_id)
    assert match, "matches are never deleted"

    def admits(request: HttpRequest) -> bool:
        return actor_at(match, request.user, passes_in(request, match_id)) is not None

    return Drawing(match.seq, draw_board(match, position_of(match)), None if is_open(match) else admits)


def draw_live_list(user: Visitor) -> Markup:
    return render_part("matches/live_list.html", matches=live_now(user), user=user)


def _viewer(key: str) -> Visitor | None:
    return AnonymousUser() if key == EVERYONE else User.objects.filter(id=key).first()


def _home_versions(keys: Collection[str]) -> Mapping[str, Hashable]:
    viewers = {key: _viewer(key) for key in keys}
    columns = ("id", "seq", "revision", "club__visibility", "club__name")
    return {key: tuple(live_now(user).values_list(*columns)) for key, user in viewers.items() if user}


def _draw_home(key: str) -> Drawing:
    admits = None if key == EVERYONE else lambda request: request.user.pk == key
    return Drawing(0, draw_live_list(_viewer(key) or AnonymousUser()), admits)


FEEDS = {
    "match": Feed(_match_versions, _draw_match),
    # Strangers share one list. A signed-in person has their own, keyed by their id.
    "home": Feed(_home_versions, _draw_home, every=1.0),
}
