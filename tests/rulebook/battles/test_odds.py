from collections import Counter
from fractions import Fraction

import pytest

from rulebook.battles import commands as c
from rulebook.battles.house import House
from rulebook.battles.odds import attack_odds, fate_of, opening_odds, raid_odds, short_raid_odds
from rulebook.battles.rules import RULES
from rulebook.battles.samples import sample_team
from rulebook.battles.setup import Player, Setup
from rulebook.dice import SeededDice
from rulebook.simulate import margin_of_error
from tests.rulebook.battles.table import Table, sheet

EVEN = {"two_struck": 19, "one_struck": 170, "tie": 22, "driven_off": 120, "captured": 69}


def test_seventeen_against_a_lone_fyrdman_of_seventeen():
    player = Player("x", *sheet(Wrestling=17))
    odds = short_raid_odds(player, [player], House(breath="augments"))
    lone = {"one_struck": 189, "tie": 22, "driven_off": 120, "captured": 69}
    assert odds == {fate: Fraction(count, 400) for fate, count in lone.items()}


def test_an_attacks_odds_take_in_the_roll_for_breath():
    sheets = dict.fromkeys(["A1", "B1", "B2", "B3", "B4"], sheet(Wrestling=17, Breath_Control=17))
    game = Table(mode="short", sheets=sheets).play(c.LineUp("B", ("B1", "B2", "B3", "B4"), support=0))
    game.play(c.LineUp("A", heroes=("A1", "A2", "A3")))
    before = opening_odds(game.state, c.StepIn("A1"))
    odds = attack_odds(game.play(c.StepIn("A1")).state, c.Attack())
    held = 1 - odds["breathless"]
    assert 0 < held < 1
    assert (
        odds
        == before
        == {**{fate: held * Fraction(n, 400) for fate, n in EVEN.items()}, "breathless": 1 - held}
    )


def test_a_small_bid_decides_nothing():
    game = Table(mode="long", breath="augments").line_up().play(c.StepIn("A1"))
    assert attack_odds(game.state, c.Attack(1)) == {"goes_on": 1}


@pytest.mark.parametrize(
    ("raiders", "defenders", "variant"),
    [
        ("thunder-brothers", "odaylans", "standard"),
        ("ernaldans", "vogarthi", "points"),
        ("vingans", "vingans", "cattle-raids"),
    ],
)
def test_simulated_raids_agree_with_the_exact_odds(raiders, defenders, variant):
    teams = sample_team("A", raiders), sample_team("B", defenders)
    dice, runs = SeededDice(7), 3000
    start = RULES.open(RULES.begin(Setup(teams, House("short", variant), "A")), dice).state
    while not isinstance(RULES.policy(start), c.StepIn):
        start = RULES.decide(start, RULES.policy(start), dice).state
    seen = Counter()
    for _ in range(runs):
        state = start
        while not state.raids_played:
            state = RULES.decide(state, RULES.policy(state), dice).state
        last = state.last_raid
        seen[fate_of(last.outcome, len(last.struck)) if last.outcome else "breathless"] += 1
    odds = raid_odds(start, RULES.policy(start))
    assert sum(odds.values()) == 1
    for fate in odds.keys() | seen.keys():
        assert abs(seen[fate] / runs - odds[fate]) <= 1.5 * margin_of_error(seen[fate], runs)
