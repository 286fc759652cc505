"""An entry that is edited in the database is pointed out on every seat's screen."""

import json
import time
from pathlib import Path

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ledger.core.refusals import Damaged
from ledger.web import damage_check
from tests.hosting.conftest import command
from tests.support.tampering import alter
from tests.web.screens import LAPTOP, PHONE, TV

SEATS = ("GM", "Players", "Mira")
AS_A_BROWSER = {"Accept": "text/html,*/*"}
TRUE_DIE = '["Hope",12,10,'
FALSE_DIE = '["Hope",12,12,'


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, timeout=20) as client:
        yield client


def with_notes(table, count):
    with table.open() as campaign:
        campaign.atomically(lambda: [campaign.run(f"note day {day}") for day in range(count)])
    return table


def wait_for_update(client, link, *, is_warned):
    deadline = time.monotonic() + 20
    while bool((update := client.get(link + "now").json())["warning"]) != is_warned:
        assert time.monotonic() < deadline, update["warning"]
        time.sleep(0.1)
    return update


@pytest.mark.parametrize("later_entries", [0, 3, 200])
def test_every_seat_is_warned_until_the_entry_is_put_right(table, serve, client, later_entries):
    links = serve(with_notes(table.given("roll mira 10,4"), later_entries)).links
    assert client.get(links["Mira"] + "now").json()["warning"] == ""
    assert "Taken on trust" in client.get(links["Mira"] + "audit?entry=5").text
    alter(table, TRUE_DIE, FALSE_DIE)
    for seat in SEATS:
        warning = wait_for_update(client, links[seat], is_warned=True)["warning"]
        assert "Entry #5 was altered" in warning
        assert 'href="audit?entry=5"' in warning
        assert ("says what to do" in warning) == (seat == "GM")
        assert client.get(links[seat]).is_success
        assert "#5 is not as the ledger wrote it" in client.get(links[seat] + "audit?entry=5").text
    alter(table, FALSE_DIE, TRUE_DIE)
    for seat in SEATS:
        assert "Bram" in wait_for_update(client, links[seat], is_warned=False)["stage"]
    assert command(client, links["Mira"], "mark mira hp").is_success


def test_play_goes_on_under_the_warning_if_the_state_does_not_need_the_entry(table, serve, client):
    with_notes(with_notes(table, 90).given("roll mira 10,4"), 15)
    alter(table, TRUE_DIE, FALSE_DIE)
    served = serve(table)
    assert command(client, served.links["Mira"], "note still here").is_success
    update = wait_for_update(client, served.links["Players"], is_warned=True)
    assert "still here" in update["story"]
    assert "Hope 12" not in update["story"]
    assert "entry #95 does not match its hash" in served.stop()


def test_a_table_that_is_altered_before_anyone_opens_it_has_the_warning(table, serve, client):
    links = serve(table.given("roll mira 10,4", "note a")).links
    alter(table, TRUE_DIE, FALSE_DIE)
    assert client.get(links["Players"]).is_success
    assert "Entry #5" in client.get(links["Mira"] + "now").json()["warning"]
    assert "#5" in client.get(links["Mira"] + "audit?entry=5").text


def test_a_long_log_is_checked_a_step_at_a_time(table, monkeypatch):
    monkeypatch.setattr(damage_check, "ENTRIES_IN_A_STEP", 4)
    check = damage_check.DamageCheck()
    with with_notes(table, 7).open() as campaign:
        assert [check.step(campaign) for _ in range(4)] == [False, False, True, False]
        alter(table, "day 5", "day 9")
        assert not check.step(campaign)
        for _ in range(2):
            with pytest.raises(Damaged, match="#10 "):
                check.step(campaign)


def test_the_check_starts_again_in_an_older_file_that_is_put_back(table, monkeypatch):
    monkeypatch.setattr(damage_check, "ENTRIES_IN_A_STEP", 6)
    check = damage_check.DamageCheck()
    older = Path(table.location).read_bytes()
    with with_notes(table, 7).open() as campaign:
        assert not check.step(campaign)
        Path(table.location).write_bytes(older)
        assert [check.step(campaign) for _ in range(2)] == [False, True]


def test_a_refused_page_has_the_navigation_and_a_script_gets_only_the_words(table, serve, client):
    with_notes(table.given("roll mira 10,4"), 110)
    alter(table, TRUE_DIE, FALSE_DIE)
    link = serve(table).links["Mira"]
    refusals = {
        "luck": (404, "See the audit of #5"),
        "replay": (404, "Entry #5 was altered"),
        "audit?entry=999": (404, "There is no entry #999"),
        "log?before=x": (400, "must be a number"),
        "links": (403, "does not allow that"),
        "nowhere": (404, "no page at this address"),
    }
    for address, (status, words) in refusals.items():
        page = client.get(link + address, headers=AS_A_BROWSER)
        assert (page.status_code, words in page.text) == (status, True), address
        assert '<nav aria-label="Pages">' in page.text
        assert "Go to the table" in page.text
        assert "<" not in client.get(link + address).text


def test_a_stream_sends_the_whole_table_and_then_only_what_changes(table, serve, client):
    link = serve(table).links["Mira"]
    with client.stream("GET", link + "stream") as response:
        messages = (json.loads(line[6:]) for line in response.iter_lines() if "data: {" in line)
        whole = next(messages)
        assert whole == client.get(link + "now").json()
        table.when("note a quiet night")
        changes = next(messages)
    assert set(changes) == {"entry", "story", "latest"}
    assert whole | changes == client.get(link + "now").json()


def test_the_tv_shows_the_warning_and_opens_the_audit(table, serve, visit):
    tv = visit(serve(table.given("roll mira 10,4", "note a")).links["Players"], TV)
    alter(table, TRUE_DIE, FALSE_DIE)
    expect(tv.get_by_role("alert")).to_be_in_viewport(ratio=1)
    tv.get_by_role("link", name="See its audit").click()
    expect(tv.get_by_role("dialog")).to_contain_text("Entry #5 is not as the ledger wrote it")
    alter(table, FALSE_DIE, TRUE_DIE)
    expect(tv.locator("#warning")).to_have_count(0)


def test_axe_finds_nothing_in_the_warning_on_any_screen(table, serve, visit):
    links = serve(table.given("roll mira 10,4", "note a")).links
    alter(table, TRUE_DIE, FALSE_DIE)
    for who, device in (("GM", LAPTOP), ("Mira", PHONE), ("Players", TV)):
        page = visit(links[who], device)
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert Axe().run(page).response["violations"] == [], (who, scheme)
