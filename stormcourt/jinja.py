"""The site's template environment: the plain one, and what templates may ask about clubs and games."""

from collections.abc import Iterator
from typing import Any

from django.urls import get_resolver
from jinja2 import Environment

from stormcourt.clubs.access import Visitor, has_role, may_link, organises
from stormcourt.clubs.models import Club, Role
from stormcourt.clubs.sheets import may_edit
from stormcourt.games import GAMES, present
from stormcourt.matches.game import games
from stormcourt.pages import jinja


def club_tabs(user: Visitor, club: Club) -> Iterator[tuple[str, str]]:
    yield "Matches", "matches:list"
    if "leagues" in get_resolver().namespace_dict:
        yield "Leagues", "leagues:list"
    for game in GAMES.values():
        yield from game.tabs
    if "forecasts" in get_resolver().namespace_dict:
        yield "Odds", "forecasts:club"
    if has_role(user, club):
        yield from (("House rules", "matches:presets"), ("Members", "clubs:members"))
    if has_role(user, club, Role.OWNER):
        yield "Settings", "clubs:settings"


def environment(**options: Any) -> Environment:
    env = jinja.environment(**options)
    env.globals.update(
        Role=Role,
        forecasts_present=bool(present("stormcourt.forecasts.urls:")),
        club_tabs=club_tabs,
        games=games,
        has_role=has_role,
        may_edit=may_edit,
        may_link=may_link,
        organises=organises,
    )
    for more in present(
        *(f"stormcourt.{app}.jinja:GLOBALS" for app in ("leagues", "forecasts", "broadcast"))
    ):
        env.globals.update(more)
    return env
