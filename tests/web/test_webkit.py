"""The pages in WebKit, the engine of every iPhone, driven through WebDriver."""

import os
import shutil
import signal
import subprocess
import time

import httpx
import pytest

from tests.hosting.conftest import free_port
from tests.support.driver import Driver

# WebDriver's codes for two keys.
ENTER = "\ue007"
TAB = "\ue004"


def until(condition):
    for _ in range(300):
        try:
            if result := condition():
                return result
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    pytest.fail("WebKit never got there")


class WebKit:
    """One WebDriver session. Each step waits until the page lets it happen."""

    def __init__(self, client, session):
        self.client = client
        self.session = session

    def send(self, path, **body):
        return self.client.post(f"{self.session}/{path}", json=body).json()["value"]

    def read(self, selector, name="textContent"):
        script = "return document.querySelector(arguments[0])?.[arguments[1]] ?? ''"
        return self.send("execute/sync", script=script, args=[selector, name])

    def shows(self, selector, text):
        until(lambda: text in self.read(selector))

    def click(self, selector):
        self._act("css selector", selector, "click")

    def click_on(self, words):
        """Click the button or the option that has these words."""
        path = f"//*[self::button or self::label][contains(., '{words}')]"
        self._act("xpath", path, "click")

    def type(self, selector, text):
        self._act("css selector", selector, "value", text=text)

    def _act(self, using, selector, action, **body):
        def attempt():
            element = self.send("element", using=using, value=selector)
            if "error" in element:
                return False
            [element_id] = element.values()
            error = self.send(f"element/{element_id}/{action}", **body)
            return not error

        until(attempt)


@pytest.fixture
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("no WebKit was found: install webkit2gtk-driver, xvfb and xauth")
    port = free_port()
    command = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command, start_new_session=True, **quiet) as driver,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            until(lambda: client.get("/status"))
            session = client.post("/session", json={"capabilities": {}}).json()["value"]
            start = f"/session/{session['sessionId']}"
            yield WebKit(client, start)
            client.delete(start)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_a_player_marks_and_rolls_and_follows_the_table(table, serve, webkit):
    webkit.send("url", url=serve(table).links["Mira"])
    table.given("note the tide turns")
    webkit.shows("#latest", "the tide turns")
    webkit.click("[aria-label='Mark HP'] i")
    webkit.shows("#answer", "Mira marks 1 HP")
    webkit.click(".rolls button")
    webkit.click("dialog[open] .form > button")
    webkit.shows("#answer", "Checked on this device")
    assert table["entry"] == 7
    assert table["Mira.hp.marked"] == 1


def test_the_gm_prepares_and_starts_an_encounter(table, serve, webkit):
    webkit.send("url", url=serve(table.given("library add --sample")).links["GM"] + "library")
    webkit.type("input[type=search]", f"tier 1 bruiser{ENTER}")
    webkit.shows("#stat-block", "Toll Troll")
    # The list is drawn again for the whole search, and a button that has just moved ignores taps.
    until(lambda: "bruiser" in webkit.read("html", "baseURI"))
    time.sleep(1)
    webkit.click_on("Add to Encounter 1")
    webkit.shows("#budget", "4 of 9 Battle Points")
    webkit.click("#start")
    webkit.shows("#stage", "Toll Troll")
    assert list(table["foes"]) == ["Toll Troll"]


def test_an_invited_player_makes_a_character(serve, webkit):
    def choose(title, *names):
        webkit.shows("h1", title)
        for name in names:
            webkit.click_on(name)
        webkit.click_on("Next")

    table = Driver().given("new Marsh", "library add --sample")
    webkit.send("url", url=serve(table).links["GM"] + "links")
    webkit.click_on("Invite a player")
    invitation = "[aria-label^='Link for Invitation']"
    webkit.send("url", url=until(lambda: webkit.read(invitation, "value")))
    choose("Choose a class")
    choose("subclass", "Pilot")
    choose("Choose an ancestry", "Otterkin")
    choose("Choose a community", "Stiltborn")
    choose("Set your traits")
    webkit.type("main input[name*=name i]", f"Fern{ENTER}")
    webkit.shows("h1", "Experiences for Fern")
    webkit.type("main input:not([type=hidden])", f"Sailor{TAB}Cook{ENTER}")
    choose("Choose a primary weapon")
    choose("Choose a secondary weapon", "Barrel Lid")
    choose("Choose armor")
    choose("Choose 2 domain cards", "Sea Legs", "Slack Water")
    webkit.click_on("Add Fern to the party")
    webkit.shows("#mine", "Fern")
    assert list(table["characters"]) == ["Fern"]
