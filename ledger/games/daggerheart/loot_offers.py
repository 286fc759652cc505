"""Lists the buttons for loot."""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.loot import STASH
from ledger.games.daggerheart.state import Stash, Table
from ledger.kit import Offer, Suggest, panels


def loot(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the buttons that hand something over, or take it from the stash."""
    who = character.name
    offer = partial(panels.offering(who), "Things")
    if things := _things_of(character):
        others = [*(ally.name for ally in table.party if ally.name != who), STASH]
        yield offer("Hand over", commands.GiveLoot, who=others, thing=things, amount=..., giver=who)
    if things := _things_of(table.stash):
        yield offer("Take from the stash", commands.GiveLoot, thing=things, amount=..., giver=STASH)


def _things_of(holder: Character | Stash) -> list[str]:
    gold = ["handfuls"] if holder.gold else []
    return [*(name for name, count in holder.counts.items() if count), *gold]


def for_gm(table: Table) -> Iterator[Offer]:
    if table.party:
        yield Offer("Loot", "Give loot", Suggest(commands.GiveLoot, who=..., thing=..., amount=...))
        roll = Suggest(commands.RollLoot, rarity=..., consumable=..., more=...)
        yield Offer("Loot", "Roll for loot", roll)
