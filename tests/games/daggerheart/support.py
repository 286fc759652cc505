"""The fight that many tests start from, and shortcuts for reading a `Driver` or a `Story`."""

from functools import cache

from ledger.mechanics.library import LIBRARY, Library
from tests.support.driver import Driver, write
from tests.support.rules import Story

# Two armed characters with 2 Hope each, two adversaries and 2 Fear. The next entry is #9.
FIGHT = (
    "add Mira --hp 6 --armor 2 -t 7/14 --evasion 11 --trait agility=2 -x Sailor=2",
    "add Bram --hp 7 --armor 3 -t 8/16 --evasion 9 --trait strength=1 --level 2",
    "session start",
    "equip mira Longbow --trait agility --damage d8+3",
    "equip bram Axe --trait strength --damage d10+1",
    "foe add Ogre --hp 8 --stress 2 -t 8/15 --difficulty 13 --attack +3 --damage 1d10+2",
    "foe add Wolf --hp 4 -t 5/10 --difficulty 16 --attack -1 --damage 2d6",
)


def marked(table, *names, track="hp"):
    everyone = table["characters"] | table["foes"] | table["companions"]
    return [everyone[name][track]["marked"] for name in names]


def fallen(table):
    return [name for name, foe in table["foes"].items() if foe["defeated"]]


def roll_summary(answer):
    return answer["total"], answer["outcome"], answer["hit"]


def sides(answer):
    return [die["sides"] for die in answer["dice"]]


def reminders(table, line):
    answer = table.json(line)
    return " ".join(f"{reminder['text']} {reminder['command']}" for reminder in answer["reminders"])


def state(table):
    """Return `status --json` without the number of the newest entry."""
    return table.json("status") | {"entry": None}


FERN = (
    "add Fern --subclass pilot --ancestry otterkin/mossback --community bargeborn "
    "--trait finesse=2,agility=1 -x Sailor=2,Cook=2"
)


def with_homebrew(toml):
    """Return an empty story whose library has the sample and this homebrew."""
    story = Story("daggerheart")
    stored = _library_with(toml)
    story.library = Library(story.game.shelves, lambda: stored)
    return story


@cache
def _library_with(toml):
    table = Driver("homebrew.ledger").given("new T")
    with table.given(f"library add --sample {write('homebrew.toml', toml)}").open() as campaign:
        return campaign.kept(LIBRARY)
