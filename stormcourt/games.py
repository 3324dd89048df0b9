"""The one table that names both games, and what else the server is given to run."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from stormcourt.live.feed import Feed
from stormcourt.matches import feeds
from stormcourt.matches.game import AnyGame
from stormcourt.matches.self_play import play_due_moves


def present(*paths: str) -> list[Any]:
    """Each `module:name` that exists."""
    found = []
    for module, name in (path.split(":") for path in paths):
        try:
            spec = find_spec(module)
        except ModuleNotFoundError:
            spec = None
        if spec:
            found.append(getattr(import_module(module), name) if name else import_module(module))
    return found


GAMES: dict[str, AnyGame] = {game.key: game for game in present("battles.game:GAME", "combat.game:GAME")}
SPORTS = {sport.key: sport for sport in present("battles.league:SPORT", "combat.league:SPORT")}

#: What can be watched at /live/KIND/KEY.
FEEDS: dict[str, Feed] = {"match": feeds.MATCH, "home": feeds.HOME}
for more in present("stormcourt.leagues.feeds:FEEDS", "stormcourt.forecasts.feeds:FEEDS"):
    FEEDS.update(more)

#: Each worker does these twice a second.
CHORES: dict[str, Callable[[], None]] = {"play the matches that play themselves": play_due_moves}
for more in present("stormcourt.forecasts.chores:CHORES"):
    CHORES.update(more)
