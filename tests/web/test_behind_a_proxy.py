"""The page in real Chromium, behind real nginx."""

import re
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.hosting.conftest import free_port, nginx
from tests.support.driver import ROOT
from tests.web.screens import LAPTOP, button, submit

PASS = "proxy_pass http://127.0.0.1:8420;"
BUFFERED = f"location / {{ {PASS} proxy_ignore_headers X-Accel-Buffering; SIZES }}"
POOR_PROXIES = {
    "holds the whole stream": BUFFERED.replace(
        "SIZES", "proxy_buffer_size 4m; proxy_buffers 4 4m; proxy_busy_buffers_size 8m;"
    ),
    "holds the end of each message": BUFFERED.replace("SIZES", ""),
    "refuses the stream": f"location / {{ {PASS} }} location ~ /stream$ {{ return 404; }}",
}


@pytest.fixture
def behind(table, serve):
    """Return a function that serves the table behind nginx, given its `location` blocks.

    Port 8420 in those blocks is replaced by the port that the server really has.
    """
    with ExitStack() as stack:

        def start(locations):
            server_port = free_port()
            proxy_port = free_port()
            served = serve(
                table, "--port", str(server_port), "--public-url", f"http://127.0.0.1:{proxy_port}"
            )
            stack.enter_context(nginx(proxy_port, locations.replace(":8420", f":{server_port}")))
            return served

        yield start


def nginx_settings_from_the_manual():
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    return re.search(r"```\w*\n(location .*?)```", manual, re.DOTALL)[1]


def upload_three_megabytes(gm):
    with zipfile.ZipFile("homebrew.zip", "w") as archive:
        archive.write(ROOT / "ledger/games/daggerheart/importers/sample.toml", "sample.toml")
        archive.writestr("map.png", bytes(3 * 2**20))
    gm.locator("[type=file]").set_input_files("homebrew.zip")
    button(gm, "Add the file").click()


@pytest.mark.parametrize("fault", POOR_PROXIES)
def test_a_page_with_no_working_stream_follows_and_rolls_and_says_so(table, behind, visit, fault):
    served = behind(POOR_PROXIES[fault])
    mira = visit(served.links["Mira"])
    second_tab = visit(served.links["Bram"], beside=mira)
    for count in range(3):
        table.given(f"dice d6 --note meanwhile-{count}")
        button(mira, "Agility").click()
        submit(mira)
        expect(mira.locator("#answer")).to_contain_text(f"#{6 + 2 * count}")
        expect(mira.locator("#answer")).to_contain_text("Checked on this device")
    table.given("note the gate opens")
    for page in (mira, second_tab):
        expect(page.locator("#latest")).to_contain_text("the gate opens")
        expect(page.locator("#connection")).to_have_text("Updates every second")
    served.stop()
    expect(mira.locator("#connection")).to_have_text("Reconnecting…")


def test_the_manuals_settings_stream_and_take_a_large_library(table, behind, visit):
    gm = visit(behind(nginx_settings_from_the_manual()).links["GM"] + "library", LAPTOP)
    upload_three_megabytes(gm)
    expect(gm.locator("main")).to_contain_text("6 adversaries")
    # With every `now` refused, only the stream can bring the next entry.
    gm.wait_for_timeout(1500)
    gm.route("**/now", lambda route: route.abort())
    table.given("note the gate opens")
    gm.wait_for_selector("body[data-entry='5']")
    expect(gm.locator("#connection")).to_have_text("")


def test_a_proxys_own_pages_are_put_in_words(table, behind, visit):
    table.given("session end")
    sign_in = 'default_type text/html; return 200 "<html><h1>Sign in</h1></html>";'
    link = behind(
        f"location / {{ {PASS} }} location ~ /act$ {{ return 403; }}"
        f"location ~ /form$ {{ return 502; }} location ~ /sheet$ {{ {sign_in} }}"
    ).links["GM"]
    gm = visit(link + "library", LAPTOP)

    def expect_and_close_dialog(words):
        expect(gm.get_by_role("dialog")).to_contain_text(words)
        assert not re.search("<|nginx/|Sign in", gm.get_by_role("dialog").inner_text())
        gm.keyboard.press("Escape")

    upload_three_megabytes(gm)
    expect_and_close_dialog("too large for the proxy")
    gm.goto(link)
    gm.wait_for_selector("body[data-entry]")
    button(gm, "Mark HP, Mira").click()
    expect_and_close_dialog("The proxy in front of the table does not allow that")
    button(gm, "Add a character").click()
    expect_and_close_dialog("cannot be reached")
    button(gm, "Mira", exact=True).click()
    expect_and_close_dialog("did not pass that on")
    assert table["entry"] == 5


def test_a_proxys_404_is_not_taken_for_a_renewed_link(table, serve, visit):
    served = serve(table)
    mira = visit(served.links["Mira"])
    mira.route("**/now", lambda route: route.fulfill(status=404, body="Tunnel not found"))
    served.stop()
    expect(mira.locator("#connection")).to_have_text("Reconnecting…")
    expect(mira.locator("#mine")).to_contain_text("Mira")
