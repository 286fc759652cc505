"""Finds the walkthroughs that a game offers, and the links that open them.

A walkthrough is a few steps of choices that come to some commands: see `kit/walkthroughs.py`.
"""

from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlencode

from ledger.kit import form_steps
from ledger.kit.game import Game
from ledger.kit.walkthroughs import Walkthrough

PATH = "steps"
# The key of the walkthrough that makes a character.
MAKE = "make"
MAKE_A_CHARACTER = f"{PATH}?to={MAKE}"


class Link(NamedTuple):
    label: str
    detail: str
    href: str  # relative to the live table's page
    is_due: bool  # choices are waiting


def links_for(game: Game[Any], table: Any, who: str | None) -> list[Link]:
    """Return the links to a character's walkthroughs or, for None, to the one that makes one."""
    whose = {"of": table.characters[who].joined} if who else {}
    return [
        Link(each.label, each.detail, f"{PATH}?{urlencode({'to': each.key} | whose)}", each.is_due)
        for each in offered(game, table, who)
    ]


def offered(game: Game[Any], table: Any, who: str | None) -> list[Walkthrough]:
    """Return a character's walkthroughs or, for None, the one that makes a character."""
    own = import_module(game.walkthroughs) if game.walkthroughs else None
    if who:
        return list(own.for_character(table, who)) if own else []
    if "add" not in game.commands:
        return []
    script = getattr(own, "make_a_character", form_steps.make_a_character)
    return [Walkthrough(MAKE, "Make a character", script, "Step by step")]
