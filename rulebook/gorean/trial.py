"""The new tarnsman's trial. The tarn is a fighter of its own, on side 1."""

from collections.abc import Sequence
from dataclasses import replace

from rulebook.gorean import blows
from rulebook.gorean import events as e
from rulebook.gorean.checks import CHECKS, WARRIOR_SIDES
from rulebook.gorean.commands import Approach, ControlTarn, Retreat
from rulebook.gorean.effects import engage, passes
from rulebook.gorean.house import FightRules
from rulebook.gorean.setup import Beast, Combatant, FightSetup, Place
from rulebook.gorean.state import Fight, Fighter, Play
from rulebook.words import Refused, mention

APPLICANT_SIDES = 20
GOAD_POINTS = 10
APPROACH_FIRST = "The applicant must first approach the tarn."
COT = Place("cot", "The tarn cot")


def next_attempt(applicant: str, tarn: str, rejected_by: Sequence[str], house: FightRules) -> int:
    """1 or 2, given the tarn of each trial that he has failed."""
    failures = len(rejected_by) if house.second_trial == "life" else list(rejected_by).count(tarn)
    if failures >= 2:
        where = "" if house.second_trial == "life" else f" with {mention(tarn)}"
        raise Refused(f"{mention(applicant)} has had his second attempt{where}. There is no third.")
    return failures + 1


def trial_setup(
    sides: tuple[str, str], applicant: Combatant, tarn: Beast, attempt: int, house: FightRules
) -> FightSetup:
    if tarn.kind != "war_tarn":
        raise Refused("Only a war tarn makes a man a tarnsman.")
    fighters = (
        replace(applicant, side=0, place=COT.id, steed=None),
        Combatant(tarn.id, 1, COT.id, WARRIOR_SIDES, tarn.hit_points, tarn.damage, weapons=()),
    )
    return FightSetup(sides, (COT,), fighters, house, trial=attempt)


def approach_check(fight: Fight) -> str:
    return "first_trial" if fight.setup.trial == 1 else "second_trial"


def cannot_approach(fight: Fight, applicant: Fighter, order: Approach) -> str | None:
    return None if fight.awaits_approach else "There is no tarn waiting to be approached."


def approach(play: Play, applicant: Fighter, order: Approach) -> None:
    _, tarn = play.state.fighters
    check = approach_check(play.state)
    if passes(play, applicant, check, tarn, APPLICANT_SIDES):
        play.emit(e.FightEnded("accepted", 0))
        return
    assert play.state.approach
    _, accepts = CHECKS[check]
    failures = sum(not accepts((face, face)) for face in play.state.approach.faces)
    engage(play, tarn, applicant.id)
    for _ in range(failures):
        bird, man = play.state.fighters[tarn], play.state.fighters[applicant.id]
        if man.present:
            blows.land(play, blows.roll_blow(play, bird, man, "talons", "rider"))
    if failures == 2:
        play.emit(e.Asked("fate", applicant.id, tarn))


def not_under_attack(fight: Fight, applicant: Fighter, order: Retreat | ControlTarn) -> str | None:
    return None if fight.approach and applicant.side == 0 else "That is for an applicant whom a tarn attacks."


def retreat(play: Play, applicant: Fighter, order: Retreat) -> None:
    if passes(play, applicant, "retreat"):
        play.emit(e.FightEnded("retreated", 1))


def control_tarn(play: Play, applicant: Fighter, order: ControlTarn) -> None:
    if passes(play, applicant, "control_tarn"):
        play.emit(e.FightEnded("controlled", 1))


def ending(fight: Fight) -> e.FightEnded | None:
    """However the attack ends, the applicant has not been accepted."""
    applicant, tarn = fight.fighters.values()
    if applicant.status != "fighting":
        return e.FightEnded("retreated" if applicant.status == "fled" else "mauled", 1)
    if tarn.status == "dead":
        return e.FightEnded("tarn_dead", 1)
    if tarn.status != "fighting" or tarn.goaded >= GOAD_POINTS:
        return e.FightEnded("controlled", 1)
    return None
