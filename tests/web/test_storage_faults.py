"""Only the GM is shown a storage fault's own text, which can name a file on the host."""

import uuid
from pathlib import Path

import httpx
import pytest

from tests.support.systems import posix_only
from tests.support.tampering import alter


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, timeout=20) as client:
        yield client


@posix_only("only there does SQLite refuse to follow a symbolic link")
def test_a_player_is_not_shown_the_name_of_a_file_that_cannot_be_written(table, serve, client):
    served = serve(table)
    # SQLite will not follow a link to create its journal, so it can still read but not write.
    Path(f"{table.location}-journal").symlink_to("nowhere")

    def answer_to(seat):
        action = {"id": uuid.uuid4().hex, "line": "mark mira hp"}
        headers = {"Origin": served.origin}
        return client.post(served.links[seat] + "act", json=action, headers=headers)

    for_the_gm = answer_to("GM")
    for_the_player = answer_to("Mira")
    assert for_the_gm.status_code == 409
    assert for_the_player.status_code == 409
    assert table.location in for_the_gm.text.lower()
    assert table.location not in for_the_player.text.lower()
    assert "Tell the GM" in for_the_player.json()["error"]


def test_a_player_is_told_which_entry_is_damaged_but_not_how(table, serve, client):
    table.given("note the bridge", *(f"note day {day}" for day in range(120)))
    alter(table, "the bridge", "the tunnel")
    served = serve(table)

    for_the_gm = client.get(served.links["GM"] + "log?find=tunnel").text
    for_the_player = client.get(served.links["Mira"] + "log?find=tunnel").text
    assert "hash" in for_the_gm
    assert "hash" not in for_the_player
    assert "#5" in for_the_player
    assert "Tell the GM" in for_the_player
