"""A club's table of castes and their dice."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Case, F, Value, When

from combat.models import Caste, Warrior
from rulebook.gorean.checks import COMMON_SIDES, WARRIOR_SIDES
from stormcourt.clubs.models import Club

_OTHERS = ("Assassin", "Builder", "Initiate", "Merchant", "Other", "Peasant", "Physician", "Scribe")
USUAL_CASTES = {"Warrior": WARRIOR_SIDES, **dict.fromkeys(_OTHERS, COMMON_SIDES)}
MOST_CASTES = 200


def castes_of(club: Club) -> dict[str, int]:
    rows = Caste.objects.filter(club_id=club.id).order_by("-dice", "name")
    return dict(rows.values_list("name", "dice")) or dict(USUAL_CASTES)


def dice_of(warrior: Warrior, castes: Mapping[str, int]) -> int:
    return warrior.dice or castes.get(warrior.caste, COMMON_SIDES)


@transaction.atomic
def save_castes(club: Club, table: Mapping[str, int], renamed: Mapping[str, str] = {}) -> None:
    """`renamed` maps old names to new, so that the sheets follow."""
    club.castes.all().delete()
    Caste.objects.bulk_create(Caste(club=club, name=name, dice=dice) for name, dice in table.items())
    if renamed:
        new_name = Case(*(When(caste=old, then=Value(new)) for old, new in renamed.items()))
        club.warriors.filter(caste__in=renamed).update(caste=new_name, version=F("version") + 1)
