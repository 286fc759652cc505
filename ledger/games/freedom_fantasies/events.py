"""What can happen in Freedom Fantasies, and what it does to the state."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Aside, Event, RollEvent
from ledger.games.freedom_fantasies.state import Character, Length, Sheet, Table
from ledger.mechanics.tracks import Moved


class CharacterAdded(Event, tag="character-added"):
    who: str
    sheet: Sheet
    player: str
    joined: int

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    sheet: Sheet
    player: str
    changed: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, sheet=self.sheet, player=self.player)


class Rolled(RollEvent, tag="rolled"):
    faces: tuple[int, ...]
    kept: int
    total: int
    dc: int
    outcome: str
    ability: str = ""
    bonus: int = 0
    mod: int = 0

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}


class DamageTaken(Event, tag="damage-taken"):
    who: str
    amount: int
    working: str = ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", self.amount)


class Healed(DamageTaken, tag="healed"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", -self.amount)


class Wounded(Aside, tag="wounded"):
    who: str


class StoryEnded(Aside, tag="story-ended"):
    landmark = "death"
    milestone = True
    who: str
    cause: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, ended=True)


class Gained(Moved, tag="gained"):
    def apply(self, table: Table) -> Table:
        return _plus(table, self, self.amount)


class Spent(Moved, tag="spent"):
    def apply(self, table: Table) -> Table:
        return _plus(table, self, -self.amount)


class StressGained(Gained, tag="stress-gained"):
    pass


class StressLost(Spent, tag="stress-lost"):
    pass


def _plus(table: Table, event: Moved, amount: int) -> Table:
    who, what = event.who, event.what
    if not who:
        return replace(table, **{what: getattr(table, what) + amount})
    if what in ("momentum", "stress"):
        return table.plus(who, what, amount)
    old = table.characters[who]
    return table.with_character(
        who, spent={**old.spent, what: old.limit(what) - old.has(what) - amount}
    )


class RestBegun(Event, tag="rest-begun"):
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        return replace(table, rest=self.length)


class RestEnded(Event):
    milestone = True
    length: Length

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None)


class RestFinished(RestEnded, tag="rest-finished"):
    landmark = "rest"
    inn: bool = False
    without: tuple[str, ...] = ()


class RestInterrupted(RestEnded, tag="rest-interrupted"):
    reason: str = ""


class BenefitTaken(Aside, tag="benefit-taken"):
    """The once-only benefit of a short rest. `healed` is the Damage that it took off."""

    who: str
    healed: int

    def apply(self, table: Table) -> Table:
        damage = table.characters[self.who].damage - self.healed
        return table.with_character(self.who, damage=damage, spent={}, short_rest_ready=False)


class Slept(Aside, tag="slept"):
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, damage=0, spent={}, short_rest_ready=True)
        return table
