"""The live chance to win. Web workers only note what is watched; the runner does the simulating."""

import logging
import time
from collections.abc import Collection
from concurrent.futures import BrokenExecutor
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error
from django.db.models import F, Q
from django.utils import timezone

from rulebook.simulate import combined
from stormcourt.forecasts.matchups import summary
from stormcourt.forecasts.models import Chance
from stormcourt.forecasts.slices import Work, for_a_while
from stormcourt.forecasts.subjects import SUBJECTS
from stormcourt.matches.models import Match
from stormcourt.matches.timeline import position_of

logger = logging.getLogger(__name__)

MOST_RUNS = 1000
#: A great battle is given more time, up to a point, to reach this many.
FEWEST_RUNS, LONGEST_SECONDS = 20, 5.0
#: Processor time for one look at every watched match, and the least that any of them gets.
ROUND_SECONDS, LEAST_SECONDS = 1.0, 0.2
#: Each new chance is sent to every spectator, so there is at least this long between them.
SPACING = timedelta(seconds=2)
RENEW_SECONDS = 5.0

#: In this worker: the matches asked about since the last chore, and when each watch was last renewed.
_wanted: set[str] = set()
_renewed: dict[str, float] = {}
_watching_until = 0.0


def note_watched(match_ids: Collection[str]) -> None:
    _wanted.update(match_ids)


def has_chance(match: Match) -> bool:
    return SUBJECTS[match.game].has_dice(position_of(match).setup.house)


def renew_watches() -> bool:
    """Whether this worker has a spectator at a live dice match. It asks nothing when nobody is watching."""
    global _watching_until
    now = time.monotonic()
    for match_id in [each for each, at in _renewed.items() if now - at > RENEW_SECONDS]:
        del _renewed[match_id]
    wanted = [_wanted.pop() for _ in range(len(_wanted))]
    if any(each not in _renewed for each in wanted):
        _renewed.update(dict.fromkeys(wanted, now))
        until = timezone.now() + timedelta(seconds=2 * RENEW_SECONDS)
        live = Match.objects.filter(id__in=wanted, status=Match.Status.LIVE)
        if watches := [Chance(match=match, watched_until=until) for match in live if has_chance(match)]:
            Chance.objects.bulk_create(
                watches, update_conflicts=True, update_fields=["watched_until"], unique_fields=["match"]
            )
            _watching_until = now + 2 * RENEW_SECONDS
    return now < _watching_until


def next_due() -> Work[None] | None:
    """For the watched match that has waited longest since it moved on."""
    now = timezone.now()
    behind = Chance.objects.filter(
        watched_until__gt=now, match__status=Match.Status.LIVE, seq__lt=F("match__seq")
    )
    due = behind.filter(Q(answered_at=None) | Q(answered_at__lt=now - SPACING))
    waiting = [*due.order_by(F("answered_at").asc(nulls_first=True)).values_list("match_id", flat=True)[:10]]
    match = Match.objects.filter(id=waiting[0]).first() if waiting else None
    return _simulated(match, max(ROUND_SECONDS / len(waiting), LEAST_SECONDS)) if match else None


def _simulated(match: Match, seconds: float) -> Work[None]:
    """A position that cannot be played out gets no answer, and is not tried again."""
    subject, answer = SUBJECTS[match.game], None
    try:
        player = subject.from_position(position_of(match).state, f"{match.id}/{match.seq}")
        ((results, spent),) = yield [partial(for_a_while, player, range(MOST_RUNS), seconds)]
        while results.matches < FEWEST_RUNS and spent < LONGEST_SECONDS:
            ((more, taken),) = yield [partial(for_a_while, player, range(results.matches, FEWEST_RUNS))]
            results, spent = combined((results, more)), spent + taken
        answer = summary(results, subject.unit)
    except (Error, BrokenExecutor):
        raise
    except Exception:
        logger.exception("Could not simulate match %s", match.id)
    earlier = Chance.objects.filter(match_id=match.id, seq__lt=match.seq)
    earlier.update(seq=match.seq, answer=answer, answered_at=timezone.now())


def chance_of(match: Match) -> dict[str, Any] | None:
    """The newest there is, with the `seq` that it is for, which may be behind the match's."""
    if not match.is_live:
        return None
    found = Chance.objects.filter(match_id=match.id).values_list("seq", "answer").first()
    return {"seq": found[0], **found[1]} if found and found[1] else None
