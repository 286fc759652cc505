"""A player's page in WebKit, the engine of every iPhone, driven through WebDriver."""

import os
import shutil
import signal
import subprocess
import time

import httpx
import pytest

from tests.hosting.conftest import free_port


def until(condition):
    for _ in range(300):
        try:
            if result := condition():
                return result
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    pytest.fail("WebKit never got there")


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
            yield lambda path, **body: client.post(f"{start}/{path}", json=body).json()["value"]
            client.delete(start)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_a_player_marks_and_rolls_and_follows_the_table(table, serve, webkit):
    def shows(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        until(lambda: text in webkit("execute/sync", script=script, args=[selector]))

    def click(selector):
        def try_to_click():
            element = webkit("element", using="css selector", value=selector)
            if "error" in element:
                return False
            [element_id] = element.values()
            error = webkit(f"element/{element_id}/click")
            return not error

        until(try_to_click)

    webkit("url", url=serve(table).links["Mira"])
    table.given("note the tide turns")
    shows("#latest", "the tide turns")
    click("[aria-label='Mark HP'] i")
    shows("#answer", "Mira marks 1 HP")
    click(".rolls button")
    click("dialog[open] .form > button")
    shows("#answer", "Checked on this device")
    assert table["entry"] == 7
    assert table["Mira.hp.marked"] == 1
