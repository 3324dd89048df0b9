from concurrent.futures import Executor, Future

import pytest

from stormcourt.forecasts import chances, matchups, outlooks, workshop
from stormcourt.forecasts.battles import advice
from tests.battles.factories import TeamFactory, abilities


class Here(Executor):
    """A pool that does each task at once, in this process."""

    def submit(self, task):
        future = Future()
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.fixture
def shop(db, monkeypatch):
    """The runner's own loop, with fewer runs and no pauses."""
    for pause in ("LOOK_SECONDS", "PAUSE_SECONDS", "REPORT_SECONDS"):
        monkeypatch.setattr(workshop, pause, 0)
    monkeypatch.setattr(matchups, "RUNS", 40)
    monkeypatch.setattr(chances, "MOST_RUNS", 20)
    monkeypatch.setattr(outlooks, "MOST_RUNS", 400)
    monkeypatch.setattr(advice, "HEATS", ((35, 2), (4, 8)))
    monkeypatch.setattr(advice, "FINAL_RUNS", 20)
    return workshop.Workshop(Here())


@pytest.fixture
def work_off(shop):
    def until_idle():
        while shop.turn():
            pass

    return until_idle


@pytest.fixture
def rams(club):
    return TeamFactory(club=club, name="Rams", size__abilities=abilities(Wrestling=15, Breath_Control=19))


@pytest.fixture
def yews(club):
    return TeamFactory(club=club, name="Yews", size__abilities=abilities(Wrestling=15, Breath_Control=19))
