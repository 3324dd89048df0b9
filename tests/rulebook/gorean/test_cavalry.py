import pytest

from rulebook.gorean import commands as c
from tests.rulebook.gorean.table import MISS, duel, man, rider

CHARGE = c.Charge("lugo", "eron")


def joust(**rules):
    return duel(rider(), rider(place="far"), **rules).play(CHARGE)


def test_two_riders_charge_each_other_and_only_the_second_falls():
    table = joust().play(c.Answer("eron", True), [22, 19, 20, 18])
    assert (table.sides, table["lugo"].damage, table["eron"].damage) == ([24, 24], 3, 3)
    assert (table["lugo"].on_foot, table["eron"].on_foot) == (False, True)


def test_a_counter_charge_spends_the_next_turn():
    assert joust().play(c.Answer("eron", True), MISS * 2).state.turn == "lugo"
    assert joust().play(c.Answer("eron", False), MISS).state.turn == "eron"


def test_both_may_fall_and_the_house_may_unhorse_on_twenty():
    table = joust(unhorsing_face=20).play(c.Answer("eron", True), [20, 1, 20, 1])
    assert table["lugo"].on_foot and table["eron"].on_foot


def test_both_out_at_once_is_a_draw():
    table = duel(rider(damage=19), rider(damage=19)).play(CHARGE).play(c.Answer("eron", True), [15, 1, 15, 1])
    assert (table.standing.status, table.standing.winner) == ("finished", None)


@pytest.mark.parametrize(
    ("lugo", "eron", "why"),
    [
        (rider("saddle_tharlarion"), man(), "Only a kaiila or a High Tharlarion"),
        (rider("draft_tharlarion"), man(), "Only a kaiila or a High Tharlarion"),
        (rider("racing_tharlarion"), man(), "Only a kaiila or a High Tharlarion"),
        (rider(weapons=("sword",)), man(), "lance or a spear"),
        (rider("high_tharlarion"), man(place="wood"), "not on open ground"),
    ],
)
def test_a_charge_needs_a_war_beast_a_long_weapon_and_open_ground(lugo, eron, why):
    duel(lugo, eron).refuses(CHARGE, why)


def test_rider_against_rider_without_a_charge_is_plain_dice():
    assert duel(rider(), rider()).play(c.Attack("lugo", "eron"), MISS).sides == [23]


def frightened(control):
    return duel(eron=rider(damage=8)).play(c.Attack("lugo", "eron", aim="mount"), [20, 1, *control])


def test_at_ten_damage_between_them_a_failed_roll_leaves_the_steed_skittish():
    table = frightened([9, 13])
    table.refuses(c.Charge("eron", "lugo"), "skittish")
    assert table.play(c.Attack("eron", "lugo"), [15, 1])["lugo"].damage == 1


def test_either_die_keeps_the_steed_willing_and_it_is_tested_once():
    table = frightened([15, 1]).play(c.Charge("eron", "lugo"), MISS)
    assert table.play(c.Attack("lugo", "eron"), [15, 1])["eron"].mount.temper == "willing"


def test_a_steed_with_no_hit_points_leaves_its_rider_on_foot():
    table = duel(eron=rider(steed_damage=19)).play(c.Attack("lugo", "eron", aim="mount"), [15, 1])
    assert (table["eron"].on_foot, table.state.loose["eron-steed"].sound) == (True, False)


@pytest.mark.parametrize(
    ("rope", "faces", "mounted"),
    [(False, [15, 15], True), (False, [23, 14], False), (True, [15, 1], True), (True, [14, 14], False)],
)
def test_remounting_needs_both_dice_or_either_with_a_rope(rope, faces, mounted):
    table = duel(rider(rope=rope)).play(c.Dismount("lugo")).wait("eron")
    assert table.play(c.Remount("lugo", "lugo-steed"), faces)["lugo"].on_foot != mounted


def test_a_steed_must_be_within_range_to_be_remounted():
    table = duel(rider()).play(c.Dismount("lugo")).wait("eron").play(c.Move("lugo", "far")).wait("eron")
    table.refuses(c.Remount("lugo", "lugo-steed"), "somewhere else")
