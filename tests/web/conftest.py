"""Fixtures that start `ledger serve`, and that open its pages in Chromium."""

import os
import re
import shutil

import pytest

from tests.support.systems import interrupt
from tests.web.screens import PHONE


class Served:
    """`ledger serve` in a process of its own, on loopback."""

    def __init__(self, table, *options):
        self.process = table.process("serve", *(options or ("--port", "0")))
        self.printed = "".join(iter(self._next_opening_line, ""))
        self.links = {
            name.strip(): url for name, url in re.findall(r"(?m)^(.*?)  (http\S+)$", self.printed)
        }
        self.origin = self.links["GM"].partition("/t/")[0]

    def _next_opening_line(self):
        """Return the next line that the server prints as it starts, or "" once it is ready."""
        line = self.process.stdout.readline()
        return "" if "Ctrl-C" in line else line

    def stop(self):
        interrupt(self.process)
        return self.process.communicate(timeout=20)[0]


@pytest.fixture
def serve():
    """Return a function that serves a table. No server may print a traceback."""
    running = []

    def start(table, *options):
        running.append(Served(table, *options))
        return running[-1]

    yield start
    for served in running:
        if served.process.returncode is None:
            assert "Traceback" not in served.stop()


@pytest.fixture(scope="module")
def browser():
    program = (
        os.environ.get("LEDGER_TEST_BROWSER")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if program is None:
        pytest.skip("no Chromium was found: install it, or set LEDGER_TEST_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
            ],
        )


@pytest.fixture
def visit(browser):
    """Return a function that opens a link on a new device, or in a tab `beside` another page.

    No page may throw an error, or break its Content-Security-Policy.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    contexts = []
    faults = []

    def record_policy_violation(message):
        if "Content Security" in message.text:
            faults.append(message.text)

    def open_page(url, device=PHONE, *, live=True, beside=None):
        if beside is None:
            contexts.append(browser.new_context(**device))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", record_policy_violation)
        page.goto(url)
        if live:
            page.wait_for_selector("body[data-entry]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
