"""Teams, sheets and starting a match, through the same forms and functions as the pages."""

from copy import copy
from typing import Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import BaseModel, ValidationInfo, model_validator
from typing_extensions import TypedDict

from battles import rosters
from battles.access import may_name_team, visible_roster
from battles.forms import NewTeamForm, PlayerForm, TeamForm
from battles.game import GAME
from battles.models import Player, Team, shelf
from battles.play import SETTINGS, Plan, draw_up, start_battle
from rulebook.battles.setup import Kind
from rulebook.battles.setup import Role as AbilityRole
from rulebook.limits import check_text
from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, fetch, fetch_club, has_role, listed_for, organises, signed_in
from stormcourt.clubs.api import Paged, Strict, refuse_errors
from stormcourt.clubs.models import Club, Role, Visibility
from stormcourt.clubs.sheets import GM_FIELDS, SheetForm, fetch_to_edit, save_sheet
from stormcourt.clubs.tokens import OPTIONAL
from stormcourt.matches.house import read_house
from stormcourt.matches.schemas import MatchOut, match_out

router = Router(tags=["battles"])

ID = r"^[A-Za-z0-9_-]{1,40}$"
Side = Literal[0, 1]


class AbilityIn(Strict):
    name: str
    rating: str | int = Field(description="A total such as 25, or text such as 5w.")
    kind: Kind | None = Field(None, description="By default, the usual one for the name.")
    role: AbilityRole | None = None


class AbilityOut(TypedDict):
    name: str
    rating: int
    kind: Kind
    role: AbilityRole


class TeamIn(Strict):
    name: str = ""
    clan: str = ""
    names: list[str] = Field([], max_length=rosters.MAX_ROSTER, description="The players' names.")
    cult: Literal["", "thunder-brothers", "vingans", "odaylans", "vogarthi", "ernaldans"] = Field(
        "", description="Generates sheets of this kind."
    )
    owner: str | None = Field(None, pattern=ID)
    visibility: Visibility = Visibility.PRIVATE


class BattlesSheetIn(Strict):
    name: str = ""
    clan: str = ""
    owner: str | None = Field(None, pattern=ID)
    visibility: Visibility = Visibility.PRIVATE
    notes: str = ""
    gm_notes: str = ""


class PlayerIn(BattlesSheetIn):
    team: str | None = Field(None, pattern=ID)
    number: int | None = None
    deity: str = ""
    hero_points: int = 0
    abilities: list[AbilityIn] = []


class BattlesEdit(Strict):
    """Only the fields that are given change."""

    version: int = Field(ge=0, le=2**31 - 2, description="The version that you read; a stale one is a 409.")
    archived: bool = False


class TeamEdit(BattlesSheetIn, BattlesEdit):
    pass


class PlayerEdit(PlayerIn, BattlesEdit):
    pass


class BattlesSheetOut(BaseModel):
    id: str
    name: str
    clan: str
    owner: str | None
    visibility: Visibility
    notes: str
    gm_notes: str | None = Field(description="Null for all but organisers.")
    archived: bool
    version: int
    url: str

    @model_validator(mode="before")
    @classmethod
    def _from_sheet(cls, sheet: Any, info: ValidationInfo) -> Any:
        assert info.context
        return vars(sheet) | cls.seen_by(info.context["request"].user, sheet)

    @classmethod
    def seen_by(cls, user: Visitor, sheet: Any) -> dict[str, Any]:
        """The fields that are not simply the sheet's own."""
        return {
            "owner": sheet.owner_id if has_role(user, sheet.club) else None,
            "gm_notes": sheet.gm_notes if organises(user, sheet.club) else None,
            "url": sheet.get_absolute_url(),
        }


class PlayerOut(BattlesSheetOut):
    team: str | None
    number: int | None
    deity: str
    hero_points: int
    abilities: list[AbilityOut]

    @classmethod
    def seen_by(cls, user: Visitor, sheet: Any) -> dict[str, Any]:
        return super().seen_by(user, sheet) | {"team": sheet.team_id if may_name_team(user, sheet) else None}


class TeamOut(BattlesSheetOut):
    players: list[PlayerOut]

    @classmethod
    def seen_by(cls, user: Visitor, sheet: Any) -> dict[str, Any]:
        return super().seen_by(user, sheet) | {"players": visible_roster(user, sheet)}


class BattleIn(Strict):
    home: str = Field(pattern=ID)
    away: str = Field(pattern=ID)
    home_players: list[str] | None = Field(None, description="By default, the first seven on the roster.")
    away_players: list[str] | None = None
    preset: str | None = Field(None, pattern=ID)
    house: dict[str, Any] = Field(
        {}, description="House rules, over those of the preset.", examples=[{"mode": "short"}]
    )
    first: Side | None = Field(None, description="0 is the home team. By default the plate is tossed.")
    chooser: Side | None = None
    auto_side: Side | None = None
    table_dice: bool = False
    must_have_winner: bool = False
    title: str = ""
    visibility: Visibility = Visibility.UNLISTED
    confirmed: bool = Field(False, description="Lets in sheets that are less visible than the match.")


