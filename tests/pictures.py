"""Takes the manual's screenshots, of made-up play: `python -m tests.pictures`."""

import os
import shutil
import tempfile
from contextlib import chdir

from playwright.sync_api import sync_playwright

from tests.support.driver import ROOT
from tests.web.conftest import Served
from tests.web.screens import LAPTOP, PHONE, button, crowded, real_dice, submit, tab
from tests.web.test_home_page import App

FOLDER = ROOT / "docs" / "pictures"
# These are small, so that their text can be read at the width of the manual's pages.
SMALL_LAPTOP = {"viewport": {"width": 1100, "height": 620}}
SMALL_PHONE = PHONE | {"viewport": {"width": 340, "height": 640}}
# No picture shows a folder's path, an address, or a code that can be scanned.
HIDE_WHAT_IS_PRIVATE = """() => {
    for (const text of document.querySelectorAll("footer, .codes details p")) text.remove();
    for (const code of document.querySelectorAll(".codes svg")) code.style.filter = "blur(12px)";
}"""


def visit(browser, url, device):
    page = browser.new_context(**device).new_page()
    page.goto(url)
    page.wait_for_selector("body[data-entry]")
    return page


def save(page, name, part=None):
    """Save a picture of the page, or of the part that a selector names."""
    page.evaluate(HIDE_WHAT_IS_PRIVATE)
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


def add_character(gm, name, class_name, **numbers):
    tap(gm, "Add a character")
    form = gm.locator("dialog")
    form.get_by_label("Name", exact=True).fill(name)
    form.get_by_label(class_name).check()
    for label, number in numbers.items():
        form.get_by_role("textbox", name=label).fill(number)
    confirm(gm)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def set_the_table(gm):
    """Make the campaign and its party, open the room, and return Mira's link."""
    gm.get_by_label("Its name").fill("Witherwild")
    save(gm, "new-campaign")
    tap(gm, "Start the campaign")
    add_character(gm, "Mira", "Ranger", Armor="3", Thresholds="7/14", Agility="2")
    add_character(gm, "Bram", "Guardian", Armor="4", Thresholds="8/16")
    follow(gm, "Your campaigns")
    tap(gm, "Open to the room")
    code = gm.locator(".codes details", has_text="Mira")
    if code.get_attribute("open") is None:
        code.locator("summary").click()
    link = code.get_by_role("link").get_attribute("href")
    save(gm, "room", ".campaign")
    tap(gm, "Play")
    tap(gm, "Start a session")
    confirm(gm)
    return link


def roll_and_fall(gm, mira):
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
    tap(mira, "Mark an Armor Slot")


def note_and_rest(gm, mira):
    tap(gm, "Note")
    gm.get_by_label("What to write").fill("The ferryman is a spy")
    gm.get_by_label("Keep it from the players until it is revealed").check()
    confirm(gm)
    tap(gm, "Rest")
    gm.locator("dialog").get_by_label("Short").check()
    confirm(gm)
    tap(mira, "Tend to wounds")
    confirm(mira)
    tap(mira, "Prepare")
    tap(gm, "Finish the rest")
    confirm(gm)


def settle_a_dispute(gm, mira):
    tab(mira, "Table")
    mira.locator("#story a", has_text="rolls Agility").click()
    tap(mira, "Dispute")
    mira.get_by_label("What is wrong with it").fill("The rope gave me +2")
    confirm(mira)
    follow(gm, "disputed")
    save(gm, "audit", "dialog")
    tap(gm, "Correct the entry")
    gm.get_by_role("spinbutton", name="Modifier").fill("2")
    gm.locator("dialog").get_by_text("Success with Hope").first.wait_for()
    save(gm, "correct", "dialog")
    confirm(gm)


def a_first_night(browser):
    """Play docs/first-night.md from start to end, by the buttons that it names."""
    app = App("--port", "0", networks={"127.0.0.2": "Wi-Fi"})
    try:
        gm = browser.new_context(**SMALL_LAPTOP).new_page()
        gm.goto(app.link)
        mira = visit(browser, set_the_table(gm), SMALL_PHONE)
        roll_and_fall(gm, mira)
        note_and_rest(gm, mira)
        settle_a_dispute(gm, mira)
        tap(gm, "End the session")
        gm.get_by_text("Between sessions").wait_for()
        follow(gm, "Recap")
        button(gm, "Copy for a chat").wait_for()
        follow(gm, "Your campaigns")
        tap(gm, "Quit")
        app.process.wait(timeout=20)
    finally:
        app.process.kill()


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
