from functools import reduce

import pytest

from rulebook.game import Who
from rulebook.gorean import commands as c
from rulebook.gorean.rules import RULES
from tests.rulebook.gorean.table import MISS, duel, fight, man, tarnsman

LEVEL = [5, 5, 5, 5]
AT_THE_TARN = c.Attack("lugo", "eron", aim="mount")


def aloft(lugo=None, eron=None, dice=LEVEL, **rules):
    return duel(lugo or tarnsman(), eron or tarnsman(), dice, **rules)


@pytest.mark.parametrize(
    ("lugo", "faces", "placement", "sides"),
    [
        (tarnsman(), [19, 8, 7, 15], "sorted", 24),
        (tarnsman(), [19, 8, 7, 15], "as_rolled", 23),
        (tarnsman(), [19, 7, 7, 15], "sorted", 23),
        (tarnsman("racing_tarn"), [19, 8, 7, 15], "sorted", 23),
        (tarnsman(trained=False), [19, 8, 7, 15], "sorted", 23),
    ],
)
def test_a_tarnsman_higher_on_both_placement_dice_has_higher_ground(lugo, faces, placement, sides):
    table = aloft(lugo, dice=faces, placement=placement)
    assert table.play(c.Attack("lugo", "eron"), MISS).sides == [sides]
    assert table.play(c.Attack("eron", "lugo"), MISS).sides == [23]


def test_placement_holds_for_two_rounds_and_is_then_rolled_again():
    table = aloft(dice=[19, 8, 7, 15]).wait("lugo", "eron")
    assert table.play(c.Attack("lugo", "eron"), MISS).sides == [24]
    assert table.wait("eron", dice=LEVEL).play(c.Attack("lugo", "eron"), MISS).sides == [23]


def test_several_fliers_roll_once_each_and_are_compared_pair_by_pair():
    table = fight({"lugo": tarnsman()}, {"eron": tarnsman(), "hup": tarnsman()}, [10, 10, 5, 5, 20, 20])
    assert (table["lugo"].above, table["eron"].above, table["hup"].above) == (("eron",), (), ("lugo",))


def test_surprise_acts_first_from_higher_ground_for_a_d6_of_rounds_before_any_placement():
    table = aloft(eron=tarnsman(surprise=True), dice=[2])
    assert table.play(c.Attack("eron", "lugo"), MISS).wait("lugo").blow.increases == ("surprise",)
    assert table.play(c.Attack("eron", "lugo"), MISS).sides == [24]
    assert table.wait("lugo", dice=LEVEL).wait("lugo").play(c.Attack("eron", "lugo"), MISS).sides == [23]


def test_a_watchful_warrior_escapes_a_surprise():
    table = aloft(tarnsman(surprise=True), tarnsman(watchful=True), dice=[3])
    assert table.play(c.Attack("lugo", "eron"), MISS).sides == [23]


def test_only_a_flier_s_target_may_answer_in_melee_and_only_on_his_next_turn():
    table = fight({"lugo": tarnsman()}, {"hup": man(), "eron": man()}).play(c.Attack("lugo", "eron"), MISS)
    table.refuses(c.Attack("hup", "lugo"), "beyond a sword's reach")
    table.wait("hup").play(c.Attack("eron", "lugo"), MISS).wait("lugo", "hup")
    table.refuses(c.Attack("eron", "lugo"), "beyond a sword's reach")


def test_an_escape_fails_on_nine_and_eight_and_costs_the_attack():
    table = aloft().play(c.Escape("lugo"), [9, 8])
    assert (table["lugo"].status, table.state.turn) == ("fighting", "eron")


def test_an_escape_that_nobody_pursues_ends_his_fight():
    table = aloft().play(c.Escape("lugo"), [15, 1]).play(c.Answer("eron", False))
    assert (table["lugo"].status, table.standing.winner) == ("fled", 1)


def chased(**rules):
    return aloft(**rules).play(c.Escape("lugo"), [15, 1]).play(c.Answer("eron", True))


def test_a_quarry_who_twice_loses_ground_is_caught():
    table = chased()
    for faces in ([20, 3, 20, 6], [11, 11, 2, 20], [20, 14, 10, 5]):
        assert table.play(c.Race("lugo"), faces)["lugo"].chase
    table.play(c.Race("lugo"), [6, 7, 20, 3])
    assert (table["lugo"].chase, table["lugo"].foes, table.state.turn) == (None, ("eron",), "eron")


@pytest.mark.parametrize("gains", [2, 3])
def test_a_quarry_who_gains_often_enough_is_away(gains):
    table = chased(gains_to_escape=gains)
    for _ in range(gains):
        table.play(c.Race("lugo"), [9, 9, 1, 1])
    assert table["lugo"].status == "fled"


def test_a_pursuer_may_give_up():
    assert chased().play(c.GiveUpChase("eron"))["lugo"].status == "fled"


@pytest.mark.parametrize(("control", "question"), [([16, 16], None), ([15, 23], ("pursue", "lugo"))])
def test_at_ten_damage_a_tarn_flees_unless_both_dice_are_over_fifteen(control, question):
    assert aloft(eron=tarnsman(steed_damage=9)).play(AT_THE_TARN, [15, 1, *control]).question == question


