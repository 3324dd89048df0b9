"""Matches for the benchmarks to play. Import it once `scratch_site` has started Django."""

from dataclasses import replace

from rulebook.battles.house import House, Mode
from rulebook.battles.samples import generate, setups
from stormcourt.clubs.keys import new_id
from stormcourt.clubs.members import found_club
from stormcourt.clubs.models import Club, User
from stormcourt.matches import play
from stormcourt.matches.actors import AUTOPLAY
from stormcourt.matches.game import games
from stormcourt.matches.models import Match


def club_and_owner() -> tuple[Club, User]:
    owner = User.objects.create_user("referee")
    return found_club(Club(name="Benchmark club", visibility="public"), owner), owner


def endless_match(club: Club, mode: Mode = "short", rows: int = 1) -> Match:
    """Two hundred seasons of a Points game, with ids and names as long as real ones."""
    setup = setups("short", "points")[0]
    teams = [
        replace(team, id=new_id(), players=tuple(replace(player, id=new_id()) for player in team.players))
        for team in setup.teams
    ]
    names = {teams[0].id: "Red Cow Thunderers", teams[1].id: "Grey Dog Raiders"}
    for team in teams:
        names |= zip(
            [p.id for p in team.players], [r.name for r in generate("odaylans", team.id)], strict=True
        )
    setup = replace(
        setup, teams=(teams[0], teams[1]), house=House(mode, "points", seasons=200), first=teams[0].id
    )
    sides = teams[0].id, teams[1].id
    match = play.start_match(
        games()["battles"], club, AUTOPLAY, setup, sides=sides, names=names, visibility="public"
    )
    while match.seq < rows:
        play.autoplay(match, AUTOPLAY, match.seq)
    return match
