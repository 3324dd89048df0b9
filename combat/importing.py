"""Adds the Gorean sheets in a file to a club."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from django.core.exceptions import ValidationError as InvalidSheet
from django.db import transaction
from django.db.models import QuerySet

from combat.castes import MOST_CASTES, castes_of, save_castes
from combat.models import Body, SavedScene, Steed, Trial, Warrior
from combat.scenes import MOST_SCENES, PLACES, check_scene
from combat.schemas import BodyData
from combat.sheet_file import FiledScene, FiledSteed, FiledTrial, FiledWarrior, SheetFile
from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, require
from stormcourt.clubs.models import Club, Role

B = TypeVar("B", bound=Body)


class Imported(NamedTuple):
    warriors: int
    steeds: int
    already_here: int
    #: Owners who are not members of this club. Their sheets are the GM's.
    unknown_owners: list[str]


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
