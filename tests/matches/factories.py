"""Real matches of Brothers Battles, for tests of what both games share."""

from dataclasses import replace

from rulebook.battles.commands import LineUp
from rulebook.battles.house import House
from rulebook.battles.samples import setups
from stormcourt.matches import play
from stormcourt.matches.actors import AUTOPLAY
from stormcourt.matches.game import games
from stormcourt.matches.timeline import position_of

NAMES = {
    "A": "Red Cow",
    "B": "Grey Dog",
    **{f"A{n}": name for n, name in enumerate(["Asta", "Arn", "Aud", "Alf", "Ane", "Ask", "Atli"], 1)},
    **{f"B{n}": name for n, name in enumerate(["Bera", "Bjorn", "Bodil", "Bram", "Brit", "Bui", "Byr"], 1)},
}


def dice_match(club, names=NAMES, mode="short", seasons=200, **settings):
    """A Points game, which lasts as long as a test needs whatever the dice do."""
    setup = replace(setups("short", "points")[0], house=House(mode, "points", seasons=seasons))
    return play.start_match(
        games()["battles"], club, AUTOPLAY, setup, sides=("A", "B"), names=names, **settings
    )


def court_match(club, **settings):
    """With both line-ups named, so that A1 may raid B1 to B4."""
    match = dice_match(club, mode="court", **settings)
    play.play(match, AUTOPLAY, match.seq, LineUp("B", fyrd=("B1", "B2", "B3", "B4")))
    play.play(match, AUTOPLAY, match.seq, LineUp("A", heroes=("A1", "A2", "A3")))
    return match


def advance(match, moves=1):
    for _ in range(moves):
        play.autoplay(match, AUTOPLAY, match.seq)
    return match


def state_of(match):
    match.refresh_from_db()
    return position_of(match).state
