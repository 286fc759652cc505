"""The listening socket keeps working on an event loop that behaves as Windows' does."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.hosting import windows_loop
from tests.hosting.conftest import command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it imitates Windows")
AS_ON_WINDOWS = [sys.executable, windows_loop.__file__]


def test_the_table_loads_after_the_first_page_has_made_its_campaign(start, client):
    served = start("serve", program=AS_ON_WINDOWS)
    first_page = served.links["GM"]
    response = client.post(
        first_page,
        data={"name": "The Fens", "game": "daggerheart"},
        headers={"Origin": served.origin, "Connection": "close"},
        follow_redirects=True,
    )
    assert response.status_code == 200
    assert "Set the table" in response.text
    assert command(client, str(response.url), "add Mira --hp 6").json()["entry"] == 2
    assert client.get(first_page).status_code == 404
    assert str(response.url) in served.stop()


def test_a_client_that_drops_while_it_is_accepted_locks_nobody_out(table, start, client):
    served = start("serve", program=AS_ON_WINDOWS)
    Path("drop").touch()
    dropped = socket.create_connection(("127.0.0.1", served.port), 20)
    with dropped, suppress(ConnectionError):
        assert dropped.recv(1) == b""
    assert not Path("drop").exists()
    assert "Mira" in client.get(served.links["GM"]).text
