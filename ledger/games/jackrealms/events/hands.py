"""Events of a hand of blackjack: the deal, each further card, and the result."""

from typing import Any

from msgspec.structs import replace

from ledger.games.jackrealms.state import BLACKJACK, Hand, Table, score
from ledger.kit import CardRow, Colour, Event, RollEvent, Score, Suggest, ledger_commands

ACTIVITY_WORDS = {
    "heal": "to heal",
    "scrounge": "to scrounge",
    "plan": "to plan",
    "project": "on a project",
}
OUTCOME_COLOURS: dict[str, Colour] = {"win": "green", "push": "gold", "loss": "red"}
SCORING_RULE = (
    "Face cards count 10, and an ace 1 or 11. The higher hand up to 21 wins. The dealer's play, "
    "ties and the payout are house values in the settings."
)
# The hand's purpose -> the rule for its payout. "find" is a scrounge for a new item.
PAYOUT_RULES = {
    "action": "A win returns the bet, and pays effort.",
    "heal": "A won heal returns the bet, and each point of its payout takes one level off an "
    "injury in the team, if there are the means to treat it. A loss heals nothing.",
    "scrounge": "A won scrounge returns the bet, and each point of its payout readies one spent "
    "item, the scrounger's own first. A loss finds nothing.",
    "find": "A won scrounge for a new item returns the bet, and each point of its payout adds the "
    "item to one playbook. A loss finds nothing.",
    "plan": "A won plan returns the bet, and each point of its payout is a question to ask or to "
    "pass on. The dealer then takes one chip off a stack of the planner's choice.",
    "project": "A win on a project returns the bet, and each point of its payout takes a chip off "
    "the project's stack, in place of effort.",
}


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
        return {"outcome": None, "payout": None, **_card_facts(self.hand)}

    def tell(self) -> str:
        bet = _describe_bet(self.hand)
        return f"{self.who} {bet}, and is dealt {describe_open_hand(self.hand)}."

    def score(self) -> Score:
        hand = self.hand
        working = f"{describe_open_hand(hand)}."
        rows = card_rows(self.who, hand)
        return Score(self._deed(), score(hand.cards), "Hit or stand?", "", working, rows)

    def _deed(self) -> str:
        return f"{self.who} {_describe_bet(self.hand)}"

    def explain(self) -> str:
        return f"{_payout_rule(self.hand)} {self.rule}"

    def suggests(self) -> tuple[Suggest, ...]:
        return _healing_reminder(self.who, self.hand)


class CardTaken(HandDealt, tag="card-taken"):
    """The player hit without busting. `hand` includes the new card."""

    rule = "Each hit takes a new sealed draw, so no earlier proof gives a card away."

    def tell(self) -> str:
        return f"{self.who} hits: {describe_open_hand(self.hand)}."

    def _deed(self) -> str:
        return f"{self.who} hits"

    def suggests(self) -> tuple[Suggest, ...]:
        return ()


class HandSettled(RollEvent, tag="hand-settled"):
    hand: Hand  # with the final cards of both the player and the dealer
    outcome: str  # "win", "loss" or "push"
    payout: int = 0
    typed: bool = False  # it was played with real cards, so the bet is in this same entry

    @property
    def is_activity(self) -> bool:
        return self.hand.purpose != "action"

    def apply(self, table: Table) -> Table:
        wins = table.wins
        if self.is_activity and self.outcome == "win":
            wins += 1
        elif self.is_activity and self.outcome == "loss":
            wins -= 1
        table = table.with_character(self.who, hand=None)
        return replace(table, wins=wins, finder=table.characters[self.who].joined)

    @property
    def milestone(self) -> bool:  # type: ignore[override]
        """Show an activity's result in a brief replay if it is not in the same entry as the bet."""
        return self.is_activity and not self.typed

    def explain(self) -> str:
        return f"{_payout_rule(self.hand)} {SCORING_RULE}"

    def suggests(self) -> tuple[Suggest, ...]:
        # If the ledger dealt the hand, it gave this reminder at the deal.
        if self.typed and self.payout:
            return _healing_reminder(self.who, self.hand)
        return ()

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "payout": self.payout, **_card_facts(self.hand)}

    def tallies(self) -> dict[str, str]:
        return {"Hands": self.outcome.title()}

    def tell(self) -> str:
        hand = self.hand
        if self.typed:
            opening = f"{_describe_bet(hand)}, with"
        elif self.is_activity:
            opening = f"plays {ACTIVITY_WORDS[hand.purpose]}, and has"
        else:
            opening = "has"
        return f"{self.who} {opening} {self._describe_hands()}. {self._describe_outcome()}."

    def score(self) -> Score:
        hand = self.hand
        return Score(
            f"{self.who} {_describe_bet(hand)}",
            score(hand.cards),
            self._describe_outcome(),
            OUTCOME_COLOURS[self.outcome],
            f"{self._describe_hands()}.",
            card_rows(self.who, hand),
        )

    def _describe_hands(self) -> str:
        cards = _describe_cards(self.hand.cards)
        if len(self.hand.dealer) > 1:  # after a bust, the dealer may never have revealed a hand
            cards += f" against {_describe_cards(self.hand.dealer)}"
        return cards

    def _describe_outcome(self) -> str:
        return {
            "win": f"A win, which pays {self.payout}",
            "loss": "A loss",
            "push": "A push: the bet comes back",
        }[self.outcome]


def card_rows(who: str, hand: Hand) -> tuple[CardRow, ...]:
    """Lay out the player's cards and the dealer's, whose second is face down until the reveal."""
    player = CardRow(f"{who}: {_describe_total(hand.cards)}", hand.cards)
    if len(hand.dealer) > 1:
        return player, CardRow(f"Dealer: {_describe_total(hand.dealer)}", hand.dealer)
    return (player, CardRow("Dealer", (*hand.dealer, ""))) if hand.dealer else (player,)


def describe_open_hand(hand: Hand) -> str:
    """Return the player's cards and the dealer's face-up card, in words."""
    return f"{_describe_cards(hand.cards)}, and the dealer shows {hand.dealer[0]}"


def _describe_cards(cards: tuple[str, ...]) -> str:
    return f"{' '.join(cards)} ({_describe_total(cards)})"


def _describe_total(cards: tuple[str, ...]) -> str:
    total = score(cards)
    return f"bust at {total}" if total > BLACKJACK else str(total)


def _describe_bet(hand: Hand) -> str:
    """Return the bet and what it is for, as in "bets 2 to sneak" or "bets 2 to heal (treat)"."""
    bet = f"bets {hand.bet}"
    if hand.purpose == "action":
        return f"{bet} to {hand.action}" if hand.action else bet
    bet += f" {ACTIVITY_WORDS[hand.purpose]}"
    return f"{bet} ({hand.action})" if hand.action else bet


def _card_facts(hand: Hand) -> dict[str, Any]:
    return {"cards": hand.cards, "dealer": hand.dealer, "total": score(hand.cards)}


def _payout_rule(hand: Hand) -> str:
    return PAYOUT_RULES["find" if hand.find else hand.purpose]


def _healing_reminder(who: str, hand: Hand) -> tuple[Suggest, ...]:
    """Remind the dealer that a healer needs the means to treat, which the ledger cannot judge."""
    if hand.purpose != "heal":
        return ()
    why = (
        f"The dealer judges whether {who} has the means to treat, such as a kit or training. If not"
    )
    return (Suggest(ledger_commands.Undo, why),)
