from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from stormcourt import games
from stormcourt.forecasts import chances, chores
from stormcourt.forecasts.models import Chance
from stormcourt.matches.actors import actor_in
from stormcourt.matches.models import Match
from stormcourt.matches.play import autoplay
from tests.battles.factories import abilities, battle
from tests.reading import text_of

FEED, MATCH = games.FEEDS["chance"], games.FEEDS["match"]


@pytest.fixture(autouse=True)
def nobody_watching(monkeypatch):
    monkeypatch.setattr(chances, "_wanted", set())
    monkeypatch.setattr(chances, "_watching_until", 0.0)


@pytest.fixture
def match(organiser, rams, yews):
    rams.players.update(abilities=abilities(Wrestling=70, Breath_Control=70))
    return battle(organiser, rams, yews, mode="short")


def watch(match):
    FEED.versions([match.id])
    return chances.renew_watches()


def test_only_a_watched_dice_match_is_simulated(api, organiser, rams, yews, match, work_off):
    court, _ = battle(organiser, rams, yews), battle(organiser, rams, yews, mode="long")
    assert not watch(court)
    assert watch(match)
    work_off()
    assert [each.match_id for each in Chance.objects.all()] == [match.id]
    found = api().get(f"/api/matches/{match.id}/chance").json()["chance"]
    assert (found["seq"], found["wins"]) == (1, [20, 0])


def test_the_chance_is_beside_the_board_and_never_in_it(client, match, work_off):
    board, version = MATCH.draw(match.id).html, FEED.versions([match.id])
    watch(match)
    work_off()
    assert MATCH.draw(match.id).html == board
    assert FEED.versions([match.id]) != version
    assert ">99% Rams <1% Yews" in text_of(client.get(match.get_absolute_url()))


@pytest.mark.parametrize(("watched_for", "answered", "seq"), [(5, 5, 2), (-1, 5, 1), (5, 0, 1)])
def test_it_follows_a_move_if_still_watched_and_not_just_sent(
    club, organiser, match, work_off, watched_for, answered, seq
):
    watch(match)
    work_off()
    autoplay(match, actor_in(club, organiser), 1)
    now, second = timezone.now(), timedelta(seconds=1)
    Chance.objects.update(watched_until=now + watched_for * second, answered_at=now - answered * second)
    work_off()
    assert Chance.objects.get().seq == seq


def test_a_finished_match_shows_no_chance(client, club, organiser, match, work_off):
    watch(match)
    work_off()
    autoplay(match, actor_in(club, organiser), 1, "match")
    assert "Chance to win" not in text_of(client.get(match.get_absolute_url()))


def test_a_private_match_keeps_its_chance_from_strangers(api, rf, member, match):
    Match.objects.update(visibility="private")
    request = rf.get("/")
    request.session, admitted = {}, []
    for request.user in (member, AnonymousUser()):
        admitted.append(FEED.draw(match.id).admits(request))
    assert admitted == [True, False]
    assert api().get(f"/api/matches/{match.id}/chance").status_code == 404


def test_an_idle_chore_makes_one_query(db, django_assert_num_queries):
    with django_assert_num_queries(1):
        chores.keep_work_going()
