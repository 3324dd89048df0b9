"""The exact odds of a whole Short Game raid, which take too long to work out inside a request."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from rulebook.battles.odds import short_raid_odds
from rulebook.battles.setup import Player
from stormcourt.forecasts import jobs
from stormcourt.forecasts.models import Job
from stormcourt.forecasts.slices import Progress, Work

_PLAYERS: TypeAdapter[list[Player]] = TypeAdapter(list[Player])


def ask_raid(hero: Player, fyrd: Sequence[Player]) -> Job:
    """The question holds values alone, and says nothing of whose they are."""
    players = [replace(each, id="player") for each in (hero, *fyrd)]
    return jobs.shared(Job.Kind.RAID, _PLAYERS.dump_python(players, mode="json"))


def work_out(job: Job, progress: Progress) -> Work[Any]:
    hero, *fyrd = _PLAYERS.validate_python(job.question)
    (odds,) = yield [partial(short_raid_odds, hero, fyrd)]
    return {fate: str(chance) for fate, chance in odds.items()}
