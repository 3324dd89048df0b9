"""Long work as short tasks for the pool, so that it can share, report and stop. Nothing here loads Django."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rulebook.simulate import Results, combined
from stormcourt.forecasts.pool import batches, usable_cores

T = TypeVar("T")
#: Yields tasks for the pool, is sent what they returned, and in the end returns its answer.
Work = Generator[Sequence[Callable[[], Any]], list[Any], T]
#: Plays the runs with these numbers.
Player = Callable[[range], Results]

LANES = min(usable_cores(), 4)
SLICE_SECONDS = 0.25
BATCH = 100


@dataclass(slots=True)
class Progress:
    """What work tells of itself as it goes."""

    done: int = 0
    total: int = 0
    #: The answer so far, if there is such a thing.
    answer: Any = None
    #: Processor time spent in the pool.
    seconds: float = 0.0


class Slice(NamedTuple):
    results: Results
    seconds: float


def for_a_while(player: Player, runs: range, seconds: float = SLICE_SECONDS) -> Slice:
    """The first of these runs, and as many more as fit in this much processor time."""
    began, parts = time.process_time(), []
    for run in runs:
        parts.append(player(range(run, run + 1)))
        if time.process_time() - began > seconds:
            break
    return Slice(combined(parts), time.process_time() - began)


def played(
    players: Sequence[Player],
    runs: range,
    progress: Progress,
    enough: Callable[[list[Results]], bool] = lambda so_far: False,
) -> Work[list[Results]]:
    """Each player's results over the same runs. `enough` sees them after each slice, and may call a halt."""
    totals = [Results()] * len(players)
    waiting = deque((index, batch) for batch in batches(runs, BATCH) for index in range(len(players)))
    while waiting:
        taken = [waiting.popleft() for _ in range(min(LANES, len(waiting)))]
        slices = yield [partial(for_a_while, players[index], batch) for index, batch in taken]
        for (index, batch), (results, seconds) in zip(taken, slices, strict=True):
            totals[index] = combined((totals[index], results))
            progress.done += results.matches
            progress.seconds += seconds
            if rest := batch[results.matches :]:
                waiting.appendleft((index, rest))
        if enough(totals):
            break
    return totals
