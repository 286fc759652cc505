"""Declares the commands for weapons, armor and companions."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart.commands.fields import (
    ASK_DAMAGE_TYPE,
    Bonus,
    DamageTypeName,
    SlotCount,
    Trait,
)
from ledger.games.daggerheart.stat_blocks import Armor, Weapon
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Amount,
    Ask,
    Command,
    Count,
    ForTheGM,
    Library,
    Modifier,
    Named,
    NewName,
    Notation,
    Section,
    Who,
    Word,
    hooks,
)

GEAR = Section("gear and companions")
DamageDice = Annotated[Notation, Ask("Its damage, as in d8+3.", shape="DICE", title="Its damage")]


class Equip(hooks.UsesLibrary, tag="equip"):
    """Equip a primary weapon, a secondary weapon or armor, in place of the current one.

    Its numbers come from the library. If it is not there, give a weapon's --trait and --damage, or
    armor's --thresholds and --score.
    """

    usage = GEAR(
        "equip NAME THING...",
        "equip mira Longbow --trait agility --damage d8+3",
        "equip mira Leather --thresholds 6/13 --score 3",
        by=PLAYERS,
    )
    who: Who
    name: Annotated[
        NewName,
        Ask("What it is called.", shape="THING", names="library weapon armor", title="Name"),
    ]
    trait: Annotated[Trait | None, Ask("The trait that it uses, or spellcast.")] = None
    damage: DamageDice = ""
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    secondary: Annotated[bool, Ask("It is a secondary weapon.")] = False
    powerful: Annotated[bool, Ask("Roll an extra damage die, and drop the lowest.")] = False
    fixed: Annotated[
        bool,
        Ask(
            "Its damage, as in 3d6+2, ignores Proficiency.", title="Its damage ignores Proficiency"
        ),
    ] = False
    thresholds: Annotated[
        tuple[Amount, Amount] | None, Ask("Armor's base thresholds.", "-t", "MAJOR/SEVERE")
    ] = None
    score: Annotated[SlotCount | None, Ask("Armor's score, or what a shield adds to it.")] = None
    evasion: Annotated[Bonus | None, Ask("What it adds to Evasion.")] = None
    attack: Annotated[Bonus | None, Ask("What it adds to attack rolls.")] = None
    traits: Annotated[
        dict[Trait, Bonus],
        Ask(
            "What it adds to a trait, as in agility=-1.", "--bonus", title="What it adds to traits"
        ),
    ] = {}
    also: Also = ()
    # `with_library` fills in one of these two, if the library has the name.
    weapon: Weapon | None = None
    armor: Armor | None = None

    def with_library(self, library: Library, table: Table) -> Self:
        if self.weapon or self.armor:
            return self
        if self.damage or self.thresholds:
            # The numbers were typed in, so only the library's exact name counts as a match.
            listing = library.get("weapon" if self.damage else "armor", self.name)
        else:
            listing = library.find(self.name, "weapon", "armor")
        if listing is None:
            return self
        # A listing's kind, "weapon" or "armor", is also the name of the field for its numbers.
        return replace(self, name=listing.name, **{listing.kind: listing.numbers})


class Unequip(Command, tag="unequip"):
    """Unequip a weapon or armor, which ends its bonuses."""

    usage = GEAR("unequip NAME THING...", "unequip mira longbow", by=PLAYERS)
    who: Who
    thing: Annotated[Word, Named("piece of gear"), Ask("The weapon or armor.")]


class AddCompanion(Command, tag="companion-add"):
    """Give a character a companion, or change one. Any damage marks 1 Stress on it."""

    usage = GEAR(
        "companion add NAME COMPANION...", "companion add mira Ash --evasion 10", by=PLAYERS
    )
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="COMPANION", title="Name")]
    evasion: Annotated[Count | None, Ask("Its Evasion; 10 at first.")] = None
    stress: Annotated[
        Annotated[int, Meta(ge=1, le=12)] | None, Ask("Its Stress slots; 3 at first.")
    ] = None
    damage: Annotated[DamageDice, Ask("Its damage; d6 at first.", shape="DICE")] = ""
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    experiences: Annotated[
        dict[NewName, Modifier],
        Ask("An Experience, as in Scout=2.", "--experience -x", title="Experiences"),
    ] = {}


class RemoveCompanion(Command, tag="companion-remove"):
    """Remove a companion."""

    usage = GEAR("companion remove COMPANION...", "companion remove ash", by=PLAYERS)
    companion: Annotated[Word, Named("companion"), Ask("The companion.")]

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if table.latest_hit([self.companion]):
            raise ForTheGM(
                f"a hit on {self.companion} is waiting for its damage, "
                "so only the GM can remove the companion now."
            )
        return table.companions[self.companion].owner in own
