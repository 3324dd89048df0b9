"""What the referee or a team's player may do now, with the odds beside each choice."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from battles import referee, wording
from rulebook.battles import commands as c
from rulebook.battles import court, odds, options, policy
from rulebook.battles.decide import side_to_move
from rulebook.battles.events import RAIDER
from rulebook.battles.raids import matchup, may_attack, most_bid, must_strike
from rulebook.battles.results import Upshot, bumped, spenders, upshot
from rulebook.battles.seasons import places
from rulebook.battles.state import Raid, State
from rulebook.battles.strength import Source, aims, open_augments
from rulebook.herowars.augments import augment_odds, best_size, expected_gain, flat_bonus
from rulebook.herowars.contests import PAIRS
from rulebook.herowars.ratings import show_rating
from stormcourt.matches.game import Desk
from stormcourt.pages.jinja import percent, render_part

MOST_BIDS_LISTED = 40

Context = dict[str, Any]


class Offer(NamedTuple):
    command: c.Command
    label: str
    odds: str


def draw_controls(desk: Desk[State]) -> Markup:
    state, side = desk.state, side_to_move(desk.state)
    if side is None:
        return Markup("<p>The match is over.</p>")
    part, context = _step(desk)
    sides = [each.id for each in state.sides]
    menus = [
        ("incidents", "Incidents and injuries", referee.incidents(desk)),
        ("rulings", "Rulings", referee.overrulings(desk)),
    ]
    return render_part(
        "battles/controls/all.html",
        part=part if desk.may(context.pop("usual")) else "waiting",
        desk=desk,
        state=state,
        names=desk.names,
        side=side,
        team=desk.names[sides[side]],
        conceders=[each for each in sides if desk.may(c.Concede(each))],
        menus=menus if desk.who.referee else (),
        wording=wording,
        rating=show_rating,
        **context,
    )


def _step(desk: Desk[State]) -> tuple[str, Context]:
    """The template for the choice at hand, and what it needs. `usual` is a command to ask permission for."""
    state, raid = desk.state, desk.state.raid
    if raid and raid.asked is not None:
        return "hero_point", _hero_point(state, raid, raid.asked)
    if raid:
        return "action", _action(desk, raid)
    if state.calls:
        suggested = policy.line_up(state)
        return "line_up", {"usual": suggested, "suggested": suggested, "places": places(state)}
    if state.rescuer is not None:
        return "rescue", {"usual": c.Rescue()}
    if state.house.mode == "court":
        raider = next((each for each in state.may_raid if each not in state.raiders.gone), state.may_raid[0])
        return "court", {"usual": c.RecordRaid(raider), "raider": raider, "endings": court.endings(state)}
    return "step_in", _step_in(desk)


@lru_cache(maxsize=4096)
def _augment_odds(rating: int, size: int, penalty: int = 0) -> str:
    effects = augment_odds(rating, size, penalty).items()
    helps, harms = (sum(chance for effect, chance in effects if effect * sign > 0) for sign in (1, -1))
    gain = f"{expected_gain(rating, size, penalty):+.1f}".replace("-", "−")
    return f"helps {percent(helps)}, harms {percent(harms)}, {gain} on average"


def _free(state: State, ability: str, rating: int, size: int) -> tuple[str, str]:
    if state.house.free_augments == "flat":
        return f"{ability} {show_rating(rating)}", f"a flat +{flat_bonus(rating)}"
    return f"{ability} {show_rating(rating)} for +{size}", _augment_odds(rating, size)


def _step_in(desk: Desk[State]) -> Context:
    state, names = desk.state, desk.names
    heroes, others, evaluations = [], [], []
    for raider in state.may_raid:
        sheet = state.sheets[raider]
        usual = policy.step_in(state, sheet)
        ratings = {each.name: each.rating - sheet.hurts for each in sheet.steps}
        free = {
            each: _free(state, each.ability, ratings[each.ability], each.size)
            if each.ability
            else ("no augment", "")
            for each in options.ways_in(state, raider)
        }
        chances = _floats(odds.opening_odds(state, usual)) if state.house.mode == "short" else {}
        heroes.append((usual, sheet, free[usual], chances))
        others += [Offer(each, f"{names[raider]}, {label}", said) for each, (label, said) in free.items()]
    for each in sorted(options.evaluations(state), key=lambda each: -state.sheets[each.player].evaluate):
        label, said = _free(state, f"{names[each.player]},", state.sheets[each.player].evaluate, each.size)
        evaluations.append(Offer(each, label, said))
    return {
        "usual": heroes[0][0],
        "heroes": heroes,
        "others": others,
        "evaluations": evaluations,
        "worth_evaluating": bool(evaluations and policy.evaluate(state)),
    }


def _floats(chances: Mapping[odds.Fate, Fraction]) -> dict[odds.Fate, float]:
    return {fate: float(chance) for fate, chance in chances.items()}


def _action(desk: Desk[State], raid: Raid) -> Context:
    state = desk.state
    context: Context = {"usual": c.Wait(), "attack": None, "must_strike": must_strike(state, raid)}
    if may_attack(state, raid):
        attack = policy.attack(state, raid)
        context |= {
            "attack": attack,
            "matchup": matchup(state, raid),
            "chances": _floats(odds.attack_odds(state, attack)),
            "bids": _bids(state, raid, attack.bid) if attack.bid else [],
            "most_bid": most_bid(raid),
            "abilities": [
                (each, matchup(state, raid, each)[0].total, *_exchanges(state, raid, each, [attack.bid]))
                for each in options.other_abilities(state, raid)
            ],
        }
    return context | {
        "augments": [] if context["must_strike"] else _augments(desk, raid),
        "aims": aims(state, raid.turn),
        "holds": float(odds.breath_chance(state, raid, attacking=False)) if raid.turn == RAIDER else None,
    }


def _bids(state: State, raid: Raid, best: int) -> list[tuple[int, str]]:
    most = most_bid(raid)
    bids = sorted({best, most, *range(1, most, 1 + most // MOST_BIDS_LISTED)})
    return list(zip(bids, _exchanges(state, raid, "", bids), strict=True))


def _exchanges(state: State, raid: Raid, ability: str, bids: list[int]) -> Iterator[str]:
    """For each bid, the chance that this exchange fells someone."""
    held = float(odds.breath_chance(state, raid, attacking=True)) / PAIRS
    for counts in odds.attack_counts(state, ability, bids):
        strikes = counts["one_struck"] + counts["two_struck"]
        yield f"strike {percent(held * strikes)}, capture {percent(held * counts['captured'])}"


def _augments(desk: Desk[State], raid: Raid) -> list[Offer]:
    """Best first. Of the fyrdmen who could roll an ability alone, only the best is worth offering."""
    best: dict[tuple[str, str, bool], Source] = {}
    for source, aids in open_augments(desk.state, raid):
        key = source.ability, source.kind, bool(source.by)
        if aids == "attack" and (key not in best or source.rating > best[key].rating):
            best[key] = source
    offers = []
    for source in best.values():
        size = best_size(source.rating, source.penalty) or 1
        whose = (
            f" ({desk.names[source.by]}{'’s flaw' if source.kind == 'flaw' else ' alone'})"
            if source.by
            else ""
        )
        label = f"{source.ability} {show_rating(source.rating)}{whose} for +{size}"
        said = _augment_odds(source.rating, size, source.penalty)
        offer = Offer(c.Augment(source.ability, "attack", size, source.by), label, said)
        offers.append(
            (
                source.role not in ("augment", "step"),
                -expected_gain(source.rating, size, source.penalty),
                offer,
            )
        )
    return [offer for *_, offer in sorted(offers, key=lambda each: each[:2])]


def _hero_point(state: State, raid: Raid, party: int) -> Context:
    assert raid.roll

    def told(result: Upshot) -> str:
        fate = wording.FATES[odds.fate_of(result.outcome, len(state.targets))]
        return (
            f"{fate}, on {result.points[0]} AP to the fyrd's {result.points[1]}"
            if state.house.mode == "long"
            else fate
        )

    return {
        "usual": c.HeroPoint(),
        "roll": raid.roll,
        "spenders": spenders(state, raid, party),
        "stands": told(upshot(state, raid, raid.roll, raid.roll.contest)),
        "bumped": told(upshot(state, raid, raid.roll, bumped(raid.roll, party))),
    }
