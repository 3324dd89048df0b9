"""The runner's loop: it takes up jobs and live chances, and feeds their tasks to the pool in turn."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from datetime import timedelta
from typing import Any

from django.db import Error, close_old_connections, connection
from django.db.models import F, Q
from django.utils import timezone

from rulebook.words import Refused
from stormcourt.forecasts import chances, matchups, outlooks, play_out
from stormcourt.forecasts.battles import advice, raids
from stormcourt.forecasts.models import Job
from stormcourt.forecasts.slices import Progress, Work

logger = logging.getLogger(__name__)

WORK: Mapping[str, Callable[[Job, Progress], Work[Any]]] = {
    Job.Kind.FORECAST: matchups.forecast,
    Job.Kind.ADVICE: advice.advise,
    Job.Kind.RAID: raids.work_out,
    Job.Kind.OUTLOOK: outlooks.work_out,
    Job.Kind.PLAY_OUT: play_out.play,
}

AT_ONCE = 6
LOOK_SECONDS = 0.15
REPORT_SECONDS = 0.5
#: Work that gives the pool no task has been writing, so it then leaves the database alone for a while.
PAUSE_SECONDS = 0.02
IDLE_SECONDS = 120.0
LONGEST_SECONDS = 30 * 60
#: A job whose runner has been silent this long is taken up again, up to `MOST_ATTEMPTS` times in all.
SILENCE = timedelta(seconds=15)
MOST_ATTEMPTS = 3


class Bench:
    """One piece of work under way."""

    def __init__(self, pool: Executor, work: Work[Any]) -> None:
        self.pool, self.work = pool, work
        self.futures: list[Future[Any]] | None = None
        self.not_before = 0.0

    def advance(self) -> None:
        """Does nothing until the last tasks are done. Raises `StopIteration` with the answer."""
        if time.monotonic() < self.not_before:
            return
        if self.futures is None:
            tasks = next(self.work)
        elif not all(each.done() for each in self.futures):
            return
        elif fault := next(filter(None, (each.exception() for each in self.futures)), None):
            tasks = self.work.throw(fault)
        else:
            tasks = self.work.send([each.result() for each in self.futures])
        self.futures = [self.pool.submit(task) for task in tasks]
        if not tasks:
            self.not_before = time.monotonic() + PAUSE_SECONDS


class JobBench(Bench):
    def __init__(self, pool: Executor, job: Job) -> None:
        self.job, self.progress = job, Progress(answer=job.answer)
        self.began = self.reported = time.monotonic()
        super().__init__(pool, WORK[job.kind](job, self.progress))

    def tend(self) -> bool:
        """False once the job is over, cancelled, or in other hands."""
        try:
            if time.monotonic() - self.began > LONGEST_SECONDS:
                raise Refused(f"It was stopped after {LONGEST_SECONDS // 60} minutes, which is the limit.")
            self.advance()
        except StopIteration as end:
            self.progress.answer = end.value
            self.report(status=Job.Status.DONE)
        except Refused as refusal:
            self.report(status=Job.Status.FAILED, fault=str(refusal))
        except (Error, BrokenExecutor):
            raise
        except Exception:
            logger.exception("Could not finish %s", self.job)
            self.report(status=Job.Status.FAILED, fault="Something broke. The fault is in the server's log.")
        else:
            return time.monotonic() - self.reported < REPORT_SECONDS or self.report()
        return False

    def report(self, **changes: Any) -> bool:
        self.reported, progress = time.monotonic(), self.progress
        ours = Job.objects.filter(id=self.job.id, attempts=self.job.attempts)
        so_far = {"done": progress.done, "total": progress.total, "answer": progress.answer}
        if ours.filter(status=Job.Status.RUNNING).update(**so_far, **changes, beat_at=timezone.now()):
            return True
        ours.filter(status=Job.Status.CANCELLED).update(**so_far)
        return False


def take_up() -> Job | None:
    """The next job that is waiting or has lost its runner. Members go before strangers."""
    now = timezone.now()
    free = Job.objects.filter(
        Q(status=Job.Status.WAITING) | Q(status=Job.Status.RUNNING, beat_at__lt=now - SILENCE)
    )
    queue = free.annotate(shared=Q(author=None)).order_by("shared", "asked_at")
    for job in queue[:AT_ONCE]:
        untaken = free.filter(id=job.id, attempts=job.attempts)
        if job.attempts >= MOST_ATTEMPTS:
            fault = "The server was interrupted each time that it tried this. Ask for it again."
            untaken.update(status=Job.Status.FAILED, fault=fault, beat_at=now)
        elif untaken.update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, beat_at=now):
            job.attempts += 1
            return job
    return None


class Workshop:
    def __init__(self, pool: Executor) -> None:
        self.pool = pool
        self.jobs: list[JobBench] = []
        self.live: Bench | None = None
        self.looked = 0.0

    def run(self) -> None:
        """Until there has been nothing to do for a while, or the pool has lost a process."""
        if connection.vendor == "sqlite":
            # These commits do not wait for the disk, so they hold the one write lock only for an instant.
            connection.cursor().execute("PRAGMA synchronous=NORMAL")
        busy = time.monotonic()
        while time.monotonic() - busy < IDLE_SECONDS:
            try:
                if self.turn():
                    busy = time.monotonic()
            except BrokenExecutor:
                logger.error("A simulation's process was killed. Its work will be taken up again.")
                return
            except Error as error:
                logger.error("Forecasts are paused: %s", error)
                self.jobs, self.live = [], None
                close_old_connections()
                time.sleep(5)
            self.rest()

    def turn(self) -> bool:
        """Whether there was anything to do."""
        if time.monotonic() - self.looked >= LOOK_SECONDS:
            self.looked = time.monotonic()
            while len(self.jobs) < AT_ONCE and (job := take_up()):
                self.jobs.append(JobBench(self.pool, job))
            if self.live is None and (work := chances.next_due()):
                self.live = Bench(self.pool, work)
        working = bool(self.jobs or self.live)
        self.jobs = [bench for bench in self.jobs if bench.tend()]
        if self.live:
            try:
                self.live.advance()
            except StopIteration:
                self.live = None
        return working

    def rest(self) -> None:
        batches = [bench.futures or [] for bench in (*self.jobs, self.live) if bench]
        unfinished = [[each for each in futures if not each.done()] for futures in batches]
        if not all(batches):
            time.sleep(PAUSE_SECONDS / 5)
        elif not batches:
            time.sleep(LOOK_SECONDS)
        elif all(unfinished):
            wait([each for futures in unfinished for each in futures], LOOK_SECONDS, FIRST_COMPLETED)
