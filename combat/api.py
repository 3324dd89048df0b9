"""Warriors, steeds and the starting of fights, in the API. Moves go through the routes for matches."""

from typing import Annotated, Any

from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field, create_model

from combat import aftermath, exchange, fights
from combat.castes import castes_of
from combat.fights import fetch_fight
from combat.models import Body, Warrior
from combat.muster import Entry
from combat.scenes import scene_named, scenes_of
from combat.schemas import BodyData, Data, Text, data_of
from combat.sheets import STEEDS, WARRIORS, Kind, search
from combat.trials import start_trial
from rulebook.gorean.house import FightRules
from rulebook.gorean.setup import Place, Terms
from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, fetch, fetch_club, has_role, organises
from stormcourt.clubs.api import refuse_errors
from stormcourt.clubs.models import Club, Role, Visibility
from stormcourt.clubs.sheets import GM_FIELDS, fetch_to_edit, save_sheet
from stormcourt.clubs.tokens import OPTIONAL
from stormcourt.matches.api import Count, Limit
from stormcourt.matches.schemas import MatchOut, match_out

router = Router(tags=["combat"])
Name = Annotated[Text, Field(max_length=80)]
Confirmed = Annotated[
    bool, Field(description="Sheets that are more private than the fight may be shown in it.")
]


class StartIn(Data):
    house: FightRules = FightRules()
    visibility: Visibility = Visibility.UNLISTED
    table_dice: bool = False
    confirmed: Confirmed = False


class FightIn(StartIn):
    fighters: list[Entry]
    scene: Name = "duel"
    terms: Terms = "wounds"
    title: Annotated[Text, Field(max_length=120)] = ""
    host_city: Name = ""
    side_names: tuple[Name, Name] = ("", "")

    def plan(self, club: Club) -> fights.Plan:
        details = {name: getattr(self, name) for name in ("house", "terms", "host_city", "side_names")}
        return fights.draw_up(club, scene_named(club, self.scene), self.fighters, **details)


class TrialIn(StartIn):
    tarn: Name | None = Field(
        None, description="A war tarn with no rider; otherwise the club gains a wild one."
    )


class ArrivalsIn(Data):
    expected_seq: int
    fighters: list[Entry]
    confirmed: Confirmed = False


class SceneOut(BaseModel):
    id: str
    name: str
    places: tuple[Place, ...]
    starts: tuple[str, str]


class HarmOut(BaseModel):
    sheet: str
    name: str
    wounds: int
    killed: bool


class AftermathOut(BaseModel):
    written: bool
    seen: str = Field(description="Send this back to write exactly what is listed.")
    items: list[HarmOut]


class AftermathIn(Data):
    seen: str
    spared: list[str] = []


class ImportOut(BaseModel):
    warriors: int
    steeds: int
    already_here: int
    unknown_owners: list[str]


def _shown(kind: Kind, sheet: Body, user: Visitor) -> dict[str, Any]:
    values = data_of(sheet, kind.data, organises(user, sheet.club), has_role(user, sheet.club))
    return {**values, "version": sheet.version}


def _save(kind: Kind, sheet: Body, user: Visitor, body: BodyData) -> dict[str, Any]:
    """Through the page's own form. What the body leaves out stays as it is."""
    given = body.model_dump(mode="json", exclude_unset=True)
    if not organises(user, sheet.club) and given.keys() & {*GM_FIELDS}:
        raise PermissionDenied("Only an organiser can set the owner or the GM's notes.")
    if given.get("owner"):
        given["owner"] = (
            sheet.club.memberships.filter(user__username=given["owner"])
            .values_list("user_id", flat=True)
            .first()
        )
        if given["owner"] is None:
            raise Refused("owner: must be the username of a member of the club.")
    sheet.archived = given.get("archived", sheet.archived)
    form = kind.form({**model_to_dict(sheet), **given}, instance=sheet, user=user)
    refuse_errors(form)
    save_sheet(sheet, given.get("version"))
    if "owner" in form.changed_data:
        fights.hand_over(sheet, user)
    return _shown(kind, sheet, user)


