"""HP, Stress, Armor, Hope, Fear and gold."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.character import Hit
from ledger.games.daggerheart.descriptions import sourced, typed
from ledger.games.daggerheart.stat_blocks import DamageType, Thresholds
from ledger.games.daggerheart.state import Table
from ledger.kit import Blow, Event, Quiet, Voice, counted, listed

SEVERITIES = ("nothing", "Minor", "Major", "Severe", "Massive")


def gold(handfuls: int) -> str:
    parts = zip(
        (handfuls // 100, handfuls // 10 % 10, handfuls % 10),
        ("chest", "bag", "handful"),
        strict=True,
    )
    return listed(counted(count, unit) for count, unit in parts if count) or "none"


class AmountEvent(Quiet):
    who: str
    amount: int


class GainEvent(Event):
    """`lost` is the part of a gain that did not fit."""

    amount: int
    lost: int = 0

    def voice(self) -> Voice:
        return Voice.ASIDE if self.lost else Voice.QUIET

    def told(self, who: str, what: str) -> str:
        if self.lost and not self.amount:
            return f"{who} is at full {what} already, and gains none."
        over = f", and has no room for {self.lost} more" if self.lost else ""
        return f"{who} gains {self.amount} {what}{over}."


class HitPointsMarked(AmountEvent, tag="hp-marked"):
    says = "{who} marks {amount} HP."
    hit: Hit | None = None

    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp + self.amount
        return table.with_character(self.who, hp=hp, hit=self.hit)


class HitPointsCleared(AmountEvent, tag="hp-cleared"):
    says = "{who} clears {amount} HP."

    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp - self.amount
        return table.with_character(self.who, hp=hp, hit=None)


class StressMarked(AmountEvent, tag="stress-marked"):
    def tell(self) -> str:
        return (
            f"{self.who} marks {self.amount} Stress."
            if self.amount
            else f"{self.who} is at full Stress."
        )

    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, stress=table.characters[self.who].stress + self.amount
        )


class StressCleared(AmountEvent, tag="stress-cleared"):
    says = "{who} clears {amount} Stress."

    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, stress=table.characters[self.who].stress - self.amount
        )


class StressOverflowed(Event, tag="stress-overflowed"):
    says = "{who} has no room for {left_over} Stress, and marks 1 HP instead."
    rule = "Stress that does not fit marks 1 HP, however much is left over."
    who: str
    left_over: int

    def voice(self) -> Voice:
        return Voice.ASIDE


class ArmorMarked(AmountEvent, tag="armor-marked"):
    says = "{who} marks {amount} Armor."

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, armor=table.characters[self.who].armor + self.amount)


class ArmorCleared(AmountEvent, tag="armor-cleared"):
    says = "{who} clears {amount} Armor."

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, armor=table.characters[self.who].armor - self.amount)


class HopeGained(GainEvent, tag="hope-gained", kw_only=True):
    who: str

    def apply(self, table: Table) -> Table:
        if not self.amount:
            return table
        return table.with_character(self.who, hope=table.characters[self.who].hope + self.amount)

    def tell(self) -> str:
        return self.told(self.who, "Hope")


class HopeSpent(AmountEvent, tag="hope-spent"):
    says = "{who} spends {amount} Hope."

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hope=table.characters[self.who].hope - self.amount)


class HopeLost(HopeSpent, tag="hope-lost"):
    says = "{who} loses {amount} Hope."


class GoldGained(GainEvent, tag="gold-gained", kw_only=True):
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, gold=table.characters[self.who].gold + self.amount)

    def tell(self) -> str:
        over = f" There is no room for {counted(self.lost, 'handful')} more, which is lost."
        return f"{self.who} gains gold: {gold(self.amount)}.{over if self.lost else ''}"


class GoldSpent(AmountEvent, tag="gold-spent"):
    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, gold=table.characters[self.who].gold - self.amount)

    def tell(self) -> str:
        return f"{self.who} spends gold: {gold(self.amount)}."


class GoldLost(GoldSpent, tag="gold-lost"):
    def tell(self) -> str:
        return f"{self.who} loses gold: {gold(self.amount)}."


class FearGained(GainEvent, tag="fear-gained"):
    def apply(self, table: Table) -> Table:
        return replace(table, fear=table.fear + self.amount) if self.amount else table

    def tell(self) -> str:
        return self.told("The GM", "Fear")


class FearSpent(Quiet, tag="fear-spent"):
    says = "The GM spends {amount} Fear."
    amount: int

    def apply(self, table: Table) -> Table:
        return replace(table, fear=table.fear - self.amount)


class DamageTaken(Event, tag="damage-taken"):
    """`severity` is the HP that the thresholds call for, before armor; None for an adversary."""

    rule = (
        "Resistance halves damage, rounding up. It then marks 3 HP at or above the Severe "
        "threshold, 2 at or above Major, and 1 below that. Each Armor Slot marked saves 1 HP."
    )
    who: str
    dealt: int
    taken: int
    severity: int | None = None
    armor: int = 0
    working: str = ""
    resisted: bool = False
    reduced: int = 0
    direct: bool = False
    thresholds: Thresholds | None = None
    by: str = ""
    types: tuple[DamageType, ...] = ()
    immune: bool = False
    less: int = 0
    terms: tuple[tuple[str, str], ...] = ()  # where its dice and numbers came from

    def facts(self) -> dict[str, Any]:
        return {"total": self.dealt}

    def blow(self) -> Blow:
        return Blow(self.by, (self.who,), max(0, (self.severity or 0) - self.armor - self.less))

    def tell(self) -> str:
        rolled = f" ({self.working})" if self.working not in ("", str(self.dealt)) else ""
        kind = typed(f"{self.dealt}{' direct' * self.direct}", self.types)
        source = f" from {self.by}" * bool(self.by)
        if self.immune:
            return f"{self.who} is immune to {kind} damage{source}{rolled}."
        cuts = ["halved" * self.resisted, f"reduced by {self.reduced}" * bool(self.reduced)]
        lessened = f", {listed(filter(None, cuts))} to {self.taken}" if any(cuts) else ""
        told = f"{self.who} takes {kind} damage{source}{rolled}{lessened}"
        if not self.severity:
            return f"{told}."
        armor = "armor" if self.armor == 1 else f"{self.armor} Armor Slots" * bool(self.armor)
        means = listed(filter(None, (armor, "a feature" * bool(self.less))))
        left = SEVERITIES[max(0, self.severity - self.armor - self.less)]
        return f"{told}: {SEVERITIES[self.severity]}{f', cut to {left} by {means}' * bool(means)}."

    def explain(self) -> str:
        terms = f" The roll is {sourced(self.terms)}." * bool(self.terms)
        if limits := self.thresholds:
            terms += f" {self.who}'s thresholds were {limits.major} and {limits.severe}."
        return self.rule + terms


class ArmorUsed(Event, tag="armor-used"):
    """An Armor Slot spent after the hit, which gives back `saved` HP."""

    rule = "An Armor Slot saves 1 HP of the hit just taken."
    who: str
    hit: Hit
    saved: int

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        return table.with_character(
            self.who, armor=old.armor + 1, hp=old.hp - self.saved, hit=self.hit
        )

    def tell(self) -> str:
        was, now = SEVERITIES[self.hit.due + 1], SEVERITIES[self.hit.due]
        return f"{self.who} marks an Armor Slot: {was}, cut to {now}."
