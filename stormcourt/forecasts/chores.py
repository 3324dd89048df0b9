"""What a web worker does for forecasts: it says what is watched, and starts the runner when there is work."""

import os
import subprocess
import sys
import time

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from stormcourt.forecasts import chances
from stormcourt.forecasts.models import PENDING, Job

#: So that a runner that cannot start is not tried twice a second.
RESTART_SECONDS = 3.0

_runner: "subprocess.Popen[bytes] | None" = None
_not_before = 0.0


def keep_work_going() -> None:
    global _runner, _not_before
    watched = chances.renew_watches()
    if (_runner and _runner.poll() is None) or time.monotonic() < _not_before:
        return
    if not (watched or Job.objects.filter(status__in=PENDING).exists()):
        return
    lock_file = str(settings.DATA_DIR / "forecasts.lock")
    try:
        with FileLock(lock_file, blocking=False):
            pass
    except Timeout:
        return
    stop_runner()
    _not_before = time.monotonic() + RESTART_SECONDS
    _runner = subprocess.Popen(
        [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.runner",
            lock_file,
            str(connection.settings_dict["NAME"]),
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ
        | {"DJANGO_SETTINGS_MODULE": "stormcourt.settings", "STORMCOURT_DATA_DIR": str(settings.DATA_DIR)},
    )


def stop_runner() -> None:
    global _runner, _not_before
    runner, _runner, _not_before = _runner, None, 0.0
    if runner:
        runner.kill()
        runner.communicate()


CHORES = {"keep forecasts going": keep_work_going}
