"""The page in real Chromium."""

import hashlib
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ledger.web.table_blocks import table_blocks
from projections.countdowns import clocks
from projections.replay import replay
from tests.support.driver import Driver
from tests.web.screens import LAPTOP, PHONE, button, first_box, real_dice, submit, tab

WIDTH = PHONE["viewport"]["width"]
# Whether each block in the browser has the HTML that the server drew for it.
SAME_AS_DRAWN = """(blocks, drawn) => blocks.length > 0 && blocks.every((block) =>
    block.innerHTML ===
    Object.assign(block.cloneNode(), { innerHTML: drawn[block.dataset.block] }).innerHTML)"""


def test_two_players_and_a_gm_play_and_settle_a_dispute(table, serve, visit):
    table.given("note zzyzx --secret", "countdown add Escape 6 --kind progress")
    links = serve(table).links
    gm = visit(links["GM"], LAPTOP)
    mira = visit(links["Mira"])
    button(mira, "Agility +2").click()
    mira.get_by_label("Escape").check()
    mira.get_by_label("Difficulty, if you know it", exact=True).fill("14")
    real_dice(mira, 6, 4)
    table.given("note meanwhile")
    expect(mira.locator("#story")).to_contain_text("meanwhile")
    submit(mira)
    expect(mira.locator("#answer .die")).to_have_text(["6 Hope", "4 Fear"])

    mira.locator("#answer a").click()
    expect(mira.get_by_role("dialog")).to_contain_text("Taken on trust")
    button(mira, "Dispute #8").click()
    mira.get_by_label("What is wrong with it").fill("the rope gave +2")
    # Its button is where the last tap was, so any sooner this would count as a double tap.
    mira.wait_for_timeout(700)
    submit(mira)
    tab(mira, "Table")
    mira.locator("#entry-8").click()
    gm.get_by_role("link", name="#8 disputed").click()
    expect(gm.get_by_role("dialog")).to_contain_text("the rope gave +2")
    button(gm, "Correct").click()
    gm.locator("[name=mod]").fill("2")
    expect(gm.locator(".preview")).to_contain_text("Escape 6 → 4")
    assert table["entry"] == 9
    submit(gm)
    expect(mira.get_by_role("dialog")).to_contain_text("Mira was right")
    expect(mira.locator("#latest")).to_contain_text("14 against 14")
    expect(gm.locator("#undo")).to_contain_text("#10 (Corrected #8)")
    gm.locator("#undo").click()
    expect(gm.get_by_role("link", name="#8 disputed")).to_be_visible()
    assert ["zzyzx" in page.content() for page in (gm, mira)] == [True, False]


def test_a_ruling_offers_to_drop_or_forgive_and_keeps_a_secret(table, serve, visit):
    table.given("roll mira 9,4", "spend mira hope 3", "dice d20 --secret")
    gm = visit(serve(table).links["GM"] + "audit?entry=5", LAPTOP)
    button(gm, "Strike").click()
    expect(gm.get_by_label("Forgive")).to_be_visible()
    expect(gm.locator(".form > button")).to_be_disabled()
    gm.get_by_label("Drop #6").check()
    submit(gm)
    expect(gm.locator("main")).to_contain_text("Not in force")
    assert table["Mira.hope.value"] == 2

    gm.goto(gm.url.replace("=5", "=7"))
    button(gm, "Correct").click()
    gm.locator("[name=expression]").fill("d20+77")
    submit(gm)
    assert ["77" in table.when(f"log {view}") for view in ("", "--players")] == [True, False]


def test_a_terminals_command_shows_up_and_players_pick_their_moves(table, serve, visit):
    page = visit(serve(table).links["Bram"])
    table.given("mark bram hp 7")
    button(page, "Avoid Death").click()
    submit(page)
    expect(page.locator("#mine")).to_contain_text("unconscious")
    table.given("clear bram hp", "rest short")
    button(page, "Tend to wounds").click()
    expect(page.get_by_label("Bram", exact=True)).to_be_checked()
    submit(page)
    expect(page.locator(".underway")).to_contain_text("Bram: clears")
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH


@pytest.mark.representative
def test_a_page_catches_up_after_its_connection_drops(table, serve, visit):
    served = serve(table)
    page = visit(served.links["Players"])
    served.stop()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    serve(table.given("note while you were out"), "--port", served.origin.rpartition(":")[2])
    expect(page.locator("#story")).to_contain_text("while you were out", timeout=15_000)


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
    button(page, "Agility").click()
    submit(page)
    expect(page.locator("#answer")).to_contain_text(caught)


