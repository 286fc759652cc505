"""The page in real Chromium."""

import hashlib
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ledger.web import pages
from projections.countdowns import clocks
from projections.replay import replay
from tests.support.driver import Driver

PHONE = {"width": 390, "height": 844}
SAME_AS_DRAWN = """(blocks, drawn) => blocks.length > 0 && blocks.every((block) =>
    block.innerHTML ===
    Object.assign(block.cloneNode(), { innerHTML: drawn[block.dataset.block] }).innerHTML)"""


@pytest.fixture
def visit(browser):
    contexts, faults = [], []

    def open_page(url, live=True):
        contexts.append(browser.new_context(viewport=PHONE))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console",
            lambda message: "Content Security" in message.text and faults.append(message.text),
        )
        page.goto(url)
        if live:
            page.wait_for_selector("body[data-entry]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def test_two_players_and_a_gm_play_and_settle_a_dispute(table, serve, visit):
    links = serve(table.given("note zzyzx --secret")).links
    gm, mira, bram = (visit(links[name]) for name in ("GM", "Mira", "Bram"))
    bram.get_by_label("Difficulty").fill("12")
    mira.get_by_label("agility").check()
    mira.get_by_role("button", name="Roll the Duality Dice").dblclick()
    expect(mira.locator("#answer")).to_contain_text("Checked on this device")
    expect(bram.locator("#story")).to_contain_text("Mira rolls Agility")
    expect(bram.get_by_label("Difficulty")).to_have_value("12")
    assert table["entry"] == 6

    bram.locator("#entry-6").click()
    bram.get_by_label("What is wrong with it?").fill("wrong trait")
    bram.keyboard.press("Enter")
    gm.get_by_role("link", name="#6 disputed").click()
    expect(gm.get_by_role("dialog")).to_contain_text("wrong trait")
    gm.get_by_label("It should have been").fill("roll mira strength")
    gm.get_by_role("button", name="Correct").click()
    expect(mira.locator("#entry-6")).to_contain_text("corrected by #8")
    gm.get_by_role("button", name="Undo").click()
    expect(mira.get_by_role("link", name="#6 disputed")).to_be_visible()
    assert ["zzyzx" in page.content() for page in (gm, mira, bram)] == [True, False, False]


def test_a_terminals_command_shows_up_and_players_pick_their_moves(table, serve, visit):
    page = visit(serve(table).links["Bram"])
    table.given("mark bram hp 7")
    page.get_by_role("button", name="Avoid Death").click()
    expect(page.locator(".mine")).to_contain_text("unconscious")
    table.given("clear bram hp", "rest short")
    page.locator("summary", has_text="Tend to wounds").click()
    page.get_by_role("button", name="Tend to wounds").click()
    expect(page.locator(".underway")).to_contain_text("Bram: clears")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_page_catches_up_after_its_connection_drops(table, serve, visit):
    served = serve(table)
    page = visit(served.links["Players"])
    served.stop()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    serve(table.given("note while you were out"), "--port", served.origin.rpartition(":")[2])
    expect(page.locator("#story")).to_contain_text("while you were out", timeout=15_000)


def test_a_lost_answer_is_asked_for_again_and_counts_once(table, serve, visit):
    page = visit(serve(table).links["Mira"])
    page.route("**/act", lambda route: (route.fetch(), route.abort()), times=2)
    page.get_by_role("button", name="Mark HP").click()
    expect(page.locator("#answer")).to_contain_text("Mira marks 1 HP")
    assert table["Mira.hp.marked"] == 1


@pytest.mark.parametrize(
    ("cheat", "caught"),
    [({"salt": "chosen by the host"}, "left out your salt"), ({"draw": None}, "used another draw")],
)
def test_the_browser_catches_a_host_that_steers_the_roll(table, serve, visit, cheat, caught):
    def steer(route):
        if "draw" in cheat:
            table.given("dice d6 --secret")
        route.continue_(post_data=json.dumps(route.request.post_data_json | cheat))

    page = visit(serve(table).links["Mira"])
    page.route("**/act", steer)
    page.get_by_role("button", name="Roll the Duality Dice").click()
    expect(page.locator("#answer")).to_contain_text(caught)


def test_the_browsers_sha256_is_sha256(table, serve, visit):
    page = visit(serve(table).links["Mira"])
    script = (
        "async () => { const p = await import(new URL('static/proof.js', location)); "
        "return [...Array(200).keys()].map((n) => p.hex(p.sha256(Array(n).fill(n)))) }"
    )
    assert page.evaluate(script) == [
        hashlib.sha256(bytes([size] * size)).hexdigest() for size in range(200)
    ]


def test_a_planted_secret_is_in_no_response_that_a_players_browser_gets(table, serve, browser):
    links = serve(
        table.given("countdown add zzyzx 9 --kind standard --secret", "note zzyzx --secret")
    ).links
    page, responses = browser.new_page(), []
    # The stream never ends, so its messages are read as they arrive.
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on(
        "Network.eventSourceMessageReceived", lambda message: responses.append(message["data"])
    )
    page.route(
        lambda url: not url.endswith("stream"),
        lambda route: (
            responses.append((got := route.fetch()).text()),
            route.fulfill(response=got),
        ),
    )
    page.goto(links["Mira"])
    page.wait_for_selector("body[data-entry]")
    page.get_by_role("button", name="Roll the Duality Dice").click()
    page.locator("#entry-7").click()
    expect(page.get_by_role("dialog")).to_contain_text("sealed")
    page.goto(links["Mira"] + "replay")
    page.context.close()
    assert sum("Mira rolls" in text for text in responses) >= 4
    assert not [text for text in responses if "zzyzx" in text]


@pytest.mark.parametrize("offline", [False, True])
def test_the_slider_scrubs_and_plays_live_and_in_the_offline_recap(serve, visit, offline):
    table = Driver().given("demo", "export recap.html --session 3")
    page = visit(
        Path("recap.html").absolute().as_uri()
        if offline
        else serve(table).links["Players"] + "replay",
        live=False,
    )
    odo, slider = page.locator(".stage .card-5"), page.get_by_role("slider")
    expect(odo).to_contain_text("dead")
    slider.press("Home")
    expect(odo).not_to_contain_text("dead")
    slider.fill("22")
    expect(odo).to_contain_text("dying")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".current")).not_to_contain_text("#85")
    page.get_by_role("button", name="Pause").click()
    assert (page.locator(".signs .death").count(), page.locator(".signs .rest").count()) == (1, 1)
    if not offline:
        page.locator(".story a", has_text="#85").click()
        expect(page.get_by_role("dialog")).to_contain_text("#83")


