"""What can happen in Fallen Empire, and what it does to the state."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Aside, Event, Quiet, RollEvent
from ledger.games.fallen_empire.state import TRACKS, Bar, Character, Sheet, Table
from ledger.mechanics.countdown_events import CountdownEvent
from ledger.mechanics.equipment import READY
from ledger.mechanics.tracks import Moved


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    sheet: Sheet
    coins: int = 0
    player: str = ""

    def apply(self, table: Table) -> Table:
        bar = (None,) * sum(self.sheet.harm)
        return table.joined_by(
            Character(
                self.who, self.joined, self.player, sheet=self.sheet, harm=bar, coins=self.coins
            )
        )


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    changed: tuple[str, ...]
    sheet: Sheet
    harm: Bar
    coins: int
    player: str

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        marked = {track: min(getattr(old, track), getattr(self.sheet, track)) for track in TRACKS}
        return table.with_character(
            self.who,
            sheet=self.sheet,
            harm=self.harm,
            coins=self.coins,
            player=self.player,
            **marked,
        )


class Marked(Moved, tag="marked"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, self.amount)


class Cleared(Moved, tag="cleared"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, -self.amount)


class Gained(Marked, tag="gained"):
    pass


class Spent(Cleared, tag="spent"):
    pass


class Harmed(Event, tag="harmed"):
    """`level` is that of the box it landed in, which may be worse than it was `dealt` as."""

    who: str
    wound: str
    box: int
    level: str
    dealt: str

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        bar = (*old.harm[: self.box], self.wound, *old.harm[self.box + 1 :])
        return table.with_character(
            self.who, harm=bar, shaken=old.shaken + (self.level == "lesser")
        )


class NoRoomForHarm(Aside, tag="no-room-for-harm"):
    who: str
    wound: str


class WoundsMoved(Aside, tag="wounds-moved"):
    who: str
    boxes: int
    harm: Bar
    healed: tuple[str, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, harm=self.harm)


class Steadied(Quiet, tag="steadied"):
    """The scene's next roll has come, or the scene has ended."""

    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, shaken=0)


class Rolled(RollEvent, tag="rolled"):
    """`pool` is how the dice were counted. `reading` is set where the table gave the outcome."""

    ability: str
    outcome: str
    faces: tuple[int, ...] = ()
    counts: int | None = None
    pool: tuple[tuple[str, int], ...] = ()
    activity: str = ""
    reading: bool = False

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "total": self.counts}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}


class TownReached(Quiet, tag="town-reached"):
    """What the last downtime gave is gone, and this one's market is open or not."""

    no_market: bool = False

    def apply(self, table: Table) -> Table:
        return replace(table, assets=(), no_market=self.no_market)


class NoMarket(Aside, tag="no-market"):
    pass


class ActivityBought(Aside, tag="activity-bought"):
    who: str
    kind: str


class Restocked(Event, tag="restocked"):
    who: str
    items: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, equipment=dict.fromkeys(self.items, READY))


class Trained(Event, tag="trained"):
    who: str


class WorkUnpaid(Aside, tag="work-unpaid"):
    who: str


class ProjectStarted(CountdownEvent, tag="project-started"):
    """The asset that a project needed was at hand, and is needed no more."""

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, needs="")


class Enchanted(Aside, tag="enchanted"):
    who: str
    item: str
    path: str

    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, enchanted=(*table.characters[self.who].enchanted, self.item)
        )


class EnchantmentEnded(Aside, tag="enchantment-ended"):
    who: str
    item: str
    faded: bool = False

    def apply(self, table: Table) -> Table:
        items = list(table.characters[self.who].enchanted)
        items.remove(self.item)
        return table.with_character(self.who, enchanted=tuple(items))


class AssetAcquired(Aside, tag="asset-acquired"):
    asset: str

    def apply(self, table: Table) -> Table:
        return replace(table, assets=tuple(sorted({*table.assets, self.asset})))


class CameToNothing(Aside, tag="came-to-nothing"):
    pass
