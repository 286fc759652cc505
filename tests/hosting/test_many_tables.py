"""One server with many campaigns, and campaigns that are copied, replaced or removed under it."""

import asyncio
import os
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from ledger.hosting import CampaignPool, CampaignWorker
from ledger.web import links
from ledger.web.link_index import LinkIndex
from ledger.web.open_tables import TableRouter
from tests.hosting.conftest import command, page
from tests.hosting.test_links import copy_of, renew, tokens
from tests.support.driver import Driver, ledger
from tests.support.systems import rename


@pytest.fixture(params=["folder", "database"])
def place(request):
    return "." if request.param == "folder" else request.getfixturevalue("club")


def new_campaign(place, name):
    return Driver(f"{place}/{name}.ledger").given(f"new {name}", f"add {name}son --hp 6")


def test_each_link_opens_its_own_campaign_and_follows_other_programs(place, start, client):
    ash = new_campaign(place, "Ash")
    elm = new_campaign(place, "Elm")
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
    assert "Usage" in command(client, gm, "status --help").json()["report"]
    elm.when("add Late --hp 6")
    assert client.get(link(tokens(elm)["Late"])).is_success
    assert client.get(link(tokens(new_campaign(place, "Oak"))["GM"])).is_success
    served.until("Oak.ledger")
    with page(client, link(earlier["Players"])) as shows, ash.open() as campaign:
        links.renew(campaign, "ashson")
        assert client.get(link(tokens(ash)["Ashson"])).is_success
    assert client.get(link(earlier["Ashson"])).status_code == 404
    assert "Usage" not in served.stop()


def test_a_damaged_campaign_or_a_copy_does_not_stop_the_rest(start, client):
    ash = new_campaign(".", "Ash")
    elm = new_campaign(".", "Elm")
    tokens(ash)
    shutil.copy(ash.location, "A.ledger")
    ash.given("note after the copy", "backup Backup.ledger")
    Path("Torn.ledger").write_bytes(Path(elm.location).read_bytes()[:700])
    served = start("serve", "--all")
    assert set(served.links) == {"Ash.ledger", "Backup.ledger", "Elm.ledger"}
    assert "Torn.ledger cannot be served" in served.printed
    assert "A.ledger cannot be served: it has the same links as Ash.ledger" in served.printed
    elm.sql("UPDATE stored_events SET state = 'x' WHERE originator_id = 'entries'")
    assert "was altered or damaged" in client.get(served.links["Elm.ledger"] + "now").text
    assert "after the copy" in client.get(served.links["Ash.ledger"]).text
    backup = Driver("Backup.ledger")
    assert backup["entry"] == 3
    assert client.get(served.links["Backup.ledger"]).is_success
    assert backup["entry"] == 4


def surveyed(place="."):
    """Return a function from a token to the file that it opens, on a server that just started."""
    with closing(CampaignPool(place, whole=True)) as pool:
        directory = LinkIndex(pool, lambda *_: None)
        directory.survey()
    return directory.name_for


@pytest.mark.parametrize(
    ("in_the_copy", "in_the_original", "opened"),
    [
        ([], [], "Witherwild.ledger"),
        (["reseal"], [], "Witherwild.ledger"),
        (["reseal"], ["note later"], "Witherwild.ledger"),
        (["dice d6"], [], None),
        (["dice d6"], ["note later"], None),
    ],
)
@pytest.mark.parametrize("copy", ["old.ledger", "Witherwild as it was.ledger"])
def test_shared_links_open_the_original_or_neither(copy, in_the_copy, in_the_original, opened):
    original = new_campaign(".", "Witherwild")
    token = tokens(original)["Witherwildson"]
    copy_of(original, copy).given(*in_the_copy)
    original.given(*in_the_original)
    assert surveyed()(token) == opened


@pytest.mark.parametrize("in_the_copy", [[], ["reseal"], ["note a"]])
def test_shared_links_open_neither_in_a_folder_that_was_copied(in_the_copy, caplog):
    Path("club").mkdir()
    original = new_campaign("club", "Witherwild")
    token = tokens(original)["GM"]
    copy_of(original, "club/old.ledger")
    shutil.copytree("club", "moved")
    copy = Driver("moved/old.ledger").given(*in_the_copy)
    assert surveyed("moved")(token) is None
    assert "old.ledger cannot be served: it has the same links as Witherwild.ledger" in caplog.text
    renew(copy, "all")
    assert surveyed("moved")(token) == "Witherwild.ledger"


def test_a_running_server_gives_the_links_back_to_the_original_and_keeps_them_there():
    original = new_campaign(".", "Witherwild")
    token = tokens(original)["GM"]
    copy = copy_of(original, "old.ledger")
    rename(original.location, "aside")
    with closing(CampaignPool(".", whole=True)) as pool:
        directory = LinkIndex(pool, lambda *_: None)
        directory.survey()
        rename("aside", original.location)
        for lines in ([], ["note stray"]):
            copy.given(*lines)
            directory.survey()
            assert directory.name_for(token) == "Witherwild.ledger"


def status_in_the_end(client, link, expected):
    """Return a link's status, once the server has had time to notice a change to its files."""
    for _ in range(200):
        if (status := client.get(link).status_code) == expected:
            break
        time.sleep(0.1)
    return status


