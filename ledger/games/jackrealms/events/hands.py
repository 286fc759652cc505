"""Events of a hand of blackjack."""

from typing import Any

from msgspec.structs import replace

from ledger.games.jackrealms.state import BLACKJACK, Hand, Table, score
from ledger.kit import Event, RollEvent, Suggest, ledger_commands

PURPOSES = {
    "action": "",
    "heal": " to heal",
    "scrounge": " to scrounge",
    "plan": " to plan",
    "project": " on a project",
}
SCORING = (
    "Faces count 10, and an ace 1 or 11. The higher hand up to 21 wins. The dealer's play, ties "
    "and the payout are house values in the settings."
)
PAYS = {
    "action": "A win returns the bet, and pays effort.",
    "heal": "A won heal returns the bet, and each point of its payout takes one level off an "
    "injury in the team, where there are the means to treat it. A lost one heals nothing.",
    "scrounge": "A won scrounge returns the bet, and each point of its payout readies one spent "
    "item, the scrounger's own first. A lost one finds nothing.",
    "find": "A won scrounge for a new item returns the bet, and each point of its payout adds the "
    "item to one playbook. A lost one finds nothing.",
    "plan": "A won plan returns the bet, and each point of its payout is a question to ask or to "
    "pass on. The dealer then takes one chip off a stack of the planner's choice.",
    "project": "Won work on a project returns the bet, and each point of its payout takes a chip "
    "off the project's stack, in place of effort.",
}


def staked(hand: Hand) -> str:
    action = f" ({hand.action})" if hand.purpose != "action" else f" to {hand.action}"
    return f"bets {hand.bet}{PURPOSES[hand.purpose]}{action * bool(hand.action)}"


def pays(hand: Hand) -> str:
    return PAYS["find" if hand.find else hand.purpose]


def means_to_heal(who: str, hand: Hand) -> tuple[Suggest, ...]:
    why = (
        f"The dealer judges whether {who} has the means to treat, such as a kit or training. If not"
    )
    return (Suggest(ledger_commands.Undo, why),) if hand.purpose == "heal" else ()


def shown(cards: tuple[str, ...]) -> str:
    return f"{' '.join(cards)} ({'bust at ' if score(cards) > BLACKJACK else ''}{score(cards)})"


def in_play(hand: Hand) -> str:
    return f"{shown(hand.cards)}, and the dealer shows {hand.dealer[0]}"


def sharing_out(table: Table, who: str) -> Table:
    return replace(table, finder=table.characters[who].joined)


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
        return f"{self.who} {staked(self.hand)}, and is dealt {in_play(self.hand)}."

    def explain(self) -> str:
        return f"{pays(self.hand)} {self.rule}"

    def suggests(self) -> tuple[Suggest, ...]:
        return means_to_heal(self.who, self.hand)


class CardTaken(HandDealt, tag="card-taken"):
    rule = "Each hit takes a new sealed draw, so no earlier proof gives a card away."

    def tell(self) -> str:
        return f"{self.who} hits: {in_play(self.hand)}."

    def suggests(self) -> tuple[Suggest, ...]:
        return ()


class HandSettled(RollEvent, tag="hand-settled"):
    """`hand` holds both final hands."""

    hand: Hand
    outcome: str
    payout: int = 0
    typed: bool = False

    def apply(self, table: Table) -> Table:
        counts = self.hand.purpose != "action" and {"win": 1, "loss": -1}.get(self.outcome)
        table = sharing_out(table, self.who).with_character(self.who, hand=None)
        return replace(table, wins=table.wins + (counts or 0))

    @property
    def milestone(self) -> bool:  # type: ignore[override]
        """A dealt activity's result is an entry of its own."""
        return self.hand.purpose != "action" and not self.typed

    def explain(self) -> str:
        return f"{pays(self.hand)} {SCORING}"

    def suggests(self) -> tuple[Suggest, ...]:
        return means_to_heal(self.who, self.hand) if self.typed and self.payout else ()

    def facts(self) -> dict[str, Any]:
        return HandDealt(self.who, self.hand).facts() | {
            "outcome": self.outcome,
            "payout": self.payout,
        }

    def tallies(self) -> dict[str, str]:
        return {"Hands": self.outcome.title()}

    def tell(self) -> str:
        hand = self.hand
        dealt = "has" if hand.purpose == "action" else f"plays{PURPOSES[hand.purpose]}, and has"
        start = f"{staked(hand)}, with" if self.typed else dealt
        against = f" against {shown(hand.dealer)}" if hand.dealer[1:] else ""
        results = {"loss": "A loss", "push": "A push: the bet comes back"}
        result = results.get(self.outcome, f"A win, which pays {self.payout}")
        return f"{self.who} {start} {shown(hand.cards)}{against}. {result}."
