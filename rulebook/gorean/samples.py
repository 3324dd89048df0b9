"""Sample fights, for simulations and benchmarks."""

from rulebook.gorean.kits import KITS
from rulebook.gorean.scenes import SCENES
from rulebook.gorean.setup import Beast, Combatant, FightSetup, Training
from rulebook.words import Refused, listed

SCENARIOS = ("duel", "assault", "tarns")


def army(scene: str, first: list[Training], second: list[Training]) -> FightSetup:
    """Each side is a list of kits. The first side is at home."""
    fighters = []
    for side, kits in enumerate((first, second)):
        for number, kit in enumerate(kits, 1):
            id = f"{'ab'[side]}{number}"
            _, weapons, kind = KITS[kit]
            steed = Beast(f"{id}-steed", kind) if kind else None
            place = SCENES[scene].start_of(side, steed).id
            home = ("Ar", "Cos")[side]
            fighters.append(
                Combatant(id, side, place, home_stone=home, trainings=(kit,), weapons=weapons, steed=steed)
            )
    return FightSetup(("a", "b"), SCENES[scene].places, tuple(fighters), host_city="Ar")


def setups(scenario: str) -> list[FightSetup]:
    match scenario:
        case "duel":
            return [army("duel", ["infantry"], ["infantry"])]
        case "assault":
            both: list[Training] = ["infantry", "infantry", "crossbowman", "tarnsman"]
            return [army("wall", [*both, "infantry", "infantry"], [*both, "crossbowman", "cavalry"])]
        case "tarns":
            return [army("sky", ["tarnsman"] * 2, ["tarnsman"] * 2)]
    raise Refused(f"The scenario must be {listed(SCENARIOS, 'or')}.")
