"""The sensible move. It weighs a raid by what each side stands to lose, one action ahead."""

from functools import lru_cache

from rulebook.battles import commands as c
from rulebook.battles.events import FYRD, RAIDER
from rulebook.battles.raids import (
    breath_resistance,
    holding_chance,
    matchup,
    may_attack,
    may_evaluate,
    most_bid,
    must_strike,
)
from rulebook.battles.results import RESULTS, bumped, spenders, upshot
from rulebook.battles.seasons import places
from rulebook.battles.sheets import Sheet
from rulebook.battles.state import Raid, State
from rulebook.battles.strength import Source, all_sources, augments_itself, is_used
from rulebook.herowars.augments import best_size, expected_gain
from rulebook.herowars.contests import OUTCOMES, PAIRS, REVERSED, Outcome, outcome_counts
from rulebook.herowars.extended import best_bid

#: What a strike and a capture are worth, and how many can be struck at once.
Stakes = tuple[int, int, int]

_ATTACK, _WAIT, _KEEP = c.Attack(), c.Wait(), c.HeroPoint()
_step_in = lru_cache(maxsize=1024)(c.StepIn)


def policy(state: State) -> c.Command | None:
    raid = state.raid
    if raid:
        if raid.asked is not None:
            return _hero_point(state, raid, raid.asked)
        return _raider_acts(state, raid) if raid.turn == RAIDER else _fyrd_acts(state, raid)
    if state.calls:
        return line_up(state)
    if state.rescuer is not None:
        sheets = state.sheets
        return c.Rescue(
            max(state.rescuable, key=lambda each: sheets[each].strike + sheets[each].defence, default="")
        )
    if state.result or state.house.mode == "court":
        return None
    if may_evaluate(state) and (evaluation := evaluate(state)):
        return evaluation
    return step_in(state, max([state.sheets[each] for each in state.may_raid], key=_as_hero))


def _as_hero(sheet: Sheet) -> int:
    return 4 * sheet.strike + min(sheet.breath, 20)


def _as_fyrdman(sheet: Sheet) -> int:
    return 2 * sheet.defence + sheet.strike


def line_up(state: State) -> c.LineUp:
    """With dice, the best for each post. On a court, those who have rested or raided least."""
    team = state.calls[0][0]
    playing = state.sides[state.team_index(team)].playing
    fyrd_size, hero_size = places(state)
    if state.house.mode == "court":
        for_fyrd = sorted(playing, key=state.tired.__contains__)
        for_heroes = sorted(
            playing, key=lambda each: (state.counts.get((each, "raids"), 0), each in state.tired)
        )
    else:
        sheets = [state.sheets[each] for each in playing]
        for_fyrd = [each.id for each in sorted(sheets, key=_as_fyrdman, reverse=True)] if fyrd_size else []
        for_heroes = [each.id for each in sorted(sheets, key=_as_hero, reverse=True)] if hero_size else []
    heroes = for_heroes[:hero_size]
    fyrd = sorted(for_fyrd, key=heroes.__contains__)[:fyrd_size]
    return c.LineUp(
        team, tuple(filter(fyrd.__contains__, playing)), tuple(filter(heroes.__contains__, playing))
    )


def free_size(state: State, rating: int) -> int:
    """The size to ask for in a free augment, or 0 if it is not worth making."""
    return 1 if state.house.free_augments == "flat" else best_size(rating)


def evaluate(state: State) -> c.Evaluate | None:
    sheets = state.sheets
    best = max(state.raiders.playing, key=lambda each: sheets[each].evaluate)
    size = free_size(state, sheets[best].evaluate)
    return c.Evaluate(best, size) if size else None


def step_in(state: State, sheet: Sheet) -> c.StepIn:
    size = free_size(state, sheet.steps[0].rating - sheet.hurts)
    return _step_in(sheet.id, sheet.steps[0].name, size) if size else _step_in(sheet.id)


def _stakes(state: State) -> Stakes:
    house, most = state.house, min(len(state.targets), 2)
    return (house.strike_points, house.capture_points, most) if house.for_points else (1, 1, most)