def test_passing_ten_and_fifteen_in_one_blow_is_only_crippling_and_the_tarn_can_be_landed():
    table = aloft(tarnsman(dice=30), tarnsman(steed_damage=9)).play(AT_THE_TARN, [25, 25, 16, 16])
    assert (table["eron"].place.id, table["eron"].status) == ("field", "fighting")
    assert table.state.loose["eron-steed"].temper == "crippled"


def test_a_comrade_dives_and_catches_a_falling_rider():
    table = fight({"lugo": man(weapons=("bow",))}, {"eron": tarnsman(steed_damage=14), "hup": tarnsman()})
    table.play(c.Attack("lugo", "eron", "bow", "mount"), [15, 1, 15, 22])
    assert (table["eron"].status, table.question) == ("falling", ("rescue", "hup"))
    assert table.play(c.Answer("hup", True), [18, 3])["eron"].carrier == "hup"
    table.refuses(c.NameCapture("hup", "lugo"), "only one passenger")
    assert table.play(c.Move("hup", "far"))["eron"].present


def shot_down(place="sky", **details):
    table = duel(man(weapons=("bow",), dice=40), tarnsman(steed_damage=14, place=place, **details))
    return table.play(c.Attack("lugo", "eron", "bow", "mount"), [25, 25])


def test_a_tarn_dead_in_the_air_gives_no_roll_and_the_gm_decides_the_fall():
    table = shot_down()
    assert table.question == ("fate", "eron")
    assert table.play(c.DecideFate("eron", "dead"))["eron"].status == "dead"


def test_a_fall_into_water_is_survived_only_from_under_a_hundred_feet():
    assert shot_down("low")["eron"].present
    assert shot_down("high").question == ("fate", "eron")


@pytest.mark.parametrize(("yes", "status"), [(True, "dead"), (False, "out")])
def test_a_player_confirms_his_own_death_and_autoplay_never_does(yes, status):
    table = shot_down(player=True)
    assert RULES.policy(table.state) == c.DecideFate("eron", "out")
    assert RULES.policy(table.play(c.DecideFate("eron", "dead")).state) is None
    assert table.play(c.Answer("eron", yes))["eron"].status == status


@pytest.mark.parametrize(("faces", "lifted"), [([15, 15], True), ([18, 1], True), ([17, 14], False)])
def test_a_grab_needs_both_fifteen_or_either_eighteen(faces, lifted):
    table = fight({"lugo": tarnsman(), "hup": man()}, {"eron": man()}).play(c.Rescue("lugo", "hup"), faces)
    assert bool(table["hup"].carrier) == lifted


def test_only_a_tarnsman_on_a_war_tarn_may_grab():
    duel(tarnsman("draft_tarn")).refuses(c.NameCapture("lugo", "eron"), "war tarn")


def named():
    table = fight({"lugo": tarnsman()}, {"eron": man(player=True), "hup": man()})
    return table.play(c.NameCapture("lugo", "eron"))


def consented():
    return named().play(c.Answer("eron", True)).wait("eron", "hup")


def test_capture_takes_a_naming_a_yes_and_a_roll():
    duel(tarnsman()).refuses(c.Capture("lugo", "eron"), "no capture roll without consent")
    assert consented().play(c.Capture("lugo", "eron"), [18, 1])["eron"].status == "captive"


@pytest.mark.parametrize("via", ["own", "chat", "closed"])
def test_no_cancels_only_the_capture(via):
    table = named().play(c.Answer("eron", False, via=via))
    assert (table["eron"].present, table.state.turn) == (True, "eron")
    table.wait("eron", "hup").refuses(c.Capture("lugo", "eron"), "without consent")


def test_neither_the_gm_nor_autoplay_gives_a_player_s_consent():
    table, gm, player = named(), Who(referee=True), Who(seats=frozenset({"eron"}))
    assert RULES.policy(table.state) is None
    assert not RULES.permits(table.state, c.Answer("eron", True), gm)
    assert RULES.permits(table.state, c.Answer("eron", True), player)
    assert RULES.permits(table.state, c.Answer("eron", True, via="chat"), gm)
    table.refuses(c.Answer("eron", True, via="closed"), "only as no")


def test_consent_can_be_taken_back_even_by_a_captive():
    consented().play(c.TakeBackConsent("eron")).refuses(c.Capture("lugo", "eron"), "without consent")
    table = consented().play(c.Capture("lugo", "eron"), [18, 1]).play(c.TakeBackConsent("eron"))
    assert (table["eron"].present, table["lugo"].passenger) == (True, "")


@pytest.mark.parametrize(
    ("command", "faces"),
    [
        (c.TakeBackConsent("eron"), []),
        (c.Capture("lugo", "eron"), MISS),
        (c.Capture("lugo", "eron"), [18, 1]),
    ],
)
def test_undo_never_restores_consent(command, faces):
    table = consented()
    before = table.state
    table.state = reduce(RULES.evolve, RULES.after_undo(table.play(command, faces).state, before), before)
    assert (table["eron"].consents_to, table.question) == ("", ("consent", "eron"))


def test_undo_does_not_put_a_freed_captive_back_in_the_talons():
    table = consented().play(c.Capture("lugo", "eron"), [18, 1])
    before = table.state
    events = RULES.after_undo(table.play(c.TakeBackConsent("eron")).state, before)
    assert reduce(RULES.evolve, events, before).fighters["eron"].present
