import pytest

from rulebook.gorean import commands as c
from rulebook.gorean.house import FightRules
from rulebook.gorean.setup import Beast
from rulebook.gorean.trial import next_attempt, trial_setup
from rulebook.words import Refused
from tests.rulebook.gorean.table import MISS, Table, enrol, man


def approach(faces, attempt=1, tarn_damage=0):
    tarn = Beast("tarn", "war_tarn", damage=tarn_damage)
    table = Table(trial_setup(("a", "b"), enrol("lugo", 0, man()), tarn, attempt, FightRules()), [])
    return table.play(c.Approach("lugo"), faces)


def attacked(**details):
    return approach([15, 14, 20, 1], **details)


def test_both_dice_of_a_flat_2d20_win_the_tarn():
    table = approach([15, 15])
    assert (table.sides, table.state.end.ending) == ([20], "accepted")


def test_one_failure_brings_one_attack_with_2d23():
    table = attacked()
    assert (table.sides, table["lugo"].damage, table.state.turn) == ([20, 23], 2, "lugo")


def test_two_failures_bring_two_attacks_and_a_ruling_on_death():
    table = approach([14, 14, 20, 1, 15, 15])
    assert (table["lugo"].damage, table.question) == (4, ("fate", "lugo"))
    assert table.play(c.DecideFate("lugo", "dead")).state.end.ending == "mauled"


def test_the_tarn_attacks_until_he_is_out_of_range():
    table = attacked().play(c.Retreat("lugo"), [14, 14]).play(c.Attack("tarn", "lugo", "talons"), [15, 1])
    assert table.play(c.Retreat("lugo"), [15, 1]).state.end.ending == "retreated"


def test_control_is_not_acceptance():
    assert attacked().play(c.ControlTarn("lugo"), [15, 23]).state.end is None
    table = attacked().play(c.ControlTarn("lugo"), [16, 16])
    assert (table.state.end.ending, table.standing.winner) == ("controlled", 1)


def test_ten_points_of_goad_control_the_tarn_and_leave_no_wound():
    table = attacked(tarn_damage=14)
    for _ in range(2):
        table.play(c.Attack("lugo", "tarn", "goad"), [20, 20]).play(c.Attack("tarn", "lugo", "talons"), MISS)
    table.play(c.Attack("lugo", "tarn", "goad"), [20, 1])
    assert (table.state.end.ending, table["tarn"].damage) == ("controlled", 14)


def test_a_sword_can_kill_the_tarn():
    assert attacked(tarn_damage=19).play(c.Attack("lugo", "tarn"), [15, 1]).state.end.ending == "tarn_dead"


def test_the_second_attempt_needs_eighteen_on_both():
    assert approach([18, 18], attempt=2).state.end.ending == "accepted"
    assert approach([19, 17, *MISS], attempt=2).state.end is None


def test_there_is_one_second_attempt_for_each_bird_or_in_his_life():
    assert next_attempt("lugo", "red", ["red", "grey"], FightRules()) == 2
    assert next_attempt("lugo", "black", ["red", "red"], FightRules()) == 1
    assert next_attempt("lugo", "black", ["red"], FightRules(second_trial="life")) == 2
    for rejected_by, rule in ((["red", "red"], "bird"), (["grey", "black"], "life")):
        with pytest.raises(Refused, match="no third"):
            next_attempt("lugo", "red", rejected_by, FightRules(second_trial=rule))
