"""Choosing who fights. A squad is one row, and each row can be given a place, a steed and a head start."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import F

from combat.fights import Entry
from combat.models import STEED_KINDS, TRAININGS
from rulebook.gorean.scenes import Scene
from rulebook.words import Refused
from stormcourt.clubs.models import Club

SHOWN = 60
ON_FOOT = "foot"


class Unit(NamedTuple):
    """`key` is the id of its first member."""

    key: str
    name: str
    members: list[str]


class Row(NamedTuple):
    unit: Unit
    about: str
    steeds: list[tuple[str, str]]


class Roster:
    """Reads and redraws a form's rows, whose inputs are named `side-KEY`, `place-KEY` and so on."""

    def __init__(self, club: Club, given: Mapping[str, str], absent: Collection[str] = ()) -> None:
        self.club, self.given = club, given
        fit = club.warriors.filter(archived=False, dead=False, damage__lt=F("hit_points"))
        units: dict[tuple[str, str], Unit] = {}
        for id, name, squad, owner in fit.order_by("name", "id").values_list(
            "id", "name", "squad", "owner_id"
        ):
            together = squad and not owner
            if id not in absent:
                key = (squad, "") if together else ("", id)
                units.setdefault(key, Unit(id, squad if together else name, [])).members.append(id)
        self.units = list(units.values())
        self.chosen = [unit for unit in self.units if self.value("side", unit) in ("0", "1")]
        sought = given.get("q", "").strip().casefold()
        self.others = [
            it
            for it in self.units
            if sought in it.name.casefold() and self.value("side", it) not in ("0", "1")
        ]

    def value(self, name: str, unit: Unit) -> str:
        return self.given.get(f"{name}-{unit.key}", "")

    @property
    def unshown(self) -> int:
        return max(len(self.others) - SHOWN, 0)

    def rows(self) -> list[Row]:
        """The chosen first, so that a search never loses them."""
        units = self.chosen + self.others[:SHOWN]
        keys, kinds, trainings = [unit.key for unit in units], dict[str, str](STEED_KINDS.items()), TRAININGS
        facts = self.club.warriors.filter(id__in=keys).values_list(
            "id", "home_stone", "trainings", "owner__username"
        )
        about = {
            id: [home, *(trainings[it] for it in trained), owner and f"played by {owner}"]
            for id, home, trained, owner in facts
        }
        steeds: dict[str | None, list[tuple[str, str]]] = {key: [] for key in keys}
        stable = self.club.steeds.filter(rider__in=keys, archived=False, dead=False).order_by("name")
        for rider, id, name, kind in stable.values_list("rider_id", "id", "name", "kind"):
            steeds[rider].append((id, name))
            about[str(rider)].append(kinds[kind])
        return [Row(it, " · ".join(filter(None, about[it.key])), steeds[it.key]) for it in units]

    def entries(self, scene: Scene) -> list[Entry]:
        """A place from another scene, chosen before the scene was changed, is left to the scene."""
        asked = sum(name.startswith("side-") and self.given[name] in ("0", "1") for name in self.given)
        if asked > len(self.chosen):
            raise Refused("Someone whom you chose can no longer fight. Check the sides, then try again.")
        places, entries = {place.id for place in scene.places}, []
        for unit in self.chosen:
            place, steed = self.value("place", unit), self.value("steed", unit)
            flags = {name: bool(self.value(name, unit)) for name in ("ambush", "surprise", "watchful")}
            entries += [
                Entry(
                    member,
                    0 if self.value("side", unit) == "0" else 1,
                    place if place in places else "",
                    "" if steed == ON_FOOT else steed or None,
                    **flags,
                )
                for member in unit.members[: self._count(unit)]
            ]
        return entries

    def _count(self, unit: Unit) -> int:
        count, most = self.value("count", unit).strip() or str(len(unit.members)), len(unit.members)
        if not (count.isdecimal() and len(count) < 6 and 1 <= int(count) <= most):
            raise Refused(f"The number from {unit.name} must be from 1 to {most}.")
        return int(count)
