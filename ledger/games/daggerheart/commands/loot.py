"""Declares the commands that give out loot and gold, and that roll for random loot."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.features import KeepCount
from ledger.games.daggerheart.stat_blocks import Loot
from ledger.games.daggerheart.state import HANDFULS, Stash, Table
from ledger.kit import (
    PLAYERS,
    Amount,
    Ask,
    Library,
    Matcher,
    Named,
    Omit,
    Refusal,
    Section,
    Suggest,
    Word,
    hooks,
    match,
    names,
    same_as,
    shortened,
    whose,
)

LOOT = Section("loot")
# The word for what the party holds in common, wherever `give` takes a character.
STASH = "stash"
# The number of d12s that a rarity is rolled with. The GM may roll one more.
DICE_BY_RARITY = {"common": 1, "uncommon": 2, "rare": 3, "legendary": 4}
Holder = Annotated[Word, Named("character or stash")]


class GiveLoot(hooks.UsesLibrary, tag="give"):
    """Give a consumable, an item or gold to a character, or to the party's stash.

    It comes from the library, or with --from it is handed over. Gold is handfuls, bags or chests.
    """

    usage = LOOT(
        "give NAME THING [N]",
        'give mira "eel broth" 2',
        "give stash bags 3",
        'give bram "eel broth" --from mira',
        by=PLAYERS,
        shorthand=shorthand.give,
    )
    who: Annotated[
        Holder, Ask("Who gets it, or stash.", shape="NAME", label="character", title="Who gets it")
    ]
    thing: Annotated[Word, Ask("What is given.", names="library consumable item")]
    amount: Annotated[Amount, Ask("How many; 1 by default.")] = 1
    giver: Annotated[
        Holder | None,
        Ask("Who hands it over, or stash.", "--from", "NAME", title="Who hands it over"),
    ] = None
    printed: Loot | None = None  # from `with_library`

    def with_library(self, library: Library, table: Table) -> Self:
        if self.printed or self.giver or _unit_of_gold(self.thing):
            return self
        # A spare weapon or armor is only carried, until `equip` takes it up.
        listing = library.find(self.thing, "consumable", "item")
        listing = listing or library.find(self.thing, "weapon", "armor")
        if listing is None:
            raise self._not_in_library(library)
        printed = listing.numbers if isinstance(listing.numbers, Loot) else Loot()
        return replace(self, thing=listing.name, printed=printed)

    def _not_in_library(self, library: Library) -> Refusal:
        known = [*library.names("consumable"), *library.names("item")]
        return Refusal(
            f"the library has no consumable or item called {shortened(self.thing)!r}.",
            *(
                Suggest(
                    GiveLoot, f"If you mean {name}", who=self.who, thing=name, amount=self.amount
                )
                for name in names.close_to(self.thing, known)
            ),
            Suggest(KeepCount, "For a thing of your own", thing=self.thing, amount=self.amount),
        )

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        gift = matcher.match(self)
        held = holder_of(table, gift.giver).counts if gift.giver else {}
        unit = _unit_of_gold(gift.thing)
        if unit and not same_as(gift.thing, held):
            return replace(gift, thing=unit)
        if not gift.giver:
            return gift
        carried = [name for name, count in held.items() if count]
        if not carried:
            raise Refusal(f"{gift.giver} has no things to hand over.", Omit(gift, "giver"))
        return replace(gift, thing=match(gift.thing, carried, f"thing of {whose(gift.giver)}"))

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Let a player hand over their own things, and take things only for themselves."""
        if self.giver in table.characters:
            return self.giver in own
        return self.who in own


def holder_of(table: Table, name: str) -> Character | Stash:
    return table.characters.get(name) or table.stash


def _unit_of_gold(typed: str) -> str | None:
    return same_as(typed, HANDFULS) or same_as(f"{typed}s", HANDFULS)


class RollLoot(hooks.UsesLibrary, tag="loot"):
    """Roll for a random item or consumable from the library."""

    usage = LOOT(
        "loot RARITY [FACES...]", "loot common", "loot rare --consumable --more", rolls=True
    )
    rarity: Annotated[
        Literal["common", "uncommon", "rare", "legendary"], Ask("How rare it is.", shape="RARITY")
    ]
    consumable: Annotated[bool, Ask("Roll for a consumable, and not for an item.")] = False
    more: Annotated[bool, Ask("Roll one more d12, for something better.")] = False
    # From `with_library`: for each total that finds anything, the names that have it.
    found_by: dict[int, tuple[str, ...]] = {}

    @property
    def kind(self) -> str:
        return "consumable" if self.consumable else "item"

    def with_library(self, library: Library, table: Table) -> Self:
        if self.found_by:
            return self
        found_by: dict[int, tuple[str, ...]] = {}
        for listing in library.listings(self.kind):
            if total := listing.numbers.roll:
                found_by[total] = (*found_by.get(total, ()), listing.name)
        return replace(self, found_by=dict(sorted(found_by.items())))
