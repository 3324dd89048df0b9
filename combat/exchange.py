"""Export and import of warriors and steeds, with their castes, trials and the club's scenes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from django.core.exceptions import ValidationError as InvalidSheet
from django.db import transaction
from django.db.models import Q, QuerySet
from pydantic import AfterValidator, AwareDatetime, Field, ValidationError

from combat.castes import MOST_CASTES, castes_of, save_castes
from combat.models import Body, SavedScene, Steed, Trial, Warrior
from combat.scenes import MOST_SCENES, PLACES, check_scene
from combat.schemas import BodyData, SteedData, SteedOut, WarriorData, WarriorOut
from combat.trials import as_history
from rulebook.gorean.checks import LEAST_SIDES, MOST_SIDES
from rulebook.gorean.setup import Place
from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, require
from stormcourt.clubs.models import Club, Role
from stormcourt.clubs.schemas import Strict, Text

FORMAT = "stormcourt-gorean-sheets"
MOST_BYTES, MOST_SHEETS = 10 * 2**20, 10_000
B = TypeVar("B", bound=Body)


class FiledWarrior(WarriorData):
    id: Text = ""


class FiledSteed(SteedData):
    id: Text = ""


def _recent(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 9000:
        raise ValueError("the year must be from 1970 to 9000")
    return moment


class FiledTrial(Strict):
    warrior: Text
    tarn: Text
    attempt: Literal[1, 2]
    outcome: Literal["accepted", "rejected", "called_off"]
    at: Annotated[AwareDatetime, AfterValidator(_recent)]


class FiledScene(Strict):
    name: Annotated[Text, Field(min_length=1, max_length=60)]
    places: tuple[Place, ...]
    starts: tuple[str, str]


class SheetFile(Strict):
    """Ids only link the parts of one file; every imported sheet gets a new one."""

    format: Literal["stormcourt-gorean-sheets"]
    version: Literal[1] = 1
    castes: Annotated[
        dict[
            Annotated[Text, Field(min_length=1, max_length=40)],
            Annotated[int, Field(ge=LEAST_SIDES, le=MOST_SIDES)],
        ],
        Field(max_length=MOST_CASTES),
    ] = {}
    warriors: Annotated[list[FiledWarrior], Field(max_length=MOST_SHEETS)] = []
    steeds: Annotated[list[FiledSteed], Field(max_length=MOST_SHEETS)] = []
    trials: Annotated[list[FiledTrial], Field(max_length=MOST_SHEETS)] = []
    scenes: Annotated[list[FiledScene], Field(max_length=MOST_SCENES)] = []


class Imported(NamedTuple):
    warriors: int
    steeds: int
    already_here: int
    #: Owners who are not members of this club. Their sheets are the GM's.
    unknown_owners: list[str]


def export_sheets(club: Club, user: Visitor, only: Body | None = None) -> dict[str, Any]:
    """Everything, or one sheet: a warrior goes with his steeds and the tarns of his trials."""
    require(user, club, Role.MEMBER)
    warriors, steeds = club.warriors.all(), club.steeds.all()
    if only is not None:
        warriors = warriors.filter(id=only.id)
        steeds = steeds.filter(Q(id=only.id) | Q(rider=only.id) | Q(trials__warrior=only.id)).distinct()
    men = _filed(WarriorOut.seen_by(user, club, list(warriors.order_by("name", "id"))), FiledWarrior)
    beasts = _filed(SteedOut.seen_by(user, club, list(steeds.order_by("name", "id"))), FiledSteed)
    ids = {each["id"] for each in men}
    trials = Trial.objects.filter(warrior__in=warriors).order_by("at")
    return {
        "format": FORMAT,
        "version": 1,
        "castes": castes_of(club),
        "warriors": men,
        "steeds": [each if each["rider"] in ids else {**each, "rider": None} for each in beasts],
        "trials": [
            {**as_history(it), "at": it["at"].isoformat()} for it in trials.values(*FiledTrial.model_fields)
        ],
        "scenes": [] if only else list(club.scenes.order_by("name").values(*FiledScene.model_fields)),
    }


def _filed(sheets: list[dict[str, Any]], shape: type[BodyData]) -> list[dict[str, Any]]:
    names = list(shape.model_fields)
    return [{name: sheet[name] for name in names} for sheet in sheets]


def read_file(content: bytes) -> SheetFile:
    if len(content) > MOST_BYTES:
        raise Refused(f"The file is larger than {MOST_BYTES // 2**20} MB.")
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refused(f"That is not a JSON file: {error}.") from None
    if not isinstance(parsed, dict) or parsed.get("format") != FORMAT:
        raise Refused("That is JSON, but not an export of warriors and steeds.")
    try:
        return SheetFile.model_validate(parsed)
    except ValidationError as error:
        faults = [f"{_where(fault['loc'])}: {fault['msg']}." for fault in error.errors()[:5]]
        raise Refused(" ".join(faults)) from None


def _where(path: Sequence[int | str]) -> str:
    steps = [f"number {part + 1}," if isinstance(part, int) else part[:40] for part in path]
    return " ".join(steps).rstrip(",")


@transaction.atomic
def import_sheets(club: Club, user: Visitor, file: SheetFile) -> Imported:
    """All or nothing. No sheet is overwritten, and one that the club already has is not added again."""
    require(user, club, Role.ORGANISER)
    ids = [it.id for it in file.warriors if it.id] + [it.id for it in file.steeds if it.id]
    if len(set(ids)) < len(ids):
        raise Refused("Two sheets in the file have the same id.")
    members = dict(club.memberships.values_list("user__username", "user_id"))
    castes = _merge_castes(club, file.castes)
    men = [_sheet(Warrior, club, each, members) for each in file.warriors]
    for man in men:
        if man.dice is None and file.castes.get(man.caste) not in (None, castes.get(man.caste)):
            man.dice = file.castes[man.caste]
    warrior_ids, new_men = _add(club.warriors.all(), men, file.warriors)
    beasts = [_sheet(Steed, club, each, members) for each in file.steeds]
    for beast, filed in zip(beasts, file.steeds, strict=True):
        beast.rider_id = (
            _linked(warrior_ids, filed.rider, f"The rider of {filed.name}") if filed.rider else None
        )
    steed_ids, new_beasts = _add(club.steeds.all(), beasts, file.steeds)
    _add_trials(club, file.trials, warrior_ids, steed_ids)
    _add_scenes(club, file.scenes)
    owners = {each.owner for each in (*file.warriors, *file.steeds) if each.owner}
    return Imported(
        new_men, new_beasts, len(men) + len(beasts) - new_men - new_beasts, sorted(owners - {*members})
    )


def _merge_castes(club: Club, filed: dict[str, int]) -> dict[str, int]:
    """A club with no warriors and no table of its own takes the file's. Any other keeps its own dice."""
    untouched = not club.castes.exists() and not club.warriors.exists()
    castes = filed if untouched and filed else filed | castes_of(club)
    if len(castes) > MOST_CASTES:
        raise Refused(f"A club has at most {MOST_CASTES} castes.")
    if castes != castes_of(club):
        save_castes(club, castes)
    return castes


