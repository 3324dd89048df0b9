"""One line for each request. It names the route and never the path, which may hold a link's secret."""

import logging

from django.http import HttpRequest

logger = logging.getLogger("stormcourt.requests")

SLOW_SECONDS = 1.0


def log_request(request: HttpRequest, status: int, seconds: float) -> None:
    if status >= 500 or seconds >= SLOW_SECONDS:
        level = logging.ERROR if status >= 500 else logging.WARNING
    else:
        level = logging.INFO if status >= 400 else logging.DEBUG
    if logger.isEnabledFor(level):
        logger.log(level, "%s %s %d %.0f ms", request.method, _route(request), status, seconds * 1000)


def _route(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


def without_the_path(record: logging.LogRecord) -> bool:
    """A filter for Django's own line about a failed request, which is wanted only for its traceback."""
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        record.msg, record.args = "A fault in %s", (_route(request),)
    return bool(record.exc_info)
