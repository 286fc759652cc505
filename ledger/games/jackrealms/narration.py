"""Jackrealms' events in words, and the rules behind them."""

from ledger.core.text import listed
from ledger.core.vocabulary import Event
from ledger.games.jackrealms import events
from ledger.games.jackrealms.state import BLACKJACK, CONDITIONS, EFFORT, Hand, score
from ledger.mechanics import downtime, equipment, narration
from ledger.mechanics.countdown_events import WorkBegun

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


def _hands(event: Event) -> str | None:
    match event:
        case events.CardTaken(who, hand):
            return f"{who} hits: {in_play(hand)}."
        case events.HandDealt(who, hand):
            return f"{who} bets {hand.bet}{PURPOSES[hand.purpose]}, and is dealt {in_play(hand)}."
        case events.HandSettled(who, hand, outcome, payout, typed):
            start = (
                f"{who} bets {hand.bet}{PURPOSES[hand.purpose]}, with" if typed else f"{who} has"
            )
            against = f" against {shown(hand.dealer)}" if hand.dealer[1:] else ""
            result = {
                "win": f"A win, which pays {payout}",
                "loss": "A loss",
                "push": "A push: the bet comes back",
            }
            return f"{start} {shown(hand.cards)}{against}. {result[outcome]}."
        case events.PlanWorks(stack):
            return f"The plan works: {stack} is overcome."
        case events.PayoutLapsed(who):
            return f"The rest of {who}'s payout lapses."
        case events.PayoutApplied(who, purpose):
            return f"{who} applies the payout from {purpose}."
        case events.PayoutHeld() | events.PlanLaid() | events.RoundTallied():
            return ""
        case WorkBegun(stack):
            return f"It is played against {stack}."
    return None


def _sheet(event: Event) -> str | None:
    match event:
        case events.CharacterAdded(who, _, items):
            return f"{who} joins the team, with {listed([f'{EFFORT} effort', *items])}."
        case events.PlayerNamed(who, player):
            return f"{player} plays {who}."
        case events.EffortGained(who) | events.EffortSpent(who):
            return event.told(
                who, "gains" if isinstance(event, events.EffortGained) else "spends", "effort"
            )
        case events.EffortRenewed():
            return f"Everyone's effort returns to {EFFORT}."
        case events.BoughtIn(who):
            return f"{who} buys in: {EFFORT} chips for three injuries."
        case events.LimbEvent(who, limb, _, condition):
            how = "heals" if isinstance(event, events.LimbImproved) else "is injured"
            return f"{who} {how}: {limb.replace('-', ' ')} now {CONDITIONS[condition]}."
        case events.Died(who):
            return f"{who} dies."
        case events.Rested(who):
            return f"{who} rests."
        case events.ItemReadied(who, item):
            return f"{who}'s {item} is ready again."
        case events.ItemScrounged(who, item):
            return f"{who} has a scrounged {item}."
        case events.ScroungedItemSpent(who, item):
            return f"{who} spends the scrounged {item}, and it is gone for good."
    return None


tell = narration.telling(_hands, _sheet, downtime.tell, equipment.tell)
explain = narration.explaining(
    {
        events.HandDealt: (
            "Each hand is dealt from a fresh deck. "
            "The dealer's face-down card is not drawn until the reveal."
        ),
        events.CardTaken: (
            "Each hit takes a new sealed draw, so no earlier proof gives a card away."
        ),
        events.HandSettled: (
            "Faces count 10, and an ace 1 or 11. The higher hand up to 21 wins, and a win "
            "returns the bet with the payout. The dealer's play, ties and the payout are house "
            "values: see ledger settings."
        ),
        events.Injured: (
            "A limb goes from fresh to scuffed, broken and lost. Losing a vital one kills."
        ),
        events.PayoutApplied: "A downtime payout buys one thing for each point, never effort.",
    }
)
