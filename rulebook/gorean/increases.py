"""The dice for an attack, with the reason for each extra side."""

from typing import NamedTuple

from rulebook.gorean.checks import CHART_END, LEAST_SIDES
from rulebook.gorean.events import Increase, Manner
from rulebook.gorean.state import MISSILES, Fight, Fighter

REASONS: dict[Increase, str] = {
    "familiar_ground": "familiar ground",
    "higher_ground": "higher ground",
    "placement": "above by placement",
    "surprise": "surprise",
    "training": "trained shot",
    "charge": "charge",
    "set_spear": "set against the charge",
    "ruling": "GM's ruling",
}
_TRAINING = {"bow": "archer", "crossbow": "crossbowman", "thrown_spear": "spearman"}
_ALWAYS_PLAIN = frozenset({"unarmed", "off_hand", "bola", "goad", "talons"})


class AttackDice(NamedTuple):
    sides: int
    increases: tuple[Increase, ...]


def attack_dice(fight: Fight, fighter: Fighter, target: Fighter, manner: Manner) -> AttackDice:
    earned = [] if _plain(fighter, target, manner) else _earned(fight, fighter, target, manner)
    if fight.setup.house.increases == "one":
        del earned[1:]
    sides = fighter.sheet.dice + len(earned)
    if fighter.extra_sides:
        sides = min(max(sides + fighter.extra_sides, LEAST_SIDES), CHART_END)
        earned.append("ruling")
    return AttackDice(sides, tuple(earned))


def _plain(fighter: Fighter, target: Fighter, manner: Manner) -> bool:
    if manner in _ALWAYS_PLAIN:
        return True
    if manner in MISSILES:
        return bool(fighter.foes)
    riders = fighter.mount and target.mount and not fighter.place.sky and not target.place.sky
    return bool(riders) and manner != "charge"


def _earned(fight: Fight, fighter: Fighter, target: Fighter, manner: Manner) -> list[Increase]:
    earned: list[Increase] = []
    if manner == "charge":
        earned.append("charge")
    elif manner in ("set_spear", "spikes"):
        if trained_to_set(fighter):
            earned.append("set_spear")
    elif _TRAINING.get(manner) in fighter.sheet.trainings:
        earned.append("training")
    if height := _height(fighter, target, manner):
        earned.append(height)
    if fighter.home and _on_familiar_ground(fight, fighter, target):
        earned.append("familiar_ground")
    return earned


def trained_to_set(fighter: Fighter) -> bool:
    in_the_open = "spearman" in fighter.sheet.trainings and fighter.place.open_ground
    return _fights_as_infantry(fighter) or (in_the_open and not fighter.unhorsed)


def _fights_as_infantry(fighter: Fighter) -> bool:
    return "infantry" in fighter.sheet.trainings and fighter.on_foot and not fighter.unhorsed


def _on_familiar_ground(fight: Fight, fighter: Fighter, target: Fighter) -> bool:
    covered = fighter.place.barricade or bool(fighter.ambush and not target.watchful)
    defending = fighter.place.within_walls and not target.home
    return covered and defending and _fights_as_infantry(fighter) and not fight.wounded(fighter)


def _height(fighter: Fighter, target: Fighter, manner: Manner) -> Increase | None:
    """Placement and surprise are ways of being higher, so a fighter has at most one of the three."""
    here, there = fighter.place, target.place
    if here.sky and there.sky:
        if not fighter.on_war_tarn:
            return None
        if fighter.surprise and not target.watchful:
            return "surprise"
        return "placement" if target.id in fighter.above else None
    if here.sky or there.sky:
        return "higher_ground" if here.sky else None
    over_a_footman = not fighter.on_foot and target.on_foot
    if manner == "charge":  # He strikes where his target stands, wherever he set out from.
        higher = over_a_footman
    elif manner in ("set_spear", "spikes") and not here.barricade:  # The rider has come up to him.
        higher = False
    elif here.height == there.height:
        higher = over_a_footman and (here.id == there.id or manner not in MISSILES)
    else:
        higher = here.height > there.height
    return "higher_ground" if higher else None
