"""Takes the manual's screenshots, of made-up play: `python -m tests.pictures`."""

import os
import shutil
import tempfile
from contextlib import chdir

from playwright.sync_api import sync_playwright

from tests.support.driver import ROOT
from tests.web.conftest import Served
from tests.web.screens import LAPTOP, PHONE, button, crowded, real_dice, submit

FOLDER = ROOT / "docs" / "pictures"


def visit(browser, url, device):
    page = browser.new_context(**device).new_page()
    page.goto(url)
    page.wait_for_selector("body[data-entry]")
    return page


def save(page, name):
    page.wait_for_timeout(600)
    page.screenshot(path=FOLDER / f"{name}.png")


def a_fight(browser):
    table = crowded(characters=6).given(
        "foe add Mudling --count 5",
        "foe add Toll Troll --count 2 --in Tollhouse",
        "roll bram strength 4,9 --vs 12",
        "mark odo stress 2",
        "damage zoë 9 --armor",
        "spotlight troll",
    )
    served = Served(table)
    mira = visit(browser, served.links["Mira"], PHONE)
    button(mira, "Ferry Sabre").click()
    mira.get_by_role("checkbox", name="Toll Troll").check()
    real_dice(mira, 11, 5)
    submit(mira)
    save(mira, "phone")
    save(visit(browser, served.links["GM"], LAPTOP), "gm-screen")
    served.stop()


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["LEDGER_HOME"] = folder
        a_fight(playwright.chromium.launch(executable_path=shutil.which("chromium")))


if __name__ == "__main__":
    main()
