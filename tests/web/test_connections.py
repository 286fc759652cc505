"""The server closes a connection that sends no request. The clock is simulated."""

import asyncio
import socket
from contextlib import ExitStack, closing

import pytest
import uvicorn
from uvicorn.server import ServerState

from ledger.web import connections
from ledger.web.connections import IDLE_TIMEOUT_SECONDS

REQUEST = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
STREAM_REQUEST = b"GET /stream HTTP/1.1\r\nHost: localhost\r\n\r\n"
UNFINISHED_REQUEST = b"GET / HTTP/1.1\r\nHost: "


class SimulatedClockLoop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now

    def advance(self, seconds):
        """Move the clock on, and run everything that is then ready."""
        self.now += seconds
        for _ in range(10):
            self.run_until_complete(asyncio.sleep(0))


async def app(scope, receive, send):
    """Answer at once. The answer to /stream stays open until the client leaves."""
    is_stream = scope["path"] == "/stream"
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"hello", "more_body": is_stream})
    while is_stream and (await receive())["type"] != "http.disconnect":
        pass


class Client:
    """One end of a socket pair, whose other end speaks the server's HTTP."""

    def __init__(self, loop, own_end):
        self.loop = loop
        self.socket = own_end
        self.socket.setblocking(False)
        self.received = b""

    def send(self, data):
        self.socket.sendall(data)
        self.loop.advance(0)

    def is_open_after(self, seconds):
        self.loop.advance(seconds)
        try:
            while data := self.socket.recv(4096):
                self.received += data
        except BlockingIOError:
            return True
        return False


@pytest.fixture
def client():
    config = uvicorn.Config(app, log_config=None)
    with ExitStack() as stack:
        loop = stack.enter_context(closing(SimulatedClockLoop()))
        own_end, servers_end = map(stack.enter_context, socket.socketpair())

        def protocol():
            return connections.protocol_with_idle_timeout()(config, ServerState(), {})

        loop.run_until_complete(loop.connect_accepted_socket(protocol, servers_end))
        yield Client(loop, own_end)
        own_end.close()
        loop.advance(0)


def test_a_connection_that_sends_nothing_is_closed_at_the_timeout(client):
    assert client.is_open_after(IDLE_TIMEOUT_SECONDS - 1)
    assert not client.is_open_after(2)


def test_sending_a_request_a_little_at_a_time_does_not_put_off_the_timeout(client):
    client.send(UNFINISHED_REQUEST)
    assert client.is_open_after(IDLE_TIMEOUT_SECONDS - 1)
    client.send(b"local")
    assert not client.is_open_after(2)


def test_the_timeout_starts_again_after_each_answer(client):
    assert client.is_open_after(IDLE_TIMEOUT_SECONDS - 1)
    client.send(REQUEST)
    client.send(UNFINISHED_REQUEST)
    assert client.is_open_after(IDLE_TIMEOUT_SECONDS - 1)
    assert b"hello" in client.received
    assert not client.is_open_after(2)


def test_a_page_that_only_listens_to_its_stream_stays_connected(client):
    client.send(STREAM_REQUEST)
    assert client.is_open_after(100 * IDLE_TIMEOUT_SECONDS)
    assert b"hello" in client.received
