"""The process that does a machine's long work. A web worker starts it, and it ends when that worker does."""

import os
import signal
import sys
from threading import Thread

from filelock import FileLock, Timeout

from stormcourt.forecasts.pool import LOWEST_PRIORITY, give_way, process_pool
from stormcourt.forecasts.slices import LANES

#: The runner writes to the database, so a move could wait on it. It must not be starved as its pool may be.
NICENESS = 4


def _end_with_the_server() -> None:
    """Standard input closes however the server dies. What was under way is taken up by the next runner."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


def main(lock_file: str, database: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    give_way(NICENESS)
    with process_pool(LANES, LOWEST_PRIORITY) as pool:
        Thread(target=_end_with_the_server, daemon=True).start()
        try:
            lock = FileLock(lock_file).acquire(timeout=1)
        except Timeout:
            return
        with lock:
            import django
            from django.conf import settings

            settings.DATABASES["default"]["NAME"] = database
            django.setup()
            from stormcourt.forecasts.workshop import Workshop

            Workshop(pool).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
