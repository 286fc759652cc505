"""Items that are ready, or worn in a way that the game names."""

import re
from collections.abc import Collection, Mapping
from itertools import chain, count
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
ItemName = Annotated[Word, Named("item"), Ask("The item.", shape="ITEM")]


class Equipped(PartyMember):
    equipment: dict[str, str] = {}


class NewItem(Command):
    who: Who
    item: Annotated[NewName, Ask("What it is called.")]


class OnItem(Command):
    who: Who
    item: ItemName


class ItemEvent(Event):
    who: str
    item: str

    def with_state(self, table: Table, state: str | None) -> Table:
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


class ItemGone(ItemEvent, tag="item-gone"):
    milestone = True
    used: bool = False

    def apply(self, table: Table) -> Table:
        return self.with_state(table, None)

    def tell(self) -> str:
        return f"{self.who} {'uses up' if self.used else 'drops'} {self.item}."


def require_lacking(character: Equipped, item: str) -> None:
    if held := same_as(item, character.equipment):
        raise Refusal(
            f"{character.name} has an item called {held} already.",
            "One character's items each need a name of their own.",
        )
    require_room(len(character.equipment) + 1, "item")


def another(item: str, held: Collection[str]) -> str:
    """The name for one more of an item: a second torch is "torch 2"."""
    require_room(len(held) + 1, "item")
    taken = set(map(fold, held))
    numbered = (f"{item[: limits.NAME - 4].rstrip()} {number}" for number in count(2))
    return next(name for name in chain([item], numbered) if fold(name) not in taken)


def one_like(character: Equipped, item: str, *, ready: bool) -> str:
    """This item or, if it is not in the state that is wanted, another of its name that is."""
    alike = re.compile(rf"{re.escape(fold(item))}-\d+")
    fitting = [name for name, state in character.equipment.items() if (state == READY) == ready]
    return item if item in fitting else next((n for n in fitting if alike.fullmatch(fold(n))), item)


def reading(items: Mapping[str, str]) -> Reading:
    """Return the reading for a character's equipment, given the state of each item."""
    labels = [item if state == READY else f"{item} ({state})" for item, state in items.items()]
    return words("Equipment", labels)