def _sheet(model: type[B], club: Club, filed: BodyData, members: dict[str, str]) -> B:
    values = filed.model_dump(mode="json", exclude={"id", "owner", "rider"})
    sheet = model(club=club, owner_id=members.get(filed.owner or ""), **values)
    try:
        sheet.full_clean(
            exclude=["club", "owner", "rider"], validate_unique=False, validate_constraints=False
        )
    except InvalidSheet as error:
        faults = " ".join(f"{name}: {' '.join(said)}" for name, said in error.message_dict.items())
        raise Refused(f"{model.__name__} “{filed.name[:80]}”, {faults}") from None
    return sheet


def _add(
    existing: QuerySet[B], sheets: list[B], filed: Sequence[FiledWarrior | FiledSteed]
) -> tuple[dict[str, str], int]:
    """The club's id for each id in the file, and how many sheets were new."""
    fields = [it.attname for it in existing.model._meta.concrete_fields if it.name not in ("id", "version")]
    twins = defaultdict(list)
    for id, *values in existing.order_by("-id").values_list("id", *fields):
        twins[repr(values)].append(id)
    ids, new = {}, []
    for sheet, each in zip(sheets, filed, strict=True):
        same = twins[repr([getattr(sheet, name) for name in fields])]
        ids[each.id] = same.pop() if same else sheet.id
        if ids[each.id] == sheet.id:
            new.append(sheet)
    existing.bulk_create(new)
    return ids, len(new)


def _linked(ids: dict[str, str], id: str, what: str) -> str:
    if id not in ids:
        raise Refused(f"{what} is not in the file.")
    return ids[id]


def _add_trials(
    club: Club, trials: list[FiledTrial], warriors: dict[str, str], steeds: dict[str, str]
) -> None:
    known = set(Trial.objects.filter(warrior__club=club).values_list("warrior_id", "at"))
    Trial.objects.bulk_create(
        Trial(
            warrior_id=warrior,
            tarn_id=_linked(steeds, each.tarn, "The tarn of a trial"),
            **each.model_dump(exclude={"warrior", "tarn"}),
        )
        for each in trials
        if (warrior := _linked(warriors, each.warrior, "The warrior of a trial"), each.at) not in known
    )


def _add_scenes(club: Club, scenes: list[FiledScene]) -> None:
    known = list(club.scenes.values_list("name", "places", "starts"))
    for scene in scenes:
        check_scene(scene.places, scene.starts)
        values = scene.name, PLACES.dump_python(scene.places, mode="json"), list(scene.starts)
        if values not in known:
            known.append(values)
            SavedScene.objects.create(club=club, name=values[0], places=values[1], starts=values[2])
    if len(known) > MOST_SCENES:
        raise Refused(f"A club keeps at most {MOST_SCENES} scenes.")