def test_the_browsers_sha256_is_sha256(table, serve, visit):
    page = visit(serve(table).links["Mira"])
    script = """async () => {
        const { sha256 } = await import(new URL("static/sha256.js", location));
        return [...Array(200).keys()].map((size) => [...sha256(Array(size).fill(size))]);
    }"""
    assert page.evaluate(script) == [
        list(hashlib.sha256(bytes([size] * size)).digest()) for size in range(200)
    ]


def test_a_planted_secret_is_in_no_response_that_a_players_browser_gets(table, serve, browser):
    links = serve(
        table.given("countdown add zzyzx 9 --kind standard --secret", "note zzyzx --secret")
    ).links
    page = browser.new_page()
    responses = []
    # The stream never ends, so its messages are read as they arrive.
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on(
        "Network.eventSourceMessageReceived", lambda message: responses.append(message["data"])
    )

    def record_response(route):
        response = route.fetch()
        responses.append(response.text())
        route.fulfill(response=response)

    page.route(lambda url: not url.endswith("stream"), record_response)
    page.goto(links["Mira"])
    page.wait_for_selector("body[data-entry]")
    button(page, "Agility").click()
    submit(page)
    tab(page, "Table")
    page.locator("#entry-7").click()
    expect(page.get_by_role("dialog")).to_contain_text("sealed")
    page.goto(links["Mira"] + "replay")
    page.wait_for_selector("body[data-entry]")
    page.unroute_all(behavior="ignoreErrors")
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
    odo = page.locator(".stage .card-13")
    slider = page.get_by_role("slider")
    expect(page.locator(".current")).to_contain_text("ends" if offline else "begins")
    slider.press("End")
    expect(odo).to_contain_text("dead")
    slider.press("Home")
    expect(odo).not_to_contain_text("dead")
    slider.fill("22")
    expect(odo).to_contain_text("dying")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".current")).not_to_contain_text("#90")
    page.get_by_role("button", name="Pause").click()
    assert page.locator(".signs .death").count() == 1
    assert page.locator(".signs .rest").count() == 1
    if not offline:
        page.locator(".story li", has_text="#90").first.click()
        page.get_by_role("link", name="Show it as it was played").click()
        expect(page.locator(".story")).to_contain_text("Undid #88")
        expect(page.locator(".current")).to_contain_text("#90")
        page.get_by_role("link", name="Audit").click()
        expect(page.get_by_role("dialog")).to_contain_text("#88")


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
        for index, beat in enumerate(replay(view, session=2).entries):
            session.get_by_role("slider").fill(str(index))
            blocks = table_blocks(view.game.panel(beat.table), clocks(beat.table))
            drawn = {block.key: str(block.render()) for block in blocks}
            assert session.locator(".block").evaluate_all(SAME_AS_DRAWN, drawn)
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH


def test_links_follow_the_party_and_a_renewed_one_closes_the_old_page(table, serve, visit):
    links = serve(table).links
    mira = visit(links["Mira"])
    gm = visit(links["GM"] + "links")
    expect(gm.locator("main")).to_contain_text("--host 0.0.0.0")
    table.given("set mira --name Myra")
    expect(mira.locator("#mine h3")).to_have_text("Myra")
    button(gm, "Copy the link for Myra").click()
    expect(gm.locator("#answer")).to_contain_text("Copied.")
    button(gm, "Renew the link for Myra").click()
    button(gm, "Yes").click()
    expect(gm.locator("#link-2 .renewed")).to_be_visible()
    expect(mira.locator("body")).to_contain_text("Ask the GM for your link")


def test_twenty_tabs_share_one_stream_and_outlive_the_one_that_held_it(table, serve, visit):
    links = [*serve(table).links.values()]
    tabs = [visit(links[0])]
    tabs += [visit(links[index % len(links)], beside=tabs[0]) for index in range(1, 20)]
    table.given("note zzyzx --secret")
    for each in tabs:
        each.wait_for_selector("body[data-entry='5']")
    assert ["zzyzx" in each.content() for each in tabs[:4]] == [True, False, False, False]
    tabs[0].close()
    first_box(tabs[2], "Mark HP").click()
    expect(tabs[19].locator("#latest")).to_contain_text("Mira marks 1 HP", timeout=15_000)