@pytest.mark.parametrize("has_written", [False, True])
def test_a_link_never_opens_the_campaign_that_replaced_its_own(start, client, has_written):
    ash = new_campaign(".", "Ash")
    elm = Driver("elm.bak").given("new Elm", "note Zzyzx --secret")
    elms_gm = tokens(elm)["GM"]
    served = start("serve", "--all")
    gm = served.links["Ash.ledger"]
    assert (command(client, gm, "note a") if has_written else client.get(gm)).is_success
    rename(elm.location, ash.location)
    answers = [client.get(gm + "log"), client.get(gm + "log")]
    answers += [command(client, gm, line) for line in ("log", "log", "note intruder")]
    assert [answer.text for answer in answers if answer.is_success or "Zzyzx" in answer.text] == []
    assert ash["entry"] == 2
    assert status_in_the_end(client, f"{served.origin}/t/{elms_gm}/", 200) == 200
    assert command(client, f"{served.origin}/t/{elms_gm}/", "note welcome").is_success


def test_a_renewed_link_cannot_write_before_the_server_has_noticed(start, client):
    ash = new_campaign(".", "Ash")
    gm = start("serve").links["GM"]
    assert command(client, gm, "note a").is_success
    renew(ash, "gm")
    assert command(client, gm, "note b").status_code == 404
    assert ash["entry"] == 3


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_removed_campaign_leaves_its_open_links_and_no_player_sees_its_path(
    start, client, options
):
    ash = new_campaign(".", "Ash")
    served = start("serve", *options)
    player = f"{served.origin}/t/{tokens(ash)['Ashson']}/"
    with client.stream("GET", player + "stream") as stream:
        lines = stream.iter_lines()
        next(line for line in lines if line.startswith("data: {"))
        rename(ash.location, "aside")
        tap = {"id": "12345678", "line": "note a"}
        answer = client.post(player + "act", json=tap, headers={"Origin": served.origin})
        assert not answer.is_success
        assert "Ash.ledger" not in answer.text
        assert not any("Ashson" in line for line in lines)
    assert client.get(player).status_code == 404
    rename("aside", ash.location)
    assert status_in_the_end(client, player, 200) == 200


def test_a_running_server_seals_an_older_file_afresh_and_revives_no_link(start, client):
    ash = new_campaign(".", "Ash")
    served = start("serve")
    older = copy_of(ash, "older.bak")
    renew(ash.given("dice d6"), "ashson")
    renewed = f"{served.origin}/t/{tokens(ash)['Ashson']}/"
    with page(client, renewed) as shows:
        rename(older.location, ash.location)
        assert shows("shuffled afresh")
        served.until("is an older file that was put back")
        served.until("That link stays closed")
    assert client.get(served.links["Ashson"]).status_code == 404
    assert client.get(renewed + "now").json()["draw"][:2] == [3, 0]


def test_a_running_server_gives_the_new_link_when_a_file_without_links_is_put_back(start, client):
    ash = new_campaign(".", "Ash")
    older = copy_of(ash, "older.bak")
    served = start("serve")
    before = served.links["GM"]
    rename(older.location, ash.location)
    assert client.get(before).status_code == 404
    served.until("give out the new ones")
    served.until(tokens(ash)["GM"])
    assert client.get(served.links["GM"]).is_success


def test_a_table_is_opened_on_demand_and_let_go_when_idle(monkeypatch):
    token = tokens(new_campaign(".", "Ash"))["GM"]

    async def visit(pool):
        directory = LinkIndex(pool, lambda *_: None)
        rooms = []
        directory.survey()

        async def app(*_):
            lobby._close_idle_tables()
            assert list(lobby._tables) == ["Ash.ledger"]

        lobby = TableRouter(directory, lambda room: rooms.append(room) or app)
        worker = CampaignWorker(pool, "Ash.ledger")
        first = await worker.run(lambda campaign: campaign)
        monkeypatch.setattr("ledger.hosting.pool.IDLE_SECONDS", -1)
        for _ in range(2):
            await lobby({"path": f"/t/{token}/"}, None, None)
            lobby._close_idle_tables()
            pool.close_idle()
        assert len(rooms) == 2
        assert lobby._tables == {}
        assert pool._open_workers == set()
        assert await worker.run(lambda campaign: campaign) is not first

    with closing(CampaignPool(".", whole=True)) as pool:
        asyncio.run(visit(pool))


def test_options_that_do_not_go_together_or_name_no_folder_are_refused():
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
        load = asyncio.run(hosting.load(club, tables, first, rate=10, seconds=1))
        assert load.pages == 20
        assert load.never_arrived == 0
        assert 0 < load.connections <= 20
        after = asyncio.run(hosting.failover(tables, first, second, writes=24))
    assert after.acknowledged == 24
    assert after.lost == 0
    assert after.twice == 0
    assert after.sent_again > 0


def holds_a_campaign(process):
    """Return whether a process has a campaign's file open, as far as Linux shows that."""
    files = Path(f"/proc/{process.pid}/fd").glob("*")
    return any(os.path.realpath(file).endswith(".ledger") for file in files)


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_an_idle_server_holds_no_file_so_a_rename_can_replace_it(start, client, options):
    ash = new_campaign(".", "Ash")
    gm = tokens(ash)["GM"]
    served = start("serve", *options)
    link = f"{served.origin}/t/{gm}/"
    with page(client, link) as shows:
        assert command(client, link, "note here").is_success
        assert client.get(link + "log").is_success
        # The server opens the file for a moment now and then, to look for changes.
        assert not all(time.sleep(0.01) or holds_a_campaign(served.process) for _ in range(200))
        rename(copy_of(ash, "newer.bak").given("note elsewhere").location, ash.location)
        assert shows("elsewhere")
