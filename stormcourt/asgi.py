"""The whole site as one ASGI application: streams, static files and Django."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable, Mapping

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stormcourt.settings")
django.setup(set_prefix=False)

from django.contrib.staticfiles.finders import get_finders
from django.db import Error, close_old_connections
from django.urls import get_resolver
from servestatic import ServeStaticASGI

from stormcourt.forecasts.chores import stop_runner
from stormcourt.games import CHORES, FEEDS
from stormcourt.handler import PooledHandler
from stormcourt.live.hub import Hub
from stormcourt.live.route import PREFIX, Receive, Scope, Send, watch

logger = logging.getLogger(__name__)


class Site:
    def __init__(self) -> None:
        self.hub = Hub()
        self.django = PooledHandler()
        self.files = ServeStaticASGI(None, max_age=365 * 24 * 3600)
        for finder in get_finders():
            for storage in finder.storages.values():  # type: ignore[attr-defined]
                self.files.add_files(storage.location, prefix="static/")
        # Importing every view now spares the first visitor the wait.
        get_resolver().reverse_dict  # noqa: B018

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.live(receive, send)
        elif scope["path"].startswith(PREFIX):
            await watch(self.hub, FEEDS, scope, receive, send)
        elif scope["path"].startswith("/static/"):
            await self.files(scope, receive, send)
        else:
            await self.django(scope, receive, send)
            if scope["method"] != "GET":
                # After the reply, so that whoever moved never waits for the spectators.
                self.hub.wake()

    async def live(self, receive: Receive, send: Send) -> None:
        await receive()
        tasks = [asyncio.create_task(self.hub.run()), asyncio.create_task(self.do_chores())]
        gc.freeze()
        # A page gives up the interpreter at each query, and during a fan-out would wait 5 ms to get it back.
        sys.setswitchinterval(0.001)
        await send({"type": "lifespan.startup.complete"})
        await receive()
        for task in tasks:
            task.cancel()
        stop_runner()
        await send({"type": "lifespan.shutdown.complete"})

    async def do_chores(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            await asyncio.get_running_loop().run_in_executor(self.django.pool, _do, CHORES)


def _do(chores: Mapping[str, Callable[[], None]]) -> None:
    for name, chore in chores.items():
        try:
            chore()
        except Error:
            close_old_connections()
        except Exception:
            logger.exception("Could not %s", name)
