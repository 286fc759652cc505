"""Helpers for the browser tests: screen sizes, a crowded table, and ways to tap a page."""

import subprocess

from tests.support.driver import COMMAND, Driver
from tests.support.systems import INTERRUPTIBLE

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TV = {"viewport": {"width": 1920, "height": 1080}}
NAMES = ("Mira", "Bram", "Zoë", "Odo", "Ilse", "Pim", "Quin", "Rue")


class EmptyFolder:
    """Stands in for a table, to start `ledger serve` where there is no campaign."""

    def process(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen([*COMMAND, *words], **pipes | INTERRUPTIBLE)


def crowded(characters=5, moths=2):
    """Return a table in a made-up fight against four adversaries and some moths."""
    traits = "agility=2,strength=-1,finesse=1,instinct=1,presence=0,knowledge=0"
    table = Driver().given("new Witherwild", "library add --sample")
    for name in NAMES[:characters]:
        table.given(
            f"add {name} --class ferryman --trait {traits} -x Sailor=2",
            f"equip {name} Oilskin Coat",
            f"equip {name} Ferry Sabre",
        )
    return table.given(
        "equip mira Oyster Knife",
        "card add mira Slack Water",
        'feature add mira "Ranger Focus" --per rest',
        'feature add mira "Second Wind" --per rest',
        'session start "The mill race"',
        "countdown add Flood 6 --kind standard",
        "countdown add Escape 4 --kind progress",
        "foe add Toll Troll",
        "foe add Reed Queen",
        "foe add Fen Wisp --count 2",
        f"foe add Wick Moths --count {moths}",
    )


def button(page, name, exact=False):
    """Return the first button with this name. If the dialog is open, look only there."""
    within = page.locator("dialog") if page.locator("dialog[open]").count() else page
    return within.get_by_role("button", name=name, exact=exact).first


def tab(page, name):
    """Open one of a player's tabs."""
    page.locator("#tabs").get_by_role("button", name=name).click()


def find(page):
    """Open a player's search box."""
    tab(page, "More")
    button(page, "Find…").click()


def first_box(page, name):
    """Return the box of a track that moves it by one, as in `first_box(page, "Mark HP")`."""
    boxes = button(page, name).locator("i")
    return boxes.last if name.startswith(("Clear", "Spend")) else boxes.first


def real_dice(page, *faces):
    """Tap faces on the open form's pad."""
    page.locator("dialog[open] .real-dice summary").click()
    for face in faces:
        page.locator(".pad .keys").get_by_role("button", name=str(face), exact=True).click()


def submit(page):
    """Send the form in the dialog, and wait for the dialog to close."""
    page.locator("dialog[open] .form > button").click()
    page.wait_for_selector("dialog:not([open])", state="attached")


def middle(locator):
    """Wait until an element can be tapped, and return the position of its centre."""
    locator.click(trial=True)
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, locator, ms):
    """Tap the same position twice, `ms` apart, whatever is there the second time."""
    spot = middle(locator)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(ms)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(250)


def is_in_sight(page, selector):
    """Return whether some elements match, and all of them are on the screen and above the dock."""
    return page.locator(selector).evaluate_all(
        """(elements) => elements.length > 0 && elements.every((element) => {
            const { left, top, right, bottom } = element.getBoundingClientRect();
            const floor = document.querySelector(".dock")?.getBoundingClientRect().top;
            return left >= 0 && top >= 0 && right <= innerWidth && bottom <= (floor ?? innerHeight);
        })"""
    )
