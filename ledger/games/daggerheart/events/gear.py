"""Weapons, armor and companions."""

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import Sheet
from ledger.games.daggerheart.events.features import SheetItemEvent, refitted
from ledger.games.daggerheart.stat_blocks import Armor, Thresholds, Weapon
from ledger.games.daggerheart.state import Companion, Table
from ledger.kit import Blow, Event, Voice, counted, tables


class WeaponEquipped(SheetItemEvent, tag="weapon-equipped"):
    rule = "A weapon rolls as many dice as its wielder's Proficiency, and adds its flat bonus once."
    weapon: Weapon
    proficiency: int
    marked: int = 0  # the Armor Slots of a shield that were marked when it was put away

    def apply(self, table: Table) -> Table:
        if self.marked:
            table = self.put(table, "stowed", None).plus(self.who, "armor", self.marked)
        return refitted(self.put(table, "weapons", self.weapon), self.who)

    def tell(self) -> str:
        place = " as a secondary weapon" * self.weapon.secondary
        numbers = descriptions.weapon(self.weapon, self.proficiency)
        return f"{self.who} equips {self.name}{place}: {numbers}."


class WeaponUnequipped(SheetItemEvent, tag="weapon-unequipped"):
    """`marked` are the marked Armor Slots that go with a shield, and come back with it."""

    says = "{who} puts {name} away."
    marked: int = 0

    def apply(self, table: Table) -> Table:
        if self.marked:
            table = self.put(table, "stowed", self.marked)
        return refitted(self.put(table, "weapons", None), self.who)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ArmorChanged(SheetItemEvent, tag="armor-changed"):
    """With no `armor`, it is taken off. Armor that comes off keeps the slots marked on it."""

    rule = (
        "Armor gives its base thresholds plus the level, and its score in Armor Slots. "
        "Without any, the thresholds are the level and twice the level."
    )
    armor: Armor | None
    thresholds: Thresholds
    marked: int = 0
    on_shield: int = 0  # those of the marks that are a shield's, and so stay
    in_play: Sheet | None = None  # where other gear or effects add to its numbers

    def apply(self, table: Table) -> Table:
        old, new = table.characters[self.who], self.armor
        stowed = old.stowed | dict.fromkeys(old.worn, old.armor - self.on_shield)
        table = table.with_character(
            self.who,
            sheet=replace(
                old.sheet,
                thresholds=self.thresholds,
                armor=new.score if new else 0,
                unarmored=not new,
            ),
            worn={self.name: new} if new else {},
            stowed={name: n for name, n in stowed.items() if n and not (new and name == self.name)},
            armor=self.marked,
            hit=None,
        )
        return refitted(table, self.who)

    def tell(self) -> str:
        thresholds = self.in_play.thresholds if self.in_play else self.thresholds
        rest = descriptions.WITH_BONUSES if self.in_play else ""
        if self.armor is None:
            told = f"{self.who} takes off {self.name}, and is unarmored"
            return f"{told}: thresholds {thresholds}{rest}."
        slots = self.in_play.armor if self.in_play else self.armor.score
        gives = f"thresholds {thresholds}, {counted(slots, 'Armor slot')}{rest}"
        told = ", ".join((gives, *descriptions.bonuses(self.armor.bonuses)))
        return f"{self.who} puts on {self.name}: {told}."


class CompanionSet(Event, tag="companion-set"):
    name: str
    companion: Companion

    def apply(self, table: Table) -> Table:
        return replace(table, companions={**table.companions, self.name: self.companion})

    def tell(self) -> str:
        it = self.companion
        has = f"Evasion {it.evasion}, {counted(it.stress.max, 'Stress slot')}"
        deals = descriptions.typed(it.damage, it.types)
        return f"{self.name} is {it.owner}'s companion: {has}, damage {deals}."


class CompanionLeft(Event, tag="companion-left"):
    says = "{name} leaves the party."
    name: str

    def apply(self, table: Table) -> Table:
        table = replace(table, companions=tables.without(table.companions, self.name))
        return table.forgetting((self.name,))


class CompanionMarked(Event, tag="companion-marked"):
    """A negative amount clears. `out` is whether its Stress is now full."""

    rule = (
        "Any damage marks 1 Stress on a companion. At its last it leaves the scene, and is back "
        "with 1 cleared at a long rest. It clears Stress when its owner's downtime move does."
    )
    who: str
    amount: int
    out: bool = False

    def apply(self, table: Table) -> Table:
        old = table.companions[self.who]
        new = replace(old, stress=old.stress.plus(self.amount))
        return replace(table, companions={**table.companions, self.who: new})

    def voice(self) -> Voice:
        return Voice.ASIDE if self.out else Voice.QUIET

    def blow(self) -> Blow | None:
        return Blow("", (self.who,), fell=True) if self.out else None

    def tell(self) -> str:
        if self.out:
            return f"{self.who} marks its last Stress, and is out of the scene."
        return f"{self.who} {'marks' if self.amount > 0 else 'clears'} {abs(self.amount)} Stress."
