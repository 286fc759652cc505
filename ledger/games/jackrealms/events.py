"""What can happen in Jackrealms, and what it does to the state."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Aside, Event, Quiet, RollEvent, Voice
from ledger.games.jackrealms.state import EFFORT, Character, Hand, Payout, Table, score
from ledger.mechanics.countdown_events import CountdownEvent, WorkBegun
from ledger.mechanics.equipment import READY, ItemEvent
from ledger.mechanics.tracks import Moved


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    items: tuple[str, ...] = ()
    player: str = ""

    def apply(self, table: Table) -> Table:
        kit = dict.fromkeys(self.items, READY)
        return table.joined_by(
            Character(self.who, self.joined, self.player, equipment=kit, started_with=self.items)
        )


class PlayerNamed(Event, tag="player-named"):
    who: str
    player: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, player=self.player)


class EffortGained(Moved, tag="effort-gained"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", self.amount)


class EffortSpent(Moved, tag="effort-spent"):
    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", -self.amount)


class EffortRenewed(Aside, tag="effort-renewed"):
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, effort=EFFORT)
        return table


class BoughtIn(Event, tag="bought-in"):
    who: str


class LimbEvent(Event):
    """`place` is the limb's among the eleven, and `condition` is what it comes to."""

    who: str
    limb: str
    place: int
    condition: int

    def apply(self, table: Table) -> Table:
        injuries = list(table.characters[self.who].injuries)
        injuries[self.place] = self.condition
        return table.with_character(self.who, injuries=tuple(injuries))


class Injured(LimbEvent, tag="injured"):
    pass


class LimbImproved(LimbEvent, tag="limb-improved"):
    pass


class Died(Aside, tag="died"):
    landmark = "death"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, dead=True, hand=None, payout=None)


class ItemReadied(ItemEvent, tag="item-readied"):
    def apply(self, table: Table) -> Any:
        return self.with_state(table, READY)


class ItemScrounged(ItemEvent, tag="item-scrounged"):
    def apply(self, table: Table) -> Any:
        scrounged = (*table.characters[self.who].scrounged, self.item)
        return self.with_state(table.with_character(self.who, scrounged=scrounged), READY)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ScroungedItemSpent(ItemEvent, tag="scrounged-item-spent"):
    def apply(self, table: Table) -> Any:
        scrounged = tuple(
            item for item in table.characters[self.who].scrounged if item != self.item
        )
        return self.with_state(table.with_character(self.who, scrounged=scrounged), None)


class HandDealt(Event, tag="hand-dealt"):
    who: str
    hand: Hand

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hand=self.hand)

    def facts(self) -> dict[str, Any]:
        hand = self.hand
        return {
            "outcome": None,
            "payout": None,
            "cards": hand.cards,
            "dealer": hand.dealer,
            "total": score(hand.cards),
        }


class CardTaken(HandDealt, tag="card-taken"):
    pass


class HandSettled(RollEvent, tag="hand-settled"):
    """`hand` holds both final hands."""

    hand: Hand
    outcome: str
    payout: int = 0
    typed: bool = False

    def apply(self, table: Table) -> Table:
        counts = self.hand.purpose != "action" and {"win": 1, "loss": -1}.get(self.outcome)
        return replace(table.with_character(self.who, hand=None), wins=table.wins + (counts or 0))

    def facts(self) -> dict[str, Any]:
        return HandDealt(self.who, self.hand).facts() | {
            "outcome": self.outcome,
            "payout": self.payout,
        }

    def tallies(self) -> dict[str, str]:
        return {"Hands": self.outcome.title()}


class PayoutHeld(Quiet, tag="payout-held"):
    """What is left to apply of a downtime win. None is nothing."""

    who: str
    payout: Payout | None

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, payout=self.payout)


class PayoutLapsed(PayoutHeld, tag="payout-lapsed"):
    def voice(self) -> Voice:
        return Voice.ASIDE


class Rested(Event, tag="rested"):
    who: str


class PayoutApplied(Event, tag="payout-applied"):
    who: str
    purpose: str


class PlanLaid(WorkBegun, tag="plan-laid"):
    """A plan took a stack's last chip. The news waits for the round's end."""

    def voice(self) -> Voice:
        return Voice.QUIET


class PlanWorks(CountdownEvent, tag="plan-works"):
    milestone = True


class RoundTallied(Quiet, tag="round-tallied"):
    def apply(self, table: Table) -> Table:
        return replace(table, wins=0)
