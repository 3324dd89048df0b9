"""The server's side of a stream's connection. Workers import this before Django has started."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from stormcourt.live.frames import chunk


class StreamingProtocol(HttpToolsProtocol):
    """Lends the connection to the route, so that a fan-out is one write each and wakes no task."""

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"]["transport"] = self.transport

    def shutdown(self) -> None:
        """uvicorn would wait for each stream to finish, which it never does."""
        if self.cycle and self.cycle.scope["state"].get("streaming"):
            hang_up(self.transport)
        else:
            super().shutdown()


def hang_up(transport: asyncio.Transport) -> None:
    if transport.is_closing():
        return
    if transport.get_write_buffer_size():
        transport.abort()
    else:
        transport.write(chunk(b""))
        transport.close()
