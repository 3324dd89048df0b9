"""The two kinds of sheet, for the pages and routes that treat them alike."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from combat.forms import SteedForm, WarriorForm
from combat.models import BY_NAME, STEED_KINDS, TRAININGS, Steed, Warrior
from combat.schemas import BodyData, SteedData, WarriorData
from stormcourt.clubs.access import Visitor, listed_for
from stormcourt.clubs.models import Club


class Kind(NamedTuple):
    noun: str
    model: type[Any]
    form: type[Any]
    data: type[BodyData]


WARRIORS = Kind("warrior", Warrior, WarriorForm, WarriorData)
STEEDS = Kind("steed", Steed, SteedForm, SteedData)


def search(kind: Kind, club: Club, user: Visitor, words: str = "", archived: bool = False) -> QuerySet[Any]:
    """Each word must be found in a name, a Home Stone, a caste, a training or a kind of steed."""
    sheets = listed_for(user, kind.model.objects.filter(club=club, archived=archived))
    for word in words.replace("\0", "").split()[:8]:
        found = Q(name__icontains=word)
        if kind is STEEDS:
            found |= Q(kind__in=[key for key, label in STEED_KINDS.items() if word.lower() in label.lower()])
        else:
            found |= Q(home_stone__istartswith=word) | Q(caste__istartswith=word)
            found |= Q(home_stone__icontains=f" {word}") | Q(squad__icontains=word)
            for key, label in TRAININGS.items():
                if len(word) > 2 and label.lower().startswith(word.lower()):
                    found |= Q(trainings__icontains=key)
        sheets = sheets.filter(found)
    return sheets.select_related("owner").order_by(*BY_NAME)
