"""Weapons, armor and companions."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart.commands.fields import TYPE, Bonus, Size, Trait, TypeName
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
    Named,
    NewName,
    Notation,
    Section,
    Who,
    Word,
    hooks,
)

GEAR = Section("gear and companions")
Dice = Annotated[Notation, Ask("Its damage, as in d8+3.", shape="DICE")]


class Equip(hooks.UsesLibrary, tag="equip"):
    """Take up a weapon or armor, from the library or by hand. It replaces the last of its kind.

    A weapon by hand needs --trait and --damage, and armor needs --thresholds and --score.
    """

    usage = GEAR(
        "equip NAME THING...",
        "equip mira Longbow --trait agility --damage d8+3",
        "equip mira Leather --thresholds 6/13 --score 3",
        by=PLAYERS,
    )
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="THING", names="library weapon armor")]
    trait: Annotated[Trait | None, Ask("The trait that it uses, or spellcast.")] = None
    damage: Dice = ""
    type: Annotated[TypeName | None, TYPE] = None
    secondary: Annotated[bool, Ask("It is a secondary weapon.")] = False
    powerful: Annotated[bool, Ask("One more damage die, and the lowest is dropped.")] = False
    fixed: Annotated[bool, Ask("Its dice, as in 3d6+2, do not go by Proficiency.")] = False
    thresholds: Annotated[
        tuple[Amount, Amount] | None, Ask("Armor's base thresholds.", "-t", "MAJOR/SEVERE")
    ] = None
    score: Annotated[Size | None, Ask("Armor's score, or what a shield adds to it.")] = None
    evasion: Annotated[Bonus | None, Ask("What it adds to Evasion.")] = None
    attack: Annotated[Bonus | None, Ask("What it adds to attack rolls.")] = None
    traits: Annotated[
        dict[Trait, Bonus], Ask("What it adds to a trait, as in agility=-1.", "--bonus")
    ] = {}
    also: Also = ()
    weapon: Weapon | None = None
    armor: Armor | None = None

    def with_library(self, library: Library, table: Table) -> Self:
        if self.weapon or self.armor:
            return self
        if self.damage or self.thresholds:
            found = library.get("weapon" if self.damage else "armor", self.name)
        else:
            found = library.find(self.name, "weapon", "armor")
        return replace(self, name=found.name, **{found.kind: found.numbers}) if found else self


class Unequip(Command, tag="unequip"):
    """Take off a weapon or armor, with its bonuses."""

    usage = GEAR("unequip NAME THING...", "unequip mira longbow", by=PLAYERS)
    who: Who
    thing: Annotated[Word, Named("piece of gear"), Ask("The weapon or armor.")]


class AddCompanion(Command, tag="companion-add"):
    """Give a character a companion, or change one. Any damage marks 1 Stress on it."""

    usage = GEAR(
        "companion add NAME COMPANION...", "companion add mira Ash --evasion 10", by=PLAYERS
    )
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="COMPANION")]
    evasion: Annotated[Count | None, Ask("Its Evasion; 10 at first.")] = None
    stress: Annotated[
        Annotated[int, Meta(ge=1, le=12)] | None, Ask("Its Stress slots; 3 at first.")
    ] = None
    damage: Annotated[Dice, Ask("Its damage; d6 at first.", shape="DICE")] = ""
    type: Annotated[TypeName | None, TYPE] = None


class RemoveCompanion(Command, tag="companion-remove"):
    """Part with a companion."""

    usage = GEAR("companion remove COMPANION...", "companion remove ash", by=PLAYERS)
    companion: Annotated[Word, Named("companion"), Ask("The companion.")]

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if table.latest_hit([self.companion]):
            raise ForTheGM(f"a hit on {self.companion} is waiting, and would lapse.")
        return table.companions[self.companion].owner in own
