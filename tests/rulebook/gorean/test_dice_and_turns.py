from dataclasses import replace

import pytest

from rulebook.game import Who
from rulebook.gorean import commands as c
from rulebook.gorean.checks import score
from rulebook.gorean.rules import RULES
from rulebook.gorean.setup import days_to_travel
from rulebook.words import Refused
from tests.rulebook.gorean.table import MISS, Table, duel, enrol, fight, man, rider, setup_of, tarnsman


@pytest.mark.parametrize(
    ("face", "points"), [(14, 0), (15, 1), (19, 1), (20, 2), (24, 2), (25, 3), (89, 15), (90, 16), (100, 26)]
)
def test_each_die_scores_by_the_chart(face, points):
    assert score(face) == points


def test_the_two_dice_add_and_the_attack_engages():
    table = duel().play(c.Attack("lugo", "eron"), [15, 23])
    assert (table["eron"].damage, table["eron"].foes, table.state.turn) == (3, ("lugo",), "eron")


def test_flat_scoring_gives_one_point_for_each_hitting_die():
    assert duel(scoring="flat").play(c.Attack("lugo", "eron"), [20, 23])["eron"].damage == 2


def test_a_fighter_rolls_his_own_caste_dice():
    assert duel(man(dice=20)).play(c.Attack("lugo", "eron"), MISS).sides == [20]


def test_a_mount_keeps_its_own_damage():
    table = duel(eron=rider()).play(c.Attack("lugo", "eron", aim="mount"), [20, 1])
    assert (table["eron"].damage, table["eron"].mount.damage) == (0, 2)


@pytest.mark.parametrize(("terms", "status"), [("wounds", "out"), ("spar", "out"), ("death", "dead")])
def test_at_no_hit_points_death_needs_terms_agreed_at_the_start(terms, status):
    table = duel(eron=man(damage=19), terms=terms).play(c.Attack("lugo", "eron"), [15, 1])
    assert (table["eron"].status, table.standing.winner) == (status, 0)
    lugo, eron = RULES.tallies(table.state)
    assert (lugo.counts["duels_won"], lugo.counts["foes_felled"], eron.counts["damage_taken"]) == (1, 1, 1)


def test_a_player_who_is_out_may_give_his_word_that_he_died():
    table = fight({"lugo": man()}, {"eron": man(damage=19, player=True), "hup": man()})
    table.play(c.Attack("lugo", "eron"), [15, 1])
    table.refuses(c.RuleStatus("eron", "dead", "I say so"), "only that player can say so")
    assert not RULES.permits(table.state, c.AcceptDeath("eron"), Who(referee=True))
    assert table.play(c.AcceptDeath("eron"))["eron"].status == "dead"


@pytest.mark.parametrize("weapon", ["unarmed", "off_hand"])
def test_unarmed_and_off_hand_fighting_use_plain_dice(weapon):
    table = duel(man(place="wall"), man(place="ladder"))
    assert table.play(c.Attack("lugo", "eron", weapon), MISS).sides == [23]


def test_a_duel_rolls_a_d6_for_initiative_and_ties_again():
    table = Table(setup_of({"lugo": man()}, {"eron": man()}), [4, 4, 2, 5])
    assert (table.sides, table.state.order) == ([6] * 4, ("eron", "lugo"))


def test_a_group_rolls_a_d100_and_a_squad_shares_one_roll():
    guards = {"one": man(squad="guard"), "two": man(squad="guard")}
    table = Table(setup_of(guards, {"eron": man(), "hup": man()}), [50, 50, 90, 1, 2])
    assert (table.sides, table.state.order) == ([100] * 5, ("hup", "eron", "one", "two"))


def test_a_late_arrival_acts_from_the_next_round():
    table = duel().play(c.Arrive((enrol("hup", 1, man()),)), [2, 6])
    assert table.wait("lugo", "eron").state.turn == "hup"
    table.refuses(c.Arrive((enrol("hup", 1, man()),)), "hup is in the fight twice")


def test_acting_out_of_turn_names_whose_turn_it_is():
    duel().refuses(c.Attack("eron", "lugo"), "It is lugo's turn")


def test_a_face_that_the_die_cannot_show_is_refused():
    with pytest.raises(Refused, match="A d23 cannot show 24"):
        duel().play(c.Attack("lugo", "eron"), [24, 1])


def test_the_engaged_must_move_before_they_can_flee():
    table = duel().play(c.Attack("lugo", "eron"), MISS)
    table.refuses(c.Flee("eron"), "engaged")
    table.play(c.Move("eron", "wood")).wait("lugo").play(c.Flee("eron"))
    assert (table["eron"].status, table.standing.winner) == ("fled", 0)