def test_a_long_recap_has_contents_and_draws_each_chapter_as_the_server_would(visit):
    table = Driver().given("demo", "export recap.html")
    page = visit(Path("recap.html").absolute().as_uri(), live=False)
    page.get_by_role("link", name="Session 2: The mill race").click()
    session = page.locator(":target")
    expect(session.get_by_text("The long rest is interrupted").first).to_be_in_viewport()
    session.locator("summary").click()
    expect(session.locator(".current")).to_contain_text("Session 2 ends")
    with table.open() as campaign:
        view = campaign.for_players()
        for at, beat in enumerate(replay(view, session=2).beats):
            session.get_by_role("slider").fill(str(at))
            blocks = pages.blocks(view.game.panel(beat.table), clocks(beat.table))
            drawn = {key: str(pages.macro(name, *given)) for key, name, given in blocks}
            assert session.locator(".block").evaluate_all(SAME_AS_DRAWN, drawn)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_renewed_link_shows_its_code_and_closes_the_old_page(table, serve, visit):
    links = serve(table).links
    mira, gm = visit(links["Mira"]), visit(links["GM"] + "links", live=False)
    table.given("set mira --name Myra")
    expect(mira.locator(".seat")).to_have_text("Myra")
    gm.on("dialog", lambda dialog: dialog.accept())
    gm.locator("summary", has_text="Mira").click()
    gm.get_by_role("button", name="Renew").click()
    expect(gm.locator("details[open] summary")).to_have_text("Myra")
    expect(mira.locator("body")).to_contain_text("Ask the GM for your link")


def test_a_refusal_goes_once_a_command_succeeds(table, serve, visit):
    gm = visit(serve(table).links["GM"])
    for line, refusals in (("roll nobody", 1), ("note hello", 0)):
        gm.get_by_label("Command", exact=True).fill(line)
        gm.keyboard.press("Enter")
        expect(gm.locator("#answer .bad")).to_have_count(refusals)
