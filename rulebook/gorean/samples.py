"""Sample fights, for simulations and benchmarks."""

from dataclasses import replace
from typing import Any

from rulebook.gorean.scenes import SCENES
from rulebook.gorean.setup import Beast, Combatant, FightSetup, SteedKind
from rulebook.words import Refused, listed

SCENARIOS = ("duel", "assault", "tarns")

_KITS: dict[str, dict[str, Any]] = {
    "infantry": {"trainings": ("infantry",), "weapons": ("sword", "spear")},
    "crossbowman": {"trainings": ("crossbowman",), "weapons": ("sword", "crossbow"), "bolts": 12},
    "spearman": {"trainings": ("spearman",), "weapons": ("sword", "spear")},
    "cavalry": {"trainings": ("cavalry",), "weapons": ("sword", "lance")},
    "tarnsman": {"trainings": ("tarnsman",), "weapons": ("sword", "spear")},
}
_STEEDS: dict[str, SteedKind] = {"cavalry": "kaiila", "tarnsman": "war_tarn"}


def army(scene: str, first: list[str], second: list[str]) -> FightSetup:
    """Each side is a list of kits. The first side is at home."""
    fighters = []
    for side, kits in enumerate((first, second)):
        for number, kit in enumerate(kits, 1):
            id = f"{'ab'[side]}{number}"
            steed = Beast(f"{id}-steed", _STEEDS[kit]) if kit in _STEEDS else None
            place = SCENES[scene].start_of(side, steed).id
            fighter = Combatant(id, side, place, home_stone=("Ar", "Cos")[side], steed=steed)
            fighters.append(replace(fighter, **_KITS[kit]))
    return FightSetup(("a", "b"), SCENES[scene].places, tuple(fighters), host_city="Ar")


def setups(scenario: str) -> list[FightSetup]:
    match scenario:
        case "duel":
            return [army("duel", ["infantry"], ["infantry"])]
        case "assault":
            defenders = ["infantry", "infantry", "infantry", "spearman", "crossbowman", "tarnsman"]
            attackers = ["infantry", "infantry", "crossbowman", "crossbowman", "cavalry", "tarnsman"]
            return [army("wall", defenders, attackers)]
        case "tarns":
            return [army("sky", ["tarnsman"] * 2, ["tarnsman"] * 2)]
    raise Refused(f"The scenario must be {listed(SCENARIOS, 'or')}.")
