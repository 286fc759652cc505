"""The page that shows one entry's audit."""

import re

import httpx
from playwright.sync_api import expect

from tests.support.tampering import alter
from tests.web.screens import button, submit


def page_html(url):
    return httpx.get(url, trust_env=False).text


def test_an_audit_opens_with_its_verdict_before_any_form(table, serve):
    text = page_html(serve(table.given("roll mira 9,4")).links["Mira"] + "audit?entry=5")
    order = [text.index(words) for words in ("Taken on trust.", "Dispute #5", "Hope d12: 9, typed")]
    assert order == sorted(order)


def test_players_are_told_of_an_altered_entry(table, serve):
    links = serve(table.given("roll mira 10,4", "note a", "note b")).links
    assert "Mira rolls" in page_html(links["Players"])
    alter(table, '["Hope",12,10,', '["Hope",12,12,')
    for seat in ("Players", "Mira", "GM"):
        assert "Entry #5 is not as the ledger wrote it" in page_html(links[seat] + "audit?entry=5")
    assert "Entry #5 was altered" in page_html(links["Players"] + "replay")


def test_the_rollers_own_device_vouches_for_its_roll_and_no_other_does(table, serve, browser):
    link = serve(table).links["Mira"]
    with browser.new_context() as own, browser.new_context() as other:
        mine = own.new_page()
        theirs = other.new_page()
        mine.goto(link)
        mine.wait_for_selector("body[data-entry]")
        button(mine, "Agility").click()
        submit(mine)
        expect(mine.locator("#answer")).to_contain_text("Checked on this device")
        mine.goto(link + "audit?entry=5")
        expect(mine.locator(".audit")).to_contain_text("This device chose that word")
        theirs.goto(link + "audit?entry=5")
        expect(theirs.locator(".audit")).to_contain_text("Only the roller's own device")


def test_the_dispute_heads_the_page_and_each_ruling_says_whose_side_it_takes(table, serve):
    links = serve(table.given("roll mira 9,4", "dispute 5 cocked --by mira", "note on")).links
    text = page_html(links["GM"] + "audit?entry=5")
    assert text.index("“cocked”") < text.index("Taken on trust.")
    assert re.findall(r">(\w+) the entry <small>Sides with ([\w ]+)", text) == [
        ("Uphold", "the GM"),
        ("Correct", "Mira"),
        ("Strike", "Mira"),
    ]
    assert "whoever disputes a later entry" in page_html(links["GM"] + "audit?entry=4")
    table.given("uphold 5 --note 'it lay flat'")
    settled = page_html(links["Mira"] + "audit?entry=5")
    assert "The GM was right: #8 lets the entry stand. <em>“it lay flat”" in settled


def test_a_redo_is_disputed_as_the_entry_that_it_brought_back(table, serve):
    links = serve(table.given("damage mira 9", "undo", "redo")).links
    text = page_html(links["Mira"] + "audit?entry=7")
    assert re.findall(r">((?:Open|Dispute) #\d)", text) == ["Open #5", "Dispute #5"]


def test_a_disputed_undo_leads_to_its_entry_and_can_be_reversed(table, serve):
    links = serve(table.given("damage mira 9", "undo", "dispute 6 why --by mira", "note on")).links
    text = page_html(links["GM"] + "audit?entry=6")
    assert "Open #5" in text
    assert "Reverse the entry <small>Sides with Mira." in text
    table.given("rewind 5")
    assert "Mira disputed this" in page_html(links["GM"] + "audit?entry=6")
