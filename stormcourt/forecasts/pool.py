"""Processes that do arithmetic for their parent, and never outlive it. Nothing here loads Django."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread

LOWEST_PRIORITY = 19


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def give_way(niceness: int) -> None:
    """Lets every other process go first."""
    if sys.platform != "win32":
        os.nice(niceness)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def _start(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    give_way(niceness)
    # States are freed by their reference counts, so looking for cycles among them is wasted.
    gc.set_threshold(100_000)
    Thread(target=_end_with_parent, daemon=True).start()


@contextmanager
def process_pool(size: int, niceness: int = 0) -> Iterator[ProcessPoolExecutor]:
    """Its processes are started at once, so that they share no file or connection that is opened later."""
    pool = ProcessPoolExecutor(size, initializer=_start, initargs=(niceness,))
    try:
        pool.submit(int)
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def batches(runs: range, size: int) -> list[range]:
    return [runs[start : start + size] for start in range(0, len(runs), size)]
