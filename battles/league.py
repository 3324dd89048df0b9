"""Brothers Battles, as leagues see it."""

from battles.models import ROSTER_ORDER, Player, Team
from battles.play import draw_up, start_battle, starters
from battles.rosters import add_players, check_room
from battles.season import Season
from rulebook.battles.setup import TEAM_SIZE
from stormcourt.clubs.sheets import save_sheet
from stormcourt.leagues.sport import Meet, Rate, Sport, Squads
from stormcourt.matches.models import Match


def _start(meet: Meet) -> Match:
    battle = draw_up((meet.home, meet.away), meet.house, must_have_winner=meet.knockout)
    return start_battle(battle, meet.by, visibility=meet.visibility, confirmed=True)


def _move(player: Player, team: Team) -> None:
    check_room(team)
    player.team, player.number = team, None
    save_sheet(player)


SPORT = Sport(
    key="battles",
    competition="season",
    entrant="team",
    person="player",
    usual_format="league",
    entrant_model=Team,
    house_model=Season,
    sheets_in=lambda meet: [meet.home, meet.away, *starters(meet.home), *starters(meet.away)],
    start=_start,
    headline=("strikes", "captures", "raids", "success_rate", "sheep_stolen", "rescues"),
    personal_fields=("clan", "deity"),
    rates={"success_rate": Rate("Success rate", "successful_raids", "raids")},
    squads=Squads(
        model=Player,
        size=TEAM_SIZE,
        players=lambda teams: Player.objects.filter(team_id__in=teams).order_by(*ROSTER_ORDER),
        team_of=lambda player: player.team_id or "",
        sign=add_players,
        move=_move,
    ),
)
