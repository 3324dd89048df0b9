from datetime import date

from django.contrib.auth.models import AnonymousUser

from rulebook.league.ratings import ratings
from rulebook.league.results import played
from rulebook.league.schedule import Timetable
from stormcourt.leagues.sport import sport_of
from stormcourt.leagues.statistics import club_scope, figures_of
from stormcourt.matches.play import rematch, undo
from tests.leagues.factories import text

DICE = {"players": 7, "house": {"mode": "short", "variant": "points", "seasons": 2}}


def figures(season, user=None):
    competition = season.competition
    return figures_of(club_scope(user or season.by, competition.club, sport_of(competition.game)))


def test_figures_come_from_the_log_and_leave_with_an_undo(league):
    season = league("AB", **DICE)
    match = season.finish(season.start("A", "B"))
    assert [figures(season).sides[key]["raids"] for key in match.sides] == [3, 3]
    assert "Success rate" in text(season.client.get(f"{season.url}/statistics"))
    undo(match, season.actor, match.seq)
    assert figures(season).sides == {}


def test_ratings_are_worked_out_in_date_order_after_a_correction(league):
    season = league("ABC", Timetable(date(2026, 3, 7))).play("C 1-0 A, A 1-0 B, B 1-0 C")
    before = figures(season).ratings
    a, b, c = (season.keys[name] for name in "ABC")
    assert figures(season.play("B 0-1 C")).ratings == ratings(
        [played(b, c, 0, 1), played(a, b, 1, 0), played(c, a, 1, 0)]
    )
    assert figures(season).ratings[a] != before[a]


def test_a_match_counts_once_whether_or_not_it_is_a_fixture(league):
    cup = league("AB", game="combat")
    match = cup.finish(cup.start("A", "B"))
    cup.finish(rematch(match, cup.actor))
    assert figures(cup).records[cup.keys["A"]].played == 2


def test_a_head_to_head_record_spans_seasons(league):
    league("AB").play("A 3-1 B")
    season = league("AB").play("A 0-0 B")
    assert "B 2 1 1 0 3 1" in text(season.client.get(f"/records/battles/{season.keys['A']}"))


def test_strangers_see_nothing_of_an_unlisted_league_in_the_clubs_figures(league):
    cup = league("AB", game="combat")
    cup.finish(cup.start("A", "B"))
    assert len(figures(cup).totals) == 2
    assert (figures(cup, AnonymousUser()).totals, figures(cup, AnonymousUser()).meetings) == ({}, [])


def test_a_transfer_is_dated_and_leaves_old_figures_with_the_old_team(league, club):
    season = league("ABC", **DICE)
    season.finish(season.start("A", "B"))
    player = sport_of("battles").people(club.id).get(name="A1")
    path = f"/records/battles/{player.id}"
    assert "future" in text(
        season.client.post(f"{path}/transfer", {"team": season.keys["C"], "day": "2199-01-01"})
    )
    season.client.post(f"{path}/transfer", {"team": season.keys["C"], "day": "2026-03-21"})
    assert "A at first C from Sat 21 Mar 2026" in text(season.client.get(path))
    assert [*figures(season).people[player.id]] == [season.keys["A"]]
    player.refresh_from_db()
    assert player.team_id == season.keys["C"]


def test_an_anonymised_name_is_gone_from_every_page(league):
    cup = league(["Marnix", "Lugo"], game="combat")
    key, match = cup.keys["Marnix"], cup.finish(cup.start("Marnix", "Lugo"))
    cup.confirm(f"{cup.url}/entrants/{key}", action="deduct", points=1, reason="marnix was late")
    paths = [cup.url + page for page in ("", "/history", "/statistics", "/grid", "/export/results.csv")]
    paths += [match.get_absolute_url(), f"/api/matches/{match.id}/log", f"/records/combat/{key}"]
    assert all(b"Marnix" in cup.client.get(path).content for path in paths if "/api/" not in path)
    cup.client.post(f"/records/combat/{key}/anonymise", {"sure": "on"})
    assert [path for path in paths if b"marnix" in cup.client.get(path).content.lower()] == []
    assert figures(cup).records[key].played == 1
