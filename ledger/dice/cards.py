"""A deck of playing cards. A card is not drawn until it is turned face up."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.sources import CARD, Dice

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "♠♥♦♣"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
SPELLED = {
    "ACE": "A",
    "1": "A",
    "11": "A",
    "T": "10",
    "TEN": "10",
    "JACK": "J",
    "QUEEN": "Q",
    "KING": "K",
}
TYPED = re.compile(r"(ACE|TEN|JACK|QUEEN|KING|1[01]|[1-9ATJQK])([SHDC♠♥♦♣]?)\ufe0f?")


def draw(dice: Dice, dealt: Collection[str], worth: Mapping[str, int]) -> str:
    """One of the cards that are still in the deck, each as likely as the next.

    `worth` has a number for every card, the same for those that the game cannot tell apart.
    """
    left = _left(tuple(dealt))
    return left[dice.pick(CARD, [worth[card] for card in left])]


@lru_cache(maxsize=256)
def _left(dealt: tuple[str, ...]) -> tuple[str, ...]:
    """Odds deal the same first cards thousands of times."""
    return tuple(card for card in DECK if card not in dealt)


def rank(card: str) -> str:
    return card.rstrip(SUITS)


def parse_card(text: str) -> str:
    """A real card as people type it: `K`, `10`, `ace`, or with a suit, `KH`."""
    found = TYPED.fullmatch(text.strip().upper())
    if found is None:
        raise Refusal(
            f"{shortened(text)!r} is not a card.", "Cards are A, 2 to 10, J, Q and K, as in K,9."
        )
    return SPELLED.get(found[1], found[1]) + found[2].translate(str.maketrans("SHDC", SUITS))
