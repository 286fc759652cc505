"""What can happen in Jackrealms, and what it does to the state."""

from typing import Any, ClassVar

from msgspec.structs import replace

from ledger.games.jackrealms.state import (
    BLACKJACK,
    CONDITIONS,
    EFFORT,
    Character,
    Hand,
    Payout,
    Table,
    score,
)
from ledger.kit import Aside, Event, Quiet, RollEvent, Voice, listed
from ledger.mechanics import countdown_events, sync
from ledger.mechanics.countdown_events import CountdownEvent
from ledger.mechanics.equipment import READY, ItemEvent
from ledger.mechanics.tracks import Moved

PURPOSES = {
    "action": "",
    "heal": " to heal",
    "scrounge": " to scrounge",
    "plan": " to plan",
    "project": " on a project",
}


def shown(cards: tuple[str, ...]) -> str:
    return f"{' '.join(cards)} ({'bust at ' if score(cards) > BLACKJACK else ''}{score(cards)})"


def in_play(hand: Hand) -> str:
    return f"{shown(hand.cards)}, and the dealer shows {hand.dealer[0]}"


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

    def tell(self) -> str:
        return f"{self.who} joins the team, with {listed([f'{EFFORT} effort', *self.items])}."


class PlayerNamed(Event, tag="player-named"):
    says = "{player} plays {who}."
    who: str
    player: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, player=self.player)


class Synced(sync.Synced, tag="synced"):
    rule = "These values are the dealer's word. No rule was applied."

    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        old = table.characters[self.who]
        changes = {key: values.pop(key, getattr(old, key)) for key in ("effort", "questions")}
        state = values.pop("state", old.state)
        changes["injuries"] = tuple(
            CONDITIONS.index(values.pop(limb, CONDITIONS[injury]))
            for limb, injury in zip(table.limbs, old.injuries, strict=True)
        )
        changes |= {"dead": state == "dead", "retired": state == "retired"}
        return table.with_character(self.who, equipment=old.equipment | values, **changes)

    def tell(self) -> str:
        return f"On the dealer's word, {self.who} has {sync.assigned(self.values)}."


class EffortGained(Moved, tag="effort-gained"):
    verb = "gains"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", self.amount)


class EffortSpent(Moved, tag="effort-spent"):
    verb = "spends"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", -self.amount)


class EffortRenewed(Aside, tag="effort-renewed"):
    says = f"Everyone's effort returns to {EFFORT}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, effort=EFFORT)
        return table


class BoughtIn(Event, tag="bought-in"):
    says = f"{{who}} buys in: {EFFORT} chips for three injuries."
    who: str


class LimbEvent(Event):
    """`place` is the limb's among the eleven, and `condition` is what it comes to."""

    verb: ClassVar[str]
    who: str
    limb: str
    place: int
    condition: int

    def apply(self, table: Table) -> Table:
        injuries = list(table.characters[self.who].injuries)
        injuries[self.place] = self.condition
        return table.with_character(self.who, injuries=tuple(injuries))

    def tell(self) -> str:
        limb = self.limb.replace("-", " ")
        return f"{self.who} {self.verb}: {limb} now {CONDITIONS[self.condition]}."


class Injured(LimbEvent, tag="injured"):
    verb = "is injured"
    rule = "A limb goes from fresh to scuffed, broken and lost. Losing a vital one kills."


class LimbImproved(LimbEvent, tag="limb-improved"):
    verb = "heals"


class Died(Aside, tag="died"):
    says = "{who} dies."
    landmark = "death"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, dead=True, hand=None, payout=None)


class ItemReadied(ItemEvent, tag="item-readied"):
    says = "{who}'s {item} is ready again."

    def apply(self, table: Table) -> Any:
        return self.with_state(table, READY)


class ItemScrounged(ItemEvent, tag="item-scrounged"):
    says = "{who} has a scrounged {item}."

    def apply(self, table: Table) -> Any:
        scrounged = (*table.characters[self.who].scrounged, self.item)
        return self.with_state(table.with_character(self.who, scrounged=scrounged), READY)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ScroungedItemSpent(ItemEvent, tag="scrounged-item-spent"):
    says = "{who} spends the scrounged {item}, and it is gone for good."

    def apply(self, table: Table) -> Any:
        scrounged = tuple(
            item for item in table.characters[self.who].scrounged if item != self.item
        )
        return self.with_state(table.with_character(self.who, scrounged=scrounged), None)


class HandDealt(Event, tag="hand-dealt"):
    rule = (
        "Each hand is dealt from a fresh deck. The dealer's face-down card is not drawn until the"
        " reveal."
    )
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

    def tell(self) -> str:
        hand = self.hand
        return f"{self.who} bets {hand.bet}{PURPOSES[hand.purpose]}, and is dealt {in_play(hand)}."


class CardTaken(HandDealt, tag="card-taken"):
    rule = "Each hit takes a new sealed draw, so no earlier proof gives a card away."

    def tell(self) -> str:
        return f"{self.who} hits: {in_play(self.hand)}."


class HandSettled(RollEvent, tag="hand-settled"):
    """`hand` holds both final hands."""

    rule = (
        "Faces count 10, and an ace 1 or 11. The higher hand up to 21 wins, and a win returns the"
        " bet with the payout. The dealer's play, ties and the payout are house values in the "
        "settings."
    )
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

    def tell(self) -> str:
        hand = self.hand
        start = f"bets {hand.bet}{PURPOSES[hand.purpose]}, with" if self.typed else "has"
        against = f" against {shown(hand.dealer)}" if hand.dealer[1:] else ""
        results = {"loss": "A loss", "push": "A push: the bet comes back"}
        result = results.get(self.outcome, f"A win, which pays {self.payout}")
        return f"{self.who} {start} {shown(hand.cards)}{against}. {result}."


class PayoutHeld(Quiet, tag="payout-held"):
    """What is left to apply of a downtime win. None is nothing."""

    says = ""
    who: str
    payout: Payout | None

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, payout=self.payout)


class PayoutLapsed(PayoutHeld, tag="payout-lapsed"):
    says = "The rest of {who}'s payout lapses."

    def voice(self) -> Voice:
        return Voice.ASIDE


class Rested(Event, tag="rested"):
    says = "{who} rests."
    who: str


class PayoutApplied(Event, tag="payout-applied"):
    says = "{who} applies the payout from {purpose}."
    rule = "A downtime payout buys one thing for each point, never effort."
    who: str
    purpose: str


class StackPlayed(countdown_events.WorkBegun, tag="work-begun"):
    says = "It is played against {countdown}."


class PlanLaid(countdown_events.WorkBegun, tag="plan-laid"):
    """A plan took a stack's last chip. The news waits for the round's end."""

    says = ""

    def voice(self) -> Voice:
        return Voice.QUIET


class PlanWorks(CountdownEvent, tag="plan-works"):
    says = "The plan works: {countdown} is overcome."
    milestone = True


class RoundTallied(Quiet, tag="round-tallied"):
    says = ""

    def apply(self, table: Table) -> Table:
        return replace(table, wins=0)
