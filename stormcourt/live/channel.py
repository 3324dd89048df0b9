"""One thing that is watched, and the connections of those who watch it."""

import asyncio
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from stormcourt.live.feed import Drawing, Feed
from stormcourt.live.frames import BEAT, Frame
from stormcourt.live.protocol import hang_up
from stormcourt.live.survey import Credentials

#: Writes between turns of the event loop, so that other requests are served during a fan-out.
BATCH = 250

Newcomers = list[tuple[Credentials, asyncio.Future[bool]]]


@dataclass(slots=True, eq=False)
class Spectator:
    transport: asyncio.Transport
    gzip: bool
    credentials: Credentials


@dataclass(slots=True, eq=False)
class Channel:
    feed: Feed
    key: str
    version: Hashable = None
    drawing: Drawing | None = None
    frame: Frame = BEAT
    spectators: set[Spectator] = field(default_factory=set)
    audience: Counter[Credentials] = field(default_factory=Counter)
    #: Spectators who have not had the newest frame, as they were still taking an older one.
    behind: set[Spectator] = field(default_factory=set)
    waiting: Newcomers = field(default_factory=list)
    looked: float = 0.0
    checked: float = 0.0
    used: float = 0.0

    def add(self, spectator: Spectator) -> None:
        self.spectators.add(spectator)
        self.audience[spectator.credentials] += 1
        if not spectator.transport.is_closing():
            spectator.transport.write(self.frame.gzipped if spectator.gzip else self.frame.plain)

    def remove(self, spectator: Spectator) -> None:
        if spectator in self.spectators:
            self.spectators.remove(spectator)
            self.behind.discard(spectator)
            self.audience[spectator.credentials] -= 1
            if not self.audience[spectator.credentials]:
                del self.audience[spectator.credentials]

    def end(self, spectator: Spectator) -> None:
        self.remove(spectator)
        hang_up(spectator.transport)

    async def send(self, frame: Frame, spectators: list[Spectator]) -> None:
        """A reader who has not taken the last frame is skipped, so nothing piles up for them."""
        for start in range(0, len(spectators), BATCH):
            for spectator in spectators[start : start + BATCH]:
                transport = spectator.transport
                if transport.is_closing():
                    continue
                if not transport.get_write_buffer_size():
                    transport.write(frame.gzipped if spectator.gzip else frame.plain)
                elif frame is not BEAT:
                    self.behind.add(spectator)
            await asyncio.sleep(0)
