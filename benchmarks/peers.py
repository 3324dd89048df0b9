"""What Stormcourt is measured against. Run as `python -m benchmarks.peers NAME PORT`.

Each streams at /events and, on a request to /send/SIZE, sends every reader a message of that many bytes.
"""

import asyncio
import sys
from typing import Any

import uvloop


class Bare(asyncio.Protocol):
    """The machine's limit: no HTTP parser, no framework, one write each."""

    readers: list[asyncio.Transport] = []

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        path = data.split(b" ")[1]
        if path == b"/events":
            self.readers.append(self.transport)
            self.transport.write(b"HTTP/1.1 200 OK\r\n\r\ndata: hello\n\n\r\n")
            return
        self.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
        message = b"data: %s\n\n\r\n" % (b"x" * int(path.rpartition(b"/")[2]))
        for reader in self.readers:
            reader.write(message)


async def bare(port: int) -> None:
    server = await asyncio.get_running_loop().create_server(Bare, "127.0.0.1", port, backlog=8192)
    await server.serve_forever()


urlpatterns: list[Any] = []


def stock_django(port: int) -> None:
    """Django's own ASGI handler and usual middleware, with django-eventstream and an empty view."""
    import django
    import uvicorn
    from django.conf import settings
    from django.core.asgi import get_asgi_application
    from django.http import HttpResponse
    from django.urls import path

    settings.configure(
        SECRET_KEY="benchmark",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django_eventstream"],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
        ],
        SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    )
    django.setup()
    from django_eventstream import send_event, views

    def send(request: Any, size: int) -> HttpResponse:
        send_event("match", "message", "x" * size, json_encode=False)
        return HttpResponse()

    urlpatterns.append(path("events", views.events, {"channels": ["match"]}))
    urlpatterns.append(path("send/<int:size>", send))
    urlpatterns.append(path("ping", lambda request: HttpResponse()))
    options: dict[str, Any] = {"backlog": 8192, "timeout_keep_alive": 600, "timeout_graceful_shutdown": 1}
    uvicorn.run(get_asgi_application(), port=port, log_level="critical", lifespan="off", **options)


def command(name: str) -> list[str]:
    return [sys.executable, "-m", "benchmarks.peers", name]


if __name__ == "__main__":
    if sys.argv[1] == "bare":
        uvloop.run(bare(int(sys.argv[2])))
    else:
        stock_django(int(sys.argv[2]))
