"""Small changes that many rules make, each with whatever must follow from it."""

from rulebook.gorean import events as e
from rulebook.gorean.checks import CHECKS
from rulebook.gorean.setup import Place
from rulebook.gorean.state import Fight, Fighter, Play
from rulebook.words import mention

_UNHORSING = frozenset({"charge", "spear", "pulled", "steed_down", "fell"})


def passes(play: Play, fighter: Fighter, check: str, about: str = "", sides: int = 0) -> bool:
    """Rolls one of `CHECKS`, on plain caste dice unless `sides` is given."""
    purpose, judge = CHECKS[check]
    sides = sides or fighter.sheet.dice
    faces = play.dice.roll(2, sides, f"{mention(fighter.id)} {purpose}")
    passed = judge(faces)
    play.emit(e.Checked(fighter.id, check, sides, faces, passed, about))
    return passed


def engage(play: Play, fighter: str, foe: str) -> None:
    if foe not in play.state.fighters[fighter].foes:
        play.emit(e.Engaged(fighter, foe))


def disengage(play: Play, fighter: str) -> None:
    if foes := play.state.fighters[fighter].foes:
        play.emit(e.Disengaged(fighter, foes))


def hinder(play: Play, fighter: str, condition: e.Condition, turns: int) -> None:
    """Stuns or tangles him. Lost turns overlap; they never add up."""
    play.emit(e.ConditionSet(fighter, condition, turns))
    if play.state.fighters[fighter].spear_set:
        play.emit(e.SpearSet(fighter, None))


def unseat(play: Play, fighter: str, cause: e.Unseating, by: str = "") -> None:
    play.emit(e.Dismounted(fighter, cause, cause in _UNHORSING, by))


def go(play: Play, fighter: str, place: Place) -> None:
    disengage(play, fighter)
    if place.id != play.state.fighters[fighter].place.id:
        play.emit(e.Moved(fighter, place.id))
    if not place.sky:
        set_down(play, fighter, place)


def barred_from(fighter: Fighter, place: Place) -> str | None:
    if place.sky and not (fighter.mount and fighter.mount.flies):
        return f"Only fliers enter {place.name}."
    if place.on_foot_only and fighter.mount:
        return f"No steed can stand in {place.name}."
    return None


def set_down(play: Play, carrier: str, place: Place) -> None:
    if passenger := play.state.fighters[carrier].passenger:
        play.emit(e.SetDown(carrier, passenger))
        go(play, passenger, place)


def remove(play: Play, id: str, status: e.Status, by: str = "") -> None:
    """Takes a fighter out of the fight, and settles his chase, his steed and his passenger."""
    fighter = play.state.fighters[id]
    disengage(play, id)
    play.emit(e.StatusChanged(id, status, by))
    if chase := fighter.chase:
        play.emit(e.ChaseEnded(chase.quarry, chase.pursuer, caught=False))
        if id == chase.pursuer:
            remove(play, chase.quarry, "fled")
    if fighter.passenger:
        passenger = play.state.fighters[fighter.passenger]
        if status != "fled":
            set_down(play, id, play.state.ground())
            if passenger.status == "captive":
                release(play, passenger.id)
        elif passenger.status == "fighting":
            remove(play, passenger.id, "fled")
    if status in ("out", "dead") and fighter.mount and not fighter.flying:
        unseat(play, id, "out")


def release(play: Play, id: str, status: e.Status = "fighting") -> None:
    """Brings a fighter back to the field from wherever he is held."""
    fighter = play.state.fighters[id]
    if fighter.carrier:
        set_down(play, fighter.carrier, play.state.ground())
    if fighter.consents_to:
        play.emit(e.ConsentEnded(id, "lapsed"))
    play.emit(e.StatusChanged(id, status))


def in_reach(fight: Fight, fighter: Fighter, other: Fighter) -> bool:
    """A flier reaches anyone. From the ground, only the man he has just struck at reaches him."""
    if fighter.place.sky:
        return True
    if other.place.sky:
        return other.id in fighter.foes
    return other.place.id in fight.reach[fighter.place.id]


def not_a_foe(fighter: Fighter, target: Fighter) -> str | None:
    if target.side == fighter.side:
        return f"{mention(target.id)} is on {mention(fighter.id)}'s own side."
    return None if target.present else f"{mention(target.id)} is not on the field to be attacked."


def able_foes(fight: Fight, fighter: Fighter) -> list[Fighter]:
    return [foe for id in fighter.foes if (foe := fight.fighters[id]).able and not foe.place.sky]


def surrounded(fight: Fight, fighter: Fighter) -> bool:
    on_the_ground = fighter.mount is not None and not fighter.place.sky
    return on_the_ground and len(fighter.foes) >= 3 and len(able_foes(fight, fighter)) >= 3
