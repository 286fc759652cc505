"""Equipping and unequipping weapons and armor, and changes to companions."""

from __future__ import annotations

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import Sheet
from ledger.games.daggerheart.events.features import SheetItemEvent, with_marks_fitted
from ledger.games.daggerheart.stat_blocks import Armor, Thresholds, Weapon
from ledger.games.daggerheart.state import Companion, Table
from ledger.kit import Blow, Event, Voice, counted, tables


class WeaponEquipped(SheetItemEvent, tag="weapon-equipped"):
    rule = "A weapon rolls as many dice as its wielder's Proficiency, and adds its flat bonus once."
    weapon: Weapon
    proficiency: int  # the wielder's, so that the sentence can give the number of dice
    marked: int = 0  # the Armor Slots of a shield that were marked when it was put away

    def apply(self, table: Table) -> Table:
        if self.marked:
            table = self.with_item(table, "stowed", None).plus(self.who, "armor", self.marked)
        return with_marks_fitted(self.with_item(table, "weapons", self.weapon), self.who)

    def tell(self) -> str:
        place = " as a secondary weapon" if self.weapon.secondary else ""
        numbers = descriptions.weapon(self.weapon, self.proficiency)
        return f"{self.who} equips {self.name}{place}: {numbers}."


class WeaponUnequipped(SheetItemEvent, tag="weapon-unequipped"):
    says = "{who} puts {name} away."
    marked: int = 0  # a shield's marked Armor Slots, which are kept for when it is taken up again

    def apply(self, table: Table) -> Table:
        if self.marked:
            table = self.with_item(table, "stowed", self.marked)
        return with_marks_fitted(self.with_item(table, "weapons", None), self.who)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ArmorChanged(SheetItemEvent, tag="armor-changed"):
    """Puts armor on, or takes it off if `armor` is None. Armor that comes off keeps its marks."""

    rule = (
        "Armor gives its base thresholds plus the level, and its score in Armor Slots. "
        "Without any, the thresholds are the level and twice the level."
    )
    armor: Armor | None
    thresholds: Thresholds  # the sheet's new thresholds, with the level added
    marked: int = 0  # the Armor Slots that are marked afterwards
    on_shield: int = 0  # how many of the marks are on a shield, and so stay with the character
    in_play: Sheet | None = None  # the sheet with its bonuses, if any apply to these numbers

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        worn = {self.name: self.armor} if self.armor else {}
        sheet = replace(
            character.sheet,
            thresholds=self.thresholds,
            armor=self.armor.score if self.armor else 0,
            unarmored=self.armor is None,
        )
        marks_on_old_armor = dict.fromkeys(character.worn, character.armor - self.on_shield)
        stowed = {
            name: marks
            for name, marks in (character.stowed | marks_on_old_armor).items()
            if marks and name not in worn
        }
        table = table.with_character(
            self.who, sheet=sheet, worn=worn, stowed=stowed, armor=self.marked, hit=None
        )
        return with_marks_fitted(table, self.who)

    def tell(self) -> str:
        thresholds = self.in_play.thresholds if self.in_play else self.thresholds
        caveat = descriptions.WITH_BONUSES if self.in_play else ""
        if self.armor is None:
            takes_off = f"{self.who} takes off {self.name}, and is unarmored"
            return f"{takes_off}: thresholds {thresholds}{caveat}."
        slots = self.in_play.armor if self.in_play else self.armor.score
        numbers = (
            f"thresholds {thresholds}",
            counted(slots, "Armor slot") + caveat,
            *descriptions.bonuses(self.armor.bonuses),
        )
        return f"{self.who} puts on {self.name}: {', '.join(numbers)}."


class CompanionSet(Event, tag="companion-set"):
    """Adds a companion, or replaces its numbers."""

    name: str
    companion: Companion

    def apply(self, table: Table) -> Table:
        return replace(table, companions={**table.companions, self.name: self.companion})

    def tell(self) -> str:
        companion = self.companion
        stress = counted(companion.stress.max, "Stress slot")
        damage = descriptions.with_types(companion.damage, companion.types)
        numbers = f"Evasion {companion.evasion}, {stress}, damage {damage}"
        for name, bonus in companion.experiences.items():
            numbers += f", {name} {bonus:+}"
        return f"{self.name} is {companion.owner}'s companion: {numbers}."


class CompanionLeft(Event, tag="companion-left"):
    says = "{name} leaves the party."
    name: str

    def apply(self, table: Table) -> Table:
        owner = table.characters[table.companions[self.name].owner]
        features = {
            name: feature
            for name, feature in owner.features.items()
            if feature.origin != ("companion", self.name)
        }
        table = table.joined_by(replace(owner, features=features).with_marks_capped())
        table = replace(table, companions=tables.without(table.companions, self.name))
        return table.without_hits_involving((self.name,))


class CompanionMarked(Event, tag="companion-marked"):
    """Marks a companion's Stress, or clears it if the amount is negative."""

    rule = (
        "Any damage marks 1 Stress on a companion. At its last it leaves the scene, and is back "
        "with 1 cleared at a long rest. It clears Stress when its owner's downtime move does."
    )
    who: str
    amount: int
    out: bool = False  # its Stress is now full, so it is out of the scene

    def apply(self, table: Table) -> Table:
        companion = table.companions[self.who]
        companion = replace(companion, stress=companion.stress.plus(self.amount))
        return replace(table, companions={**table.companions, self.who: companion})

    def voice(self) -> Voice:
        return Voice.ASIDE if self.out else Voice.QUIET

    def blow(self) -> Blow | None:
        return Blow("", (self.who,), fell=True) if self.out else None

    def tell(self) -> str:
        if self.out:
            return f"{self.who} marks its last Stress, and is out of the scene."
        verb = "marks" if self.amount > 0 else "clears"
        return f"{self.who} {verb} {abs(self.amount)} Stress."
