"""One poll of the database for all that is watched, and one write to each spectator."""

import asyncio
import contextlib
import logging
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import Error, connection

from stormcourt.live.channel import Channel, Newcomers
from stormcourt.live.feed import Feed
from stormcourt.live.frames import BEAT, event
from stormcourt.live.survey import Credentials, News, Question, survey

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.05
BEAT_SECONDS = 15.0
#: How often the audience of a private stream is checked while nothing happens on it.
RECHECK_SECONDS = 2.0
#: How long a drawing outlives its last spectator, so that a crowd that reconnects finds it ready.
LINGER_SECONDS = 30.0


class Unavailable(Exception):
    """The database could not be read, or the thing could not be drawn."""


class Hub:
    def __init__(self) -> None:
        self.channels: dict[tuple[Feed, str], Channel] = {}
        self.streams = 0
        self._woken = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "hub")
        self._failing = False

    def wake(self) -> None:
        """Only shortens the wait for the next poll."""
        self._woken.set()

    async def admit(self, feed: Feed, key: str, credentials: Credentials) -> Channel | None:
        """Waits for the next look at the database, which all newcomers share."""
        channel = self.channels.get((feed, key)) or self.channels.setdefault((feed, key), Channel(feed, key))
        answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        channel.waiting.append((credentials, answer))
        self.wake()
        return channel if await answer else None

    async def run(self) -> None:
        beaten = time.monotonic()
        try:
            while True:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._woken.wait()
                self._woken.clear()
                await self._look()
                # No beat while the database is down, so that pages can tell that they are stale.
                if not self._failing and time.monotonic() - beaten > BEAT_SECONDS:
                    beaten = time.monotonic()
                    for channel in list(self.channels.values()):
                        await channel.send(BEAT, list(channel.spectators))
        finally:
            self._thread.submit(lambda: connection.close())

    async def _look(self) -> None:
        now = time.monotonic()
        due, questions = self._questions(now)
        if not due:
            return
        try:
            found = await asyncio.get_running_loop().run_in_executor(self._thread, survey, questions)
        except Exception as error:
            if not self._failing:
                logger.error("Live boards are paused: %s", error, exc_info=not isinstance(error, Error))
            self._failing = True
            for _, newcomers in due:
                _answer(newcomers, None)
            await asyncio.sleep(0.5)
            return
        self._failing = False
        for channel, newcomers in due:
            if (news := found.get((channel.feed, channel.key))) is not None:
                channel.checked = now
                await self._tell(channel, news)
                _answer(newcomers, news)
            elif channel.behind:
                behind, channel.behind = list(channel.behind), set()
                await channel.send(channel.frame, behind)
        # Newcomers join before the next look, so that they are part of the audience that it checks.
        await asyncio.sleep(0)

    def _questions(self, now: float) -> tuple[list[tuple[Channel, Newcomers]], dict[Feed, list[Question]]]:
        due = []
        questions: dict[Feed, list[Question]] = {}
        for name, channel in list(self.channels.items()):
            if not channel.spectators and not channel.waiting:
                if channel.drawing is None or now - channel.used > LINGER_SECONDS:
                    del self.channels[name]
                continue
            channel.used = now
            if not channel.waiting and now - channel.looked < channel.feed.every:
                continue
            newcomers, channel.waiting, channel.looked = channel.waiting, [], now
            private = channel.drawing is not None and channel.drawing.admits is not None
            recheck = bool(newcomers) or (private and now - channel.checked > RECHECK_SECONDS)
            audience = list({*channel.audience, *(credentials for credentials, _ in newcomers)})
            question = Question(channel.key, channel.version, channel.drawing, audience, recheck)
            questions.setdefault(channel.feed, []).append(question)
            due.append((channel, newcomers))
        return due, questions

    async def _tell(self, channel: Channel, news: News) -> None:
        """Those who may no longer watch are cut off before the new frame goes out."""
        if news.drawing is None or news.admitted is not None:
            for spectator in list(channel.spectators):
                if not _admits(news, spectator.credentials):
                    channel.end(spectator)
        old, channel.version, channel.drawing = channel.drawing, news.version, news.drawing
        if news.drawing is not None and (old is None or old[:2] != news.drawing[:2]):
            channel.frame = event(channel.feed.event, news.drawing.event_id, news.drawing.html)
            channel.behind.clear()
            await channel.send(channel.frame, list(channel.spectators))


def _answer(newcomers: Newcomers, news: News | None) -> None:
    for credentials, answer in newcomers:
        if answer.done():
            continue
        if news is None or news.faulty:
            answer.set_exception(Unavailable())
        else:
            answer.set_result(_admits(news, credentials))


def _admits(news: News, credentials: Credentials) -> bool:
    return news.drawing is not None and (news.admitted is None or credentials in news.admitted)