def _saved(request: HttpRequest, kind: type[SheetForm], sheet: Team | Player, body: Schema) -> Any:
    given = body.dict(exclude_unset=True)
    if not organises(request.user, sheet.club) and any(given.get(name) for name in GM_FIELDS):
        raise Refused("Only an organiser can set a sheet's owner or its GM notes.")
    version, archived = given.pop("version", None), given.pop("archived", sheet.archived)
    refuse_errors(kind(model_to_dict(sheet) | given, instance=sheet, user=request.user))
    save_sheet(sheet, version)
    if archived != sheet.archived:
        rosters.set_archived(sheet, archived)
    return sheet


@router.get("/clubs/{slug:club_id}/teams", response=list[BattlesSheetOut], auth=OPTIONAL)
@paginate(Paged)
def list_teams(request: HttpRequest, club_id: str, archived: bool = False) -> QuerySet[Team]:
    teams = fetch_club(request.user, club_id).teams.filter(shelf(archived))
    return listed_for(request.user, teams).order_by("name", "id")


@router.post("/clubs/{slug:club_id}/teams", response={201: TeamOut})
def create_team(request: HttpRequest, club_id: str, body: TeamIn) -> Any:
    team = Team(club=fetch_club(request.user, club_id, Role.MEMBER))
    form = NewTeamForm(body.dict(), instance=team, user=request.user)
    refuse_errors(form)
    return Status(201, form.found())


@router.get("/teams/{slug:team_id}", response=TeamOut, auth=OPTIONAL)
def get_team(request: HttpRequest, team_id: str) -> Team:
    return fetch(request.user, Team, team_id)


@router.patch("/teams/{slug:team_id}", response=TeamOut)
def edit_team(request: HttpRequest, team_id: str, body: TeamEdit) -> Team:
    team = fetch_to_edit(request.user, Team, team_id)
    with transaction.atomic():
        was = copy(team)
        rosters.follow_team(_saved(request, TeamForm, team, body), was, request.user)
    return team


@router.post("/teams/{slug:team_id}/clone", response={201: TeamOut})
def clone_team(request: HttpRequest, team_id: str) -> Any:
    return Status(201, rosters.clone_team(fetch(request.user, Team, team_id, Role.MEMBER), request.user))


@router.get("/clubs/{slug:club_id}/players", response=list[PlayerOut], auth=OPTIONAL)
@paginate(Paged)
def list_players(request: HttpRequest, club_id: str, archived: bool = False) -> QuerySet[Player]:
    club = fetch_club(request.user, club_id)
    players = listed_for(request.user, club.players.filter(shelf(archived))).order_by("name", "id")
    return players if has_role(request.user, club) else players.select_related("team")


@router.post("/clubs/{slug:club_id}/players", response={201: PlayerOut})
def create_player(request: HttpRequest, club_id: str, body: PlayerIn) -> Any:
    return Status(
        201, _saved(request, PlayerForm, Player(club=fetch_club(request.user, club_id, Role.MEMBER)), body)
    )


@router.get("/players/{slug:player_id}", response=PlayerOut, auth=OPTIONAL)
def get_player(request: HttpRequest, player_id: str) -> Player:
    return fetch(request.user, Player.objects.select_related("team"), player_id)


@router.patch("/players/{slug:player_id}", response=PlayerOut)
def edit_player(request: HttpRequest, player_id: str, body: PlayerEdit) -> Any:
    player = fetch_to_edit(request.user, Player, player_id)
    with transaction.atomic():
        old_team = player.team_id
        rosters.note_transfer(_saved(request, PlayerForm, player, body), old_team, request.user)
    return player


@router.post("/players/{slug:player_id}/clone", response={201: PlayerOut})
def clone_player(request: HttpRequest, player_id: str) -> Any:
    return Status(
        201, rosters.clone_player(fetch(request.user, Player, player_id, Role.MEMBER), request.user)
    )


def plan_of(club: Club, body: BattleIn) -> Plan:
    teams = Team.objects.filter(club=club).in_bulk([body.home, body.away])
    if body.home not in teams or body.away not in teams:
        raise Refused("Both teams must be teams of this club.")
    preset = club.presets.filter(game=GAME.key, id=body.preset).first() if body.preset else None
    if body.preset and preset is None:
        raise Refused("The club has no such house rules for Brothers Battles.")
    house = read_house(GAME, (preset.values if preset else {}) | body.house)
    sides, players = (teams[body.home], teams[body.away]), (body.home_players, body.away_players)
    return draw_up(sides, house, players, body.first, body.chooser, body.must_have_winner)


@router.post("/clubs/{slug:club_id}/battles", response={201: MatchOut})
def start_match(request: HttpRequest, club_id: str, body: BattleIn) -> Any:
    """Starts a Brothers Battles match."""
    plan = plan_of(fetch_club(request.user, club_id, Role.ORGANISER), body)
    check_text(body.title, "The title", 120, needed=False)
    match = start_battle(plan, signed_in(request.user), **body.dict(include=set(SETTINGS)))
    return Status(201, match_out(match))
