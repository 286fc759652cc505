"""Takes the manual's screenshots, of made-up play: `python -m tests.pictures`."""

import os
import shutil
import tempfile
from contextlib import chdir

from playwright.sync_api import sync_playwright

from tests.support.driver import ROOT, Driver
from tests.web.conftest import Served
from tests.web.screens import LAPTOP, PHONE, button, crowded, real_dice, submit, tab

FOLDER = ROOT / "docs" / "pictures"
# These are small, so that their text can be read at the width of the manual's pages.
SMALL_LAPTOP = {"viewport": {"width": 1100, "height": 620}}
SMALL_PHONE = PHONE | {"viewport": {"width": 340, "height": 640}}


def visit(browser, url, device):
    page = browser.new_context(**device).new_page()
    page.goto(url)
    page.wait_for_selector("body[data-entry]")
    return page


def save(page, name, part=None):
    """Save a picture of the page, or of the part that a selector names."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(600)
    (page.locator(part) if part else page).screenshot(path=FOLDER / f"{name}.png")


def tap(page, name, exact=False):
    # The page ignores a tap that comes too soon after the one before.
    page.wait_for_timeout(800)
    button(page, name, exact).click()


def confirm(page):
    page.wait_for_timeout(800)
    submit(page)


def damage(gm, amount):
    tap(gm, "Damage: Mira")
    gm.get_by_label("Amount").fill(str(amount))
    confirm(gm)


def a_first_night(browser):
    """Play docs/first-night.md by the buttons that it names."""
    table = Driver().given(
        "new Witherwild",
        "add Mira --class ranger --armor 3 --thresholds 7/14 --trait agility=2",
        "add Bram --class guardian --armor 4 --thresholds 8/16",
        "session start",
    )
    served = Served(table)
    gm = visit(browser, served.links["GM"], SMALL_LAPTOP)
    mira = visit(browser, served.links["Mira"], SMALL_PHONE)

    tap(mira, "Agility")
    mira.get_by_role("combobox", name="Difficulty").fill("14")
    save(mira, "roll")
    real_dice(mira, 6, 4)
    confirm(mira)
    save(mira, "result")

    damage(gm, 41)
    tap(gm, "Undo")
    damage(gm, 12)
    save(gm, "table")

    tab(mira, "Table")
    mira.locator("#story a", has_text="rolls Agility").click()
    tap(mira, "Dispute")
    mira.get_by_label("What is wrong with it").fill("The rope gave me +2")
    confirm(mira)
    gm.get_by_role("link", name="disputed").first.click()
    save(gm, "audit", "dialog")
    tap(gm, "Correct the entry")
    gm.get_by_role("spinbutton", name="Modifier").fill("2")
    gm.locator("dialog").get_by_text("Success with Hope").first.wait_for()
    save(gm, "correct", "dialog")
    confirm(gm)
    served.stop()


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
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for play in (a_first_night, a_fight):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                os.environ["LEDGER_HOME"] = folder
                play(browser)


if __name__ == "__main__":
    main()
