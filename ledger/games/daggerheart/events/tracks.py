"""HP, Stress, Armor, Hope, Fear and gold."""

from msgspec.structs import replace

from ledger.core.vocabulary import Event, Quiet, Voice
from ledger.games.daggerheart.state import Hit, Table, Thresholds


class Amounted(Quiet):
    who: str
    amount: int


class Gained(Event):
    """`lost` is the part of a gain that did not fit."""

    amount: int
    lost: int = 0

    def voice(self) -> Voice:
        return Voice.ASIDE if self.lost else Voice.QUIET


class HitPointsMarked(Amounted, tag="hp-marked"):
    hit: Hit | None = None

    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp + self.amount
        return table.with_character(self.who, hp=hp, hit=self.hit)


class HitPointsCleared(Amounted, tag="hp-cleared"):
    def apply(self, table: Table) -> Table:
        hp = table.characters[self.who].hp - self.amount
        return table.with_character(self.who, hp=hp, hit=None)


class StressMarked(Amounted, tag="stress-marked"):
    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, stress=table.characters[self.who].stress + self.amount
        )


class StressCleared(Amounted, tag="stress-cleared"):
    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, stress=table.characters[self.who].stress - self.amount
        )


class StressOverflowed(Event, tag="stress-overflowed"):
    who: str
    left_over: int

    def voice(self) -> Voice:
        return Voice.ASIDE


class ArmorMarked(Amounted, tag="armor-marked"):
    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, armor=table.characters[self.who].armor + self.amount)


class ArmorCleared(Amounted, tag="armor-cleared"):
    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, armor=table.characters[self.who].armor - self.amount)


class HopeGained(Gained, tag="hope-gained", kw_only=True):
    who: str

    def apply(self, table: Table) -> Table:
        if not self.amount:
            return table
        return table.with_character(self.who, hope=table.characters[self.who].hope + self.amount)


class HopeSpent(Amounted, tag="hope-spent"):
    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hope=table.characters[self.who].hope - self.amount)


class HopeLost(HopeSpent, tag="hope-lost"):
    pass


class GoldGained(Gained, tag="gold-gained", kw_only=True):
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, gold=table.characters[self.who].gold + self.amount)


class GoldSpent(Amounted, tag="gold-spent"):
    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, gold=table.characters[self.who].gold - self.amount)


class GoldLost(GoldSpent, tag="gold-lost"):
    pass


class FearGained(Gained, tag="fear-gained"):
    def apply(self, table: Table) -> Table:
        return replace(table, fear=table.fear + self.amount) if self.amount else table


class FearSpent(Quiet, tag="fear-spent"):
    amount: int

    def apply(self, table: Table) -> Table:
        return replace(table, fear=table.fear - self.amount)


class DamageTaken(Event, tag="damage-taken"):
    """`severity` is the HP that the thresholds call for, before armor; None for an adversary."""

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


class ArmorUsed(Event, tag="armor-used"):
    """An Armor Slot spent after the hit, which gives back `saved` HP."""

    who: str
    hit: Hit
    saved: int

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        return table.with_character(
            self.who, armor=old.armor + 1, hp=old.hp - self.saved, hit=self.hit
        )
