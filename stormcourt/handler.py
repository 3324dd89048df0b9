"""Django's pages under ASGI, on a fixed pool of threads."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http.response import HttpResponseBase

from stormcourt.live.route import Receive, Scope, Send, reply
from stormcourt.pages.errors import error_page
from stormcourt.request_log import log_request, without_the_path

THREADS = 8


class TooLarge(Exception):
    pass


class PooledHandler(ASGIHandler):
    """Django's own handler starts a thread and a database connection for each request, and changes
    threads twice for each middleware. This one reads the body on the event loop, where a slow phone
    holds no thread, and then does all the rest in one visit to a thread that keeps its connection.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pool = ThreadPoolExecutor(THREADS, "page")
        logging.getLogger("django.request").addFilter(without_the_path)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def receive_within_limit() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > settings.MAX_REQUEST_SIZE:
                raise TooLarge
            return message

        try:
            body = await self.read_body(receive_within_limit)
        except RequestAborted:
            return
        except TooLarge:
            await reply(send, 413, f"A request may be at most {settings.MAX_REQUEST_SIZE // 2**20} MB.")
            return
        with body:
            response = await asyncio.get_running_loop().run_in_executor(self.pool, self.respond, scope, body)
        await self.send_response(response, send)

    def respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        """No view streams, so the response is whole and can be closed here, in its own thread."""
        signals.request_started.send(sender=type(self), scope=scope)
        began = time.perf_counter()
        try:
            request = self.request_class(scope, body)
        except ValueError:
            return error_page(400, "That could not be read", "The address or a header is malformed.")
        response = self.get_response(request)
        response.close()
        log_request(request, response.status_code, time.perf_counter() - began)
        return response