def _add_sheet_routes(kind: Kind) -> None:
    noun, title = kind.noun, kind.noun.title()
    new: Any = kind.data
    out: Any = create_model(f"{title}Out", __base__=new, id=(str, ...), version=(int, ...))
    edit: Any = create_model(f"{title}Edit", __base__=new, name=(Text, ""), version=(int, ...))
    page: Any = create_model(f"{title}s", items=(list[out], ...), count=(int, ...))
    of_a_club, one = f"/clubs/{{slug:club_id}}/{noun}s", f"/{noun}s/{{slug:sheet_id}}"

    def named(verb: str) -> dict[str, Any]:
        return {
            "operation_id": f"{verb}_{noun}",
            "url_name": f"{verb}_{noun}",
            "summary": f"{verb.title()} {noun}s",
        }

    @router.get(of_a_club, response=page, auth=OPTIONAL, **named("list"))
    def list_sheets(
        request: HttpRequest,
        club_id: str,
        q: str = "",
        archived: bool = False,
        limit: Limit = 100,
        offset: Count = 0,
    ) -> Any:
        club = fetch_club(request.user, club_id)
        sheets = search(kind, club, request.user, q, archived)
        shown = list(sheets[offset : offset + limit])
        for sheet in shown:
            sheet.club = club
        return {"items": [_shown(kind, sheet, request.user) for sheet in shown], "count": sheets.count()}

    @router.post(of_a_club, response={201: out}, **named("create"))
    def create_sheet(request: HttpRequest, club_id: str, body: new) -> Any:
        sheet = kind.model(club=fetch_club(request.user, club_id, Role.MEMBER))
        return Status(201, _save(kind, sheet, request.user, body))

    @router.get(one, response=out, auth=OPTIONAL, **named("get"))
    def get_sheet(request: HttpRequest, sheet_id: str) -> Any:
        return _shown(kind, fetch(request.user, kind.model, sheet_id), request.user)

    @router.patch(one, response=out, **named("edit"))
    def edit_sheet(request: HttpRequest, sheet_id: str, body: edit) -> Any:
        """`version` is the one that you last saw; if the sheet has changed since, the reply is 409."""
        return _save(kind, fetch_to_edit(request.user, kind.model, sheet_id), request.user, body)


_add_sheet_routes(WARRIORS)
_add_sheet_routes(STEEDS)


@router.get("/clubs/{slug:club_id}/castes", response=dict[str, int], auth=OPTIONAL)
def get_castes(request: HttpRequest, club_id: str) -> Any:
    return castes_of(fetch_club(request.user, club_id))


@router.get("/clubs/{slug:club_id}/scenes", response=list[SceneOut])
def list_scenes(request: HttpRequest, club_id: str) -> Any:
    scenes = scenes_of(fetch_club(request.user, club_id, Role.ORGANISER))
    return [{"id": id, **scene._asdict()} for id, scene in scenes.items()]


@router.get("/clubs/{slug:club_id}/gorean-sheets", response=exchange.SheetFile)
def export_sheets(request: HttpRequest, club_id: str) -> Any:
    return exchange.export_sheets(fetch_club(request.user, club_id), request.user)


@router.post("/clubs/{slug:club_id}/gorean-sheets", response=ImportOut)
def import_sheets(request: HttpRequest, club_id: str, body: exchange.SheetFile) -> Any:
    return exchange.import_sheets(fetch_club(request.user, club_id), request.user, body)._asdict()


@router.post("/clubs/{slug:club_id}/fights", response={201: MatchOut})
def start_fight(request: HttpRequest, club_id: str, body: FightIn) -> Any:
    club = fetch_club(request.user, club_id, Role.ORGANISER)
    settings = body.model_dump(include={"visibility", "table_dice", "confirmed", "title"})
    return Status(201, match_out(fights.start_fight(club, request.user, body.plan(club), **settings)))


@router.post("/warriors/{slug:sheet_id}/trials", response={201: MatchOut})
def start_tarn_trial(request: HttpRequest, sheet_id: str, body: TrialIn) -> Any:
    warrior, given = fetch(request.user, Warrior, sheet_id, Role.ORGANISER), dict(body)
    tarn = warrior.club.steeds.filter(id=given.pop("tarn") or "").first()
    if body.tarn and tarn is None:
        raise Refused("tarn: the club has no such steed.")
    return Status(201, match_out(start_trial(warrior, tarn, request.user, **given)))


@router.post("/matches/{slug:match_id}/arrivals", response=MatchOut)
def bring_in(request: HttpRequest, match_id: str, body: ArrivalsIn) -> Any:
    match = fetch_fight(request.user, match_id)
    return match_out(
        match, fights.bring_in(match, request.user, body.expected_seq, body.fighters, body.confirmed)
    )


@router.get("/matches/{slug:match_id}/aftermath", response=AftermathOut)
def get_aftermath(request: HttpRequest, match_id: str) -> Any:
    changes, written, seen = aftermath.report(fetch_fight(request.user, match_id))
    items = [{"sheet": sheet.id, "name": sheet.name, **harm._asdict()} for sheet, harm in changes]
    return {"written": written, "seen": seen, "items": items}


@router.post("/matches/{slug:match_id}/aftermath", response=AftermathOut)
def write_aftermath(request: HttpRequest, match_id: str, body: AftermathIn) -> Any:
    aftermath.write_back(fetch_fight(request.user, match_id), request.user, body.seen, body.spared)
    return get_aftermath(request, match_id)