def test_only_fliers_enter_the_sky_and_no_steed_climbs_a_ladder():
    duel(rider()).refuses(c.Move("lugo", "sky"), "Only fliers")
    duel(rider()).refuses(c.Move("lugo", "ladder"), "No steed")
    assert duel(tarnsman(place="field")).play(c.Move("lugo", "sky"))["lugo"].flying


def test_an_accepted_truce_is_a_draw_and_a_refused_one_costs_no_turn():
    table = duel().play(c.Offer("lugo", "truce")).play(c.Answer("eron", False))
    assert table.state.turn == "lugo"
    table.play(c.Offer("lugo", "truce")).play(c.Answer("eron", True))
    assert (table.standing.status, table.standing.winner) == ("finished", None)


def test_surrender_yields_the_one_who_offers_and_quarter_the_one_who_takes_it():
    assert duel().play(c.Offer("lugo", "surrender")).play(c.Answer("eron", True)).standing.winner == 1
    assert duel().play(c.Offer("lugo", "quarter", "eron")).play(c.Answer("eron", True)).standing.winner == 0


def test_a_whole_side_can_surrender_but_only_through_the_gm():
    table = fight({"lugo": man(), "hup": man()}, {"eron": man()})
    surrender = c.Offer("lugo", "surrender", whole_side=True)
    assert not RULES.permits(table.state, surrender, Who(seats=frozenset({"lugo"})))
    assert table.play(surrender).play(c.Answer("eron", True))["hup"].status == "yielded"


@pytest.mark.parametrize(("reply", "winner"), [(MISS, 0), ([20, 1], 1)])
def test_after_an_honour_strike_the_higher_score_wins(reply, winner):
    table = duel(man(damage=19), man(damage=19), honour_strike=True).play(c.Attack("lugo", "eron"), [15, 1])
    assert table.play(c.Attack("eron", "lugo"), reply).standing.winner == winner


def test_level_after_an_honour_strike_plays_on():
    table = duel(man(damage=19), man(damage=19), honour_strike=True)
    table.play(c.Attack("lugo", "eron"), [15, 1]).play(c.Attack("eron", "lugo"), [15, 1])
    assert table.standing.status == "live"
    table.play(c.Attack("lugo", "eron"), MISS).play(c.Attack("eron", "lugo"), [15, 1])
    assert table.standing.winner == 1


def test_a_player_acts_for_his_own_warrior_and_only_the_gm_skips_or_rules():
    state, player = duel(man(player=True)).state, Who(seats=frozenset({"lugo"}))
    assert RULES.permits(state, c.Wait("lugo"), player)
    for command in (c.Wait("eron"), c.SkipTurn("lugo"), c.RuleSides("lugo", 5, "Luck")):
        assert not RULES.permits(state, command, player)
        assert RULES.permits(state, command, Who(referee=True))
    assert duel(man(player=True)).play(c.SkipTurn("lugo")).state.turn == "eron"


def test_ruled_sides_last_for_one_attack():
    table = duel().play(c.RuleSides("lugo", 2, "The sun is behind him"))
    assert table.play(c.Attack("lugo", "eron"), MISS).sides == [25]
    assert table.wait("eron").play(c.Attack("lugo", "eron"), MISS).sides == [23]


def test_rulings_need_a_reason_and_a_value_in_range():
    duel().refuses(c.RuleNote(" "), "reason for the ruling is missing")
    duel().refuses(c.RuleDamage("eron", 21, "Rocks"), "from 0 to 20")
    assert duel().play(c.RuleDamage("eron", 20, "Rocks")).standing.winner == 0
    assert duel().play(c.EndFight("abandoned", "Rain")).standing.status == "abandoned"


@pytest.mark.parametrize(
    ("lugo", "why"),
    [
        (man(dice=14), "from 15 to 95"),
        (man(dice=96), "from 15 to 95"),
        (man(damage=20), "no hit points left"),
        (man(place="sky"), "only fliers"),
        (man(place="moon"), "one of the fight's places"),
        (man(surprise=True), "tarnsman on a war tarn"),
        (tarnsman(steed_damage=15), "crippled"),
    ],
)
def test_a_set_up_that_cannot_be_played_is_refused_before_any_roll(lugo, why):
    with pytest.raises(Refused, match=why):
        Table(setup_of({"lugo": lugo}, {"eron": man()}), [])


def test_each_side_needs_a_fighter():
    setup = setup_of({"lugo": man()}, {"eron": man()})
    with pytest.raises(Refused, match="has no fighters"):
        Table(replace(setup, fighters=setup.fighters[:1]), [])


def test_a_warrior_covers_ninety_pasangs_a_day():
    assert (days_to_travel(225), days_to_travel(200, 100)) == (2.5, 2)