@lru_cache(maxsize=256)
def _worth(stakes: Stakes) -> dict[Outcome, int]:
    """What each of his outcomes is worth to the raider."""
    strike, capture, most = stakes
    return {
        outcome: -capture if how == "captured" else strike * min(len(struck), most)
        for outcome, (how, struck) in RESULTS.items()
    }


@lru_cache(maxsize=16384)
def _value(raider: int, fyrd: int, stakes: Stakes) -> float:
    worth = _worth(stakes)
    return sum([worth[outcome] * count for outcome, count in outcome_counts(raider, fyrd)]) / PAIRS


def _best_augment(state: State, raid: Raid, aids: c.Aim) -> tuple[c.Augment, int] | None:
    """The augment with the best expected gain, and that gain rounded, if it comes to +1 or more."""

    def gain(source: Source) -> float:
        return expected_gain(source.rating, best_size(source.rating, source.penalty), source.penalty)

    fitting = [
        each
        for each in all_sources(state, raid)
        if each.role in ("augment", "step")
        and not is_used(raid, each)
        and not augments_itself(state, raid, each, aids)
    ]
    best = max(fitting, key=gain, default=None)
    if best is None or not round(gain(best)):
        return None
    return c.Augment(best.ability, aids, best_size(best.rating, best.penalty), best.by), round(gain(best))


def _raider_acts(state: State, raid: Raid) -> c.Command:
    """He augments when that beats attacking now, after the cost in breath and the fyrd's reply."""
    me, fyrd = raid.parties
    stakes = _stakes(state)
    now = _value(me.attack, fyrd.defence, stakes)
    open_to_attack = state.house.mode == "short" and not state.house.cattle
    if must_strike(state, raid) or (open_to_attack and _value(me.defence, fyrd.attack, stakes) <= now):
        return attack(state, raid)
    if found := _best_augment(state, raid, "attack"):
        extra = 5 if state.house.breath == "every_action" else 0
        later = holding_chance(me.breath, breath_resistance(raid) + extra) * _value(
            me.attack + found[1], fyrd.defence, stakes
        )
        if later > now:
            return found[0]
    return attack(state, raid)


def _fyrd_acts(state: State, raid: Raid) -> c.Command:
    """It attacks unless it does better to brace and let the raider spend his breath."""
    raider, me = raid.parties
    found = _best_augment(state, raid, "defence")
    if not may_attack(state, raid):
        return found[0] if found else _WAIT
    if found:
        stakes = _stakes(state)
        holds = (
            holding_chance(raider.breath, breath_resistance(raid))
            if state.house.breath == "every_action"
            else 1
        )
        if holds * _value(raider.attack, me.defence + found[1], stakes) < _value(
            raider.defence, me.attack, stakes
        ):
            return found[0]
    return attack(state, raid)


def attack(state: State, raid: Raid, ability: str = "") -> c.Attack:
    if state.house.mode == "short":
        return _ATTACK
    mine, theirs, _ = matchup(state, raid, ability)
    worth, actor = _worth(_stakes(state)), raid.turn
    values = tuple([-worth[REVERSED[each]] if actor == FYRD else worth[each] for each in OUTCOMES])
    points = raid.points[actor], raid.points[1 - actor]
    return c.Attack(
        best_bid((mine.total, theirs.total), points, most_bid(raid), raid.parties[actor].edge, values),
        ability,
    )


def _hero_point(state: State, raid: Raid, party: int) -> c.HeroPoint:
    """A point is spent when it saves a player or fells one."""
    assert raid.roll
    worth, able = _worth(_stakes(state)), spenders(state, raid, party)
    now, then = (
        upshot(state, raid, raid.roll, each).outcome for each in (raid.roll.contest, bumped(raid.roll, party))
    )
    gain = worth[then or "tie"] - worth[now or "tie"]
    return c.HeroPoint(able[0]) if able and (gain < 0 if party == FYRD else gain > 0) else _KEEP
