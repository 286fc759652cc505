import asyncio
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ledger.club import Clerk, Club
from ledger.web import links
from ledger.web.directory import Directory
from ledger.web.lobby import Lobby
from tests.hosting.conftest import command, page
from tests.support.driver import Driver, ledger


@pytest.fixture(params=["folder", "database"])
def place(request):
    return "." if request.param == "folder" else request.getfixturevalue("club")


def made(place, name):
    return Driver(f"{place}/{name}.ledger").given(f"new {name}", f"add {name}son --hp 6")


def tokens(table):
    with table.open() as campaign:
        return {seat.name: token for token, seat in links.seats(campaign).items()}


def test_each_link_opens_its_own_campaign_and_follows_other_programs(place, start, client):
    ash, elm = made(place, "Ash"), made(place, "Elm")
    earlier = tokens(ash)
    served = start("serve", "--all", place)

    def link(token):
        return f"{served.origin}/t/{token}/"

    assert served.links == {
        "Ash.ledger": link(earlier["GM"]),
        "Elm.ledger": link(tokens(elm)["GM"]),
    }
    gm = served.links["Elm.ledger"]
    with page(client, link(earlier["Ashson"])) as shows:
        assert command(client, gm, "note only for elm").is_success
        ash.when("note only for ash")
        assert shows("only for ash")
    assert "Elm" not in client.get(link(earlier["GM"])).text
    assert "only for elm" in elm.when("log")
    for line in (f"-c {ash.location} status", "campaigns"):
        assert command(client, gm, line).status_code == 409
    assert "Usage" in command(client, gm, "status --help").json()["output"]
    elm.when("add Late --hp 6")
    assert client.get(link(tokens(elm)["Late"])).is_success
    assert client.get(link(tokens(made(place, "Oak"))["GM"])).is_success
    served.until("Oak.ledger")
    with page(client, link(earlier["Players"])) as shows, ash.open() as campaign:
        links.renew(campaign, "ashson")
        assert client.get(link(tokens(ash)["Ashson"])).is_success
    assert client.get(link(earlier["Ashson"])).status_code == 404
    assert "Usage" not in served.stop()


def test_a_damaged_campaign_or_a_copy_does_not_stop_the_rest(start, client):
    ash, elm = made(".", "Ash"), made(".", "Elm")
    tokens(ash)
    shutil.copy(ash.location, "A.ledger")
    ash.given("note after the copy", "backup Backup.ledger")
    Path("Torn.ledger").write_bytes(Path(elm.location).read_bytes()[:700])
    served = start("serve", "--all")
    assert set(served.links) == {"Ash.ledger", "Backup.ledger", "Elm.ledger"}
    assert "Torn.ledger cannot be served" in served.printed
    assert "A.ledger cannot be served: it has the same links as Ash.ledger" in served.printed
    elm.sql("UPDATE stored_events SET state = 'x' WHERE originator_id = 'entries'")
    assert client.get(served.links["Elm.ledger"]).status_code == 503
    assert "after the copy" in client.get(served.links["Ash.ledger"]).text
    backup = Driver("Backup.ledger")
    assert backup["entry"] == 3
    assert client.get(served.links["Backup.ledger"]).is_success
    assert backup["entry"] == 4


def test_a_table_is_opened_on_demand_and_let_go_when_idle(monkeypatch):
    token = tokens(made(".", "Ash"))["GM"]

    async def visit(club):
        directory, rooms = Directory(club, lambda *_: None), []
        directory.survey()

        async def app(*_):
            lobby._let_go()
            assert list(lobby._tables) == ["Ash.ledger"]

        lobby = Lobby(directory, lambda room: rooms.append(room) or app)
        clerk = Clerk(club, "Ash.ledger")
        first = await clerk.ask(lambda campaign: campaign)
        monkeypatch.setattr("ledger.club.IDLE_SECONDS", -1)
        for _ in range(2):
            await lobby({"path": f"/t/{token}/"}, None, None)
            lobby._let_go()
        assert (len(rooms), lobby._tables, club._open) == (2, {}, set())
        assert await clerk.ask(lambda campaign: campaign) is not first

    with closing(Club(".", whole=True)) as club:
        asyncio.run(visit(club))


def test_slips_are_refused():
    assert "nothing at nowhere" in ledger("serve --all nowhere --port 0").said
    assert "goes with --all" in ledger("serve .").said
    assert "Links page" in ledger("serve --all --renew gm").said


@pytest.mark.skipif(sys.platform != "linux", reason="the measure reads /proc")
def test_two_servers_share_a_database_and_killing_one_loses_nothing(club, client):
    from benchmarks import hosting

    tables = hosting.set_up(club, 4, rolls=1)
    with hosting.served(club) as first, hosting.served(club) as second:
        gm, watch, *_ = next(iter(tables.values()))
        with page(client, f"http://127.0.0.1:{second.port}/t/{watch}/") as shows:
            command(client, f"http://127.0.0.1:{first.port}/t/{gm}/", "note from the first")
            assert shows("from the first")
        found = asyncio.run(hosting.load(club, tables, first, rate=10, seconds=1))
        assert (found.pages, found.never_arrived, 0 < found.connections <= 20) == (20, 0, True)
        after = asyncio.run(hosting.failover(tables, first, second, writes=24))
    assert (after.acknowledged, after.lost, after.twice, after.sent_again > 0) == (24, 0, 0, True)
