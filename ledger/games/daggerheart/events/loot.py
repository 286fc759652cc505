"""Loot and gold that are found, handed over or used up."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.features import SheetItemEvent
from ledger.games.daggerheart.events.tracks import describe_gold
from ledger.games.daggerheart.granting import with_loot
from ledger.games.daggerheart.stat_blocks import Loot
from ledger.games.daggerheart.state import Stash, Table
from ledger.kit import Event, Voice, listed, same_as, tables


class Given(Event):
    """Something goes to a character, or to the party's stash."""

    landmark = "loot"
    who: str  # "" for the stash
    amount: int
    giver: str | None  # "" for the stash, and None for what is new to the party

    def with_holder(self, table: Table, name: str, change: Callable[[Any], Any]) -> Table:
        if not name:
            return replace(table, stash=change(table.stash))
        return table.joined_by(change(table.characters[name]).with_marks_capped())

    def tell_of(self, what: str) -> str:
        if self.giver is None:
            return f"{self.who or 'The stash'} gets {what}."
        if not self.giver:
            return f"{self.who} takes {what} from the stash."
        if not self.who:
            return f"{self.giver} puts {what} in the stash."
        return f"{self.giver} hands {what} to {self.who}."

    def for_a_recap(self) -> str:
        # What only changes hands is no find.
        return self.tell() if self.giver is None else ""


class LootGiven(Given, tag="loot-given"):
    rule = "A character holds at most five of each consumable, and one relic."
    milestone = True
    name: str
    loot: Loot | None = None  # None for a thing that is only counted

    def apply(self, table: Table) -> Table:
        if self.giver is not None:
            table = self.with_holder(table, self.giver, self._without_it)
        return self.with_holder(table, self.who, self._with_it)

    def _without_it(self, holder: Character | Stash) -> Character | Stash:
        left = holder.counts[self.name] - self.amount
        if left:
            return replace(holder, counts=holder.counts | {self.name: left})
        if isinstance(holder, Stash):
            counts = tables.without(holder.counts, self.name)
            return replace(holder, counts=counts, loot=tables.without(holder.loot, self.name))
        choices = tables.without(holder.choices, self.name)
        return replace(holder, counts=holder.counts | {self.name: 0}, choices=choices)

    def _with_it(self, holder: Character | Stash) -> Character | Stash:
        name = same_as(self.name, holder.counts) or self.name
        holder = replace(
            holder, counts=holder.counts | {name: holder.counts.get(name, 0) + self.amount}
        )
        if self.loot is None:
            return holder
        if isinstance(holder, Stash):
            return replace(holder, loot=holder.loot | {name: self.loot})
        return with_loot(holder, name, self.loot)

    def tell(self) -> str:
        bonus = descriptions.standing(self.loot.mechanics) if self.loot else ""
        return self.tell_of(descriptions.things(self.name, self.amount) + bonus)


class GoldGiven(Given, tag="gold-given"):
    milestone = True

    def apply(self, table: Table) -> Table:
        if self.giver is not None:
            table = self._with_more(table, self.giver, -self.amount)
        return self._with_more(table, self.who, self.amount)

    def _with_more(self, table: Table, name: str, handfuls: int) -> Table:
        return self.with_holder(table, name, lambda held: replace(held, gold=held.gold + handfuls))

    def tell(self) -> str:
        return self.tell_of(f"{describe_gold(self.amount)} of gold")


class LootRolled(Event, tag="loot-rolled"):
    rule = "The total of the d12s picks from the list of items, or from that of consumables."
    rarity: str
    kind: str
    faces: tuple[int, ...]
    found: tuple[str, ...]  # several if the library has several lists, or none

    def facts(self) -> dict[str, Any]:
        return {"total": sum(self.faces), "found": self.found}

    def tell(self) -> str:
        working = " + ".join(map(str, self.faces))
        if len(self.faces) > 1:
            working += f" = {sum(self.faces)}"
        found = listed(self.found, "or") or f"nothing, since no {self.kind} has that number"
        return f"A random {self.rarity} {self.kind} ({working}): {found}."


class Consumed(SheetItemEvent, tag="consumed"):
    rule = "A consumable is used once."
    on: str = ""  # the ally who benefits
    quiet: bool = False  # another event tells of its use

    def voice(self) -> Voice:
        return Voice.QUIET if self.quiet else Voice.PLAIN

    def apply(self, table: Table) -> Table:
        return self.with_item(table, "counts", table.characters[self.who].counts[self.name] - 1)

    def tell(self) -> str:
        return f"{self.who} uses {self.name}{f' on {self.on}' if self.on else ''}."
