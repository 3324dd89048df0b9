"""From sheets to a match: starting one, who holds its seats, and late arrivals."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from battles.models import Player, Team, stored
from battles.offers import size_field
from rulebook.battles import setup
from rulebook.battles.house import House
from rulebook.battles.state import State
from rulebook.game import Who
from rulebook.words import Refused, with_names
from stormcourt.clubs.access import require
from stormcourt.clubs.models import Role, User, Visibility
from stormcourt.clubs.sheets import refuse_exposure
from stormcourt.matches.actors import actor_in
from stormcourt.matches.game import Prepared, games
from stormcourt.matches.models import Match
from stormcourt.matches.play import start_match


def starters(team: Team, chosen: Collection[str] | None = None) -> list[Player]:
    """The chosen players, or else the first seven on the roster."""
    roster = list(team.roster())
    if chosen is None:
        return roster[: setup.TEAM_SIZE]
    if not set(chosen) <= {each.id for each in roster}:
        raise Refused(f"A chosen player is not on the roster of {team}.")
    return [each for each in roster if each.id in chosen]


class Plan(NamedTuple):
    """A match that has been drawn up but not started."""

    setup: setup.Setup
    sheets: list[Team | Player]

    @property
    def sides(self) -> tuple[str, str]:
        return self.setup.teams[0].id, self.setup.teams[1].id

    @property
    def names(self) -> dict[str, str]:
        """Namesakes are told apart: by their teams, and within a team by a number."""
        names = {each.id: each.name for each in self.sheets}
        rosters = [{names[each.id] for each in team.players} for team in self.setup.teams]
        for team in self.setup.teams:
            seen: Counter[str] = Counter()
            for player in team.players:
                name = names[player.id]
                seen[name] += 1
                if seen[name] > 1:
                    names[player.id] += f" {seen[name]}"
                if all(name in roster for roster in rosters):
                    names[player.id] += f" of {names[team.id]}"
        return names


def draw_up(
    teams: tuple[Team, Team],
    house: House,
    players: tuple[Collection[str] | None, Collection[str] | None] = (None, None),
    first: int | None = None,
    chooser: int | None = None,
    must_have_winner: bool = False,
) -> Plan:
    """`first` and `chooser` are 0 or 1; with no `first` the plate is tossed."""
    if teams[0].club_id != teams[1].club_id:
        raise Refused("Both teams must be in one club.")
    for team in teams:
        if team.archived:
            raise Refused(f"{team} is archived. Restore the team first.")
    lines = [starters(team, chosen) for team, chosen in zip(teams, players, strict=True)]
    home, away = (
        setup.Team(team.id, tuple(each.for_match(house.mode != "court") for each in line))
        for team, line in zip(teams, lines, strict=True)
    )
    first_id, chooser_id = (None if side is None else teams[side].id for side in (first, chooser))
    plan = Plan(
        setup.Setup((home, away), house, first_id, chooser_id, must_have_winner),
        [*teams, *lines[0], *lines[1]],
    )
    try:
        setup.check_setup(plan.setup)
    except Refused as refusal:
        raise Refused(with_names(str(refusal), plan.names)) from None
    return plan


def start_battle(
    plan: Plan, user: User, *, visibility: str = Visibility.UNLISTED, confirmed: bool = False, **settings: Any
) -> Match:
    """`confirmed` lets in sheets that are less visible than the match. `settings` go to `start_match`."""
    club, with_dice = plan.sheets[0].club, plan.setup.house.mode != "court"
    require(user, club, Role.ORGANISER)
    if not with_dice and (settings.get("auto_side") is not None or settings.get("table_dice")):
        raise Refused("Dice and a computer player need the Short or the Long Game, not a Court match.")
    if not confirmed:
        refuse_exposure(plan.sheets, visibility, "match", "names and ratings" if with_dice else "names")
    settings |= {"sides": plan.sides, "names": plan.names, "visibility": visibility}
    return start_match(games()["battles"], club, actor_in(club, user), plan.setup, **settings)


def seats(match: Match, state: State, user: User) -> frozenset[str]:
    if user.roles.get(match.club_id, 0) >= Role.ORGANISER:
        return frozenset()
    return frozenset(Team.objects.filter(id__in=match.sides, owner=user).values_list("id", flat=True))


def reserves(match: Match, state: State, teams: Collection[str]) -> list[tuple[str, str, str]]:
    """The id, name and team of each player who could still arrive."""
    players = Player.objects.filter(club_id=match.club_id, team_id__in=teams, archived=False)
    return [each for each in players.values_list("id", "name", "team_id") if each[0] not in state.sheets]


def prepare(
    match: Match, state: State, who: Who, command: dict[str, Any], form: Mapping[str, Any]
) -> Prepared:
    if command.get("type") == "arrive" and who.referee:
        return _arrival(match, state, command)
    size = form.get(size_field(form.get("command", "")))
    return Prepared({**command, "size": size} if size else command)


def _arrival(match: Match, state: State, command: dict[str, Any]) -> Prepared:
    """A late player's values come from the sheet, whatever the command says."""
    known = {each: team for each, _, team in reserves(match, state, match.sides)}
    if not isinstance(command.get("player"), str) or command["player"] not in known:
        raise Refused("A late player must be on the roster of one of the teams, and not in the match yet.")
    sheet = Player.objects.get(id=command["player"])
    player = sheet.for_match(state.house.mode != "court")
    values = {
        "team": sheet.team_id,
        "abilities": list(map(stored, player.abilities)),
        "hero_points": player.hero_points,
    }
    return Prepared({**command, **values}, {sheet.id: sheet.name})
