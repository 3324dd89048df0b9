import pytest

from rulebook.battles import commands as c
from rulebook.battles.house import House, cautions, check_house
from rulebook.battles.rules import RULES
from rulebook.words import Refused
from tests.rulebook.battles.table import Table, ids


def season(game, strikes, captures):
    while game.state.calls:
        game.play(RULES.policy(game.state))
    hero = game.state.may_raid[0]
    for _ in range(captures):
        game.raid(hero, ending="captured")
    game.raid(hero, " ".join(game.state.targets[:strikes]))
    for _ in range(2 - captures):
        game.raid(hero)
    return game.standing.score, game.state.raiders.id


def test_for_points_nobody_is_eliminated():
    game = Table(variant="points", strike_points=2, capture_points=3).line_up()
    game.raid("A1", "B1 B2 B3 B4").raid("A1", ending="captured").play(c.StepOut("A2"))
    assert (game.standing.score, game.out, game.state.phase) == ((8, 4), "", "ready")
    assert game.play(c.AwardPoints("B", -4, "Miscounted")).standing.score == (8, 0)


def test_a_points_game_lasts_six_seasons_and_a_draw_stands():
    game = Table(variant="points")
    for _ in range(6):
        assert game.standing.status == "live"
        game.quiet_season()
    assert game.standing[:3] == ("finished", (0, 0), None)


def test_a_level_knockout_adds_pairs_of_seasons():
    game = Table(variant="points", seasons=2, knockout=True).quiet_season().quiet_season()
    season(game, 1, 0)
    assert game.standing.status == "live"
    assert (game.quiet_season().standing.winner, game.state.season) == (0, 4)


def test_an_odd_number_of_seasons_is_pointed_out():
    assert "odd" in cautions(House(variant="points", seasons=5))[0]
    assert not cautions(House(variant="points"))


def test_in_retaliation_the_team_behind_raids():
    game = Table(variant="retaliation")
    assert season(game, 2, 1) == ((2, 1), "B")
    assert season(game, 1, 0) == ((2, 2), "A")
    assert season(game, 1, 2) == ((3, 4), "A")
    assert season(game, 3, 0) == ((6, 4), "B")
    season(game, 3, 0)
    assert game.standing[:3] == ("finished", (6, 7), 1)


def test_more_raiders():
    game = Table(heroes=7, raids=7).line_up("A1 A2 A3 A4 A5 A6 A7")
    for n in range(1, 8):
        assert game.state.season == 1
        game.raid(f"A{n}")
    assert game.state.season == 2


def test_with_two_rounds_both_teams_raid_under_one_line_up():
    game = Table(two_rounds=True)
    game.refuses(c.LineUp("B", ids("B1 B2 B3 B4"), ids("B4 B5 B6")), "both fyrdman and hero")
    game.usual_line_ups().raid("A5").raid("A6").raid("A7")
    assert (game.state.season, game.state.phase, game.state.may_raid) == (1, "ready", ids("B5 B6 B7"))
    assert game.raid("B5").raid("B5").raid("B5").state.season == 2


def test_a_short_team_doubles_up_as_few_as_it_can():
    game = Table(sizes=(7, 5), two_rounds=True)
    game.refuses(c.LineUp("B", ids("B1 B2 B3 B4"), ids("B2 B3 B4")), "both fyrdman and hero")
    assert game.usual_line_ups().raid("A5", "B3").state.defenders.heroes == ids("B4 B5")


def test_a_wipe_ends_only_its_round_and_the_rescued_player_waits():
    game = Table(two_rounds=True).usual_line_ups().play(c.RuleOut("A1", "Foul"))
    game.raid("A5", "B1 B2 B3 B4").play(c.Rescue("A1"))
    assert (game.state.season, game.state.raiders.id, game.state.targets) == (1, "B", ids("A2 A3 A4"))


def test_a_round_with_no_heroes_is_skipped():
    game = Table(sizes=(7, 5), two_rounds=True).usual_line_ups().play(c.RuleOut("B5", "Foul"))
    assert game.raid("A5", "B3 B4").raid("A5").raid("A5").state.season == 2


def cattle(**more):
    return Table(variant="cattle-raids", **more).usual_line_ups()


def test_cattle_raids_alternate_under_line_ups_fixed_for_the_match():
    game = cattle()
    for _ in range(3):
        game.raid("A5").raid("B5")
    assert (game.state.season, game.state.phase, game.state.raiders.id) == (2, "ready", "A")


def test_touching_cattle_counts_and_touching_a_fyrdman_does_not():
    assert cattle().raid("A5", "B1 B6").out == "B6"


def test_the_fyrd_may_not_seize_before_cattle_are_touched():
    game = cattle()
    game.refuses(c.RecordRaid("A5", "captured"), "before he touches cattle")
    assert game.raid("A5", ending="captured", grabbed="B1 B2").out == "B1 B2"
    assert cattle().raid("A5", "B5", "captured").out == "A5"
    assert cattle().raid("A5", "B5", grabbed="B1").out == "B1 B5"


def test_a_team_with_no_heroes_or_no_fyrd_loses_and_nobody_is_rescued():
    assert cattle().raid("A5", "B5 B6 B7").standing[:3] == ("finished", (7, 4), 0)
    game = cattle().play(c.StepOut("A1")).raid("A5", ending="seized_early", grabbed="B1 B2 B3 B4")
    assert game.standing[:3] == ("finished", (6, 3), 0)


def test_cattle_raids_need_five_and_a_late_player_joins_the_heroes():
    with pytest.raises(Refused, match="5 to 7"):
        cattle(sizes=(4, 7))
    assert cattle(sizes=(5, 7)).quiet_season().play(c.Arrive("A", "A6")).state.may_raid == ids("A5 A6")


def test_three_raids_a_side_are_a_season_for_the_cap():
    game = cattle(season_cap=1).quiet_season()
    assert (game.standing.status, game.state.raids_played) == ("finished", 6)


@pytest.mark.parametrize(
    ("house", "cause"),
    [
        (House(variant="retaliation", two_rounds=True), "only the team behind"),
        (House(variant="cattle-raids", two_rounds=True), "raid by raid"),
        (House(variant="cattle-raids", heroes=4), "three heroes"),
        (House(two_rounds=True, raids=4), "three raids"),
        (House(variant="points", season_cap=4), "no cap"),
        (House(variant="retaliation", seasons=4), "always lasts five"),
        (House(heroes=8), "from 1 to 7"),
        (House(chant="\x00"), "cannot be shown"),
    ],
)
def test_other_combinations_are_refused_with_the_reason(house, cause):
    with pytest.raises(Refused, match=cause):
        check_house(house)
