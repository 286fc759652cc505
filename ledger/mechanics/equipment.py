"""Keeps track of the items that characters carry.

Each item has a state. It is `READY` at first, and a game names the states of wear that follow.
"""

import re
from collections.abc import Collection, Mapping
from itertools import count
from typing import Annotated

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.usage import Ask, Named
from ledger.core.vocabulary import Command, Event, NewName, Word
from ledger.mechanics.names import Who, fold, require_room, same_as
from ledger.mechanics.panel import Reading, words
from ledger.mechanics.presence import PartyMember
from ledger.mechanics.table import Table, without

READY = "ready"
ItemName = Annotated[Word, Named("item"), Ask("The item.", shape="ITEM", title="Item")]


class Equipped(PartyMember):
    """The base of a character who carries items."""

    equipment: dict[str, str] = {}  # item name -> its state of wear


class NewItem(Command):
    """The base of a command that gives a character a new item."""

    who: Who
    item: Annotated[NewName, Ask("What it is called.")]


class OnItem(Command):
    """The base of a command about an item that a character has."""

    who: Who
    item: ItemName


class ItemEvent(Event):
    """The base of an event about one character's item."""

    who: str
    item: str

    def with_state(self, table: Table, state: str | None) -> Table:
        """Return `table` with the item's wear set to `state`, or with the item removed if None."""
        old = table.characters[self.who].equipment
        new = without(old, self.item) if state is None else {**old, self.item: state}
        return table.with_character(self.who, equipment=new)


class ItemAdded(ItemEvent, tag="item-added"):
    says = "{who} has {item} on hand."

    def apply(self, table: Table) -> Table:
        return self.with_state(table, READY)


class ItemWorn(ItemEvent, tag="item-worn"):
    says = "{who}'s {item} is {state}."
    milestone = True
    state: str

    def apply(self, table: Table) -> Table:
        return self.with_state(table, self.state)

    def for_a_recap(self) -> str:
        return ""


class ItemGone(ItemEvent, tag="item-gone"):
    milestone = True
    used: bool = False

    def apply(self, table: Table) -> Table:
        return self.with_state(table, None)

    def tell(self) -> str:
        return f"{self.who} {'uses up' if self.used else 'drops'} {self.item}."

    def for_a_recap(self) -> str:
        return ""


def require_new_item(character: Equipped, item: str) -> None:
    """Refuse if a character has an item of this name already, or has no room for another."""
    if existing := same_as(item, character.equipment):
        raise Refusal(
            f"{character.name} has an item called {existing} already.",
            "Give the new item a different name.",
        )
    require_room(len(character.equipment) + 1, "item")


def unused_name(item: str, carried: Collection[str]) -> str:
    """Return an unused name for one more of an item. A second torch is "torch 2"."""
    require_room(len(carried) + 1, "item")
    taken = set(map(fold, carried))
    if fold(item) not in taken:
        return item
    stem = item[: limits.NAME - len(" 999")].rstrip()
    numbered_names = (f"{stem} {number}" for number in count(2))
    return next(name for name in numbered_names if fold(name) not in taken)


def choose_copy(character: Equipped, item: str, *, ready: bool) -> str:
    """Choose among "torch", "torch 2" and so on, for a command that needs a ready or a worn one.

    Return `item` itself if it is in the wanted state, or if no numbered copy is in that state.
    """
    suitable = [name for name, state in character.equipment.items() if (state == READY) == ready]
    if item in suitable:
        return item
    numbered_name = re.compile(rf"{re.escape(fold(item))}-\d+")  # `fold` turns a space into "-".
    return next((name for name in suitable if numbered_name.fullmatch(fold(name))), item)


def reading(items: Mapping[str, str]) -> Reading:
    """Return the sheet's "Equipment" line. `items` is item name -> its state of wear."""
    labels = [item if state == READY else f"{item} ({state})" for item, state in items.items()]
    return words("Equipment", labels)
