import os
import re
import shutil
import signal

import pytest


class Served:
    """`ledger serve` in a process of its own, on loopback."""

    def __init__(self, table, *options):
        self.process = table.process("serve", *(options or ("--port", "0")))
        self.printed = "".join(iter(self._line, ""))
        self.links = {
            name.strip(): url for name, url in re.findall(r"(?m)^(.*?)  (http\S+)$", self.printed)
        }
        self.origin = self.links["GM"].partition("/t/")[0]

    def _line(self):
        line = self.process.stdout.readline()
        return "" if "Ctrl-C" in line else line

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=20)[0]


@pytest.fixture
def serve():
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
