"""Draws playing cards, and parses the cards that people type.

There is no shuffled deck to keep secret: a card is chosen only when it is turned face up.
"""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.sources import CARD, Dice

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "♠♥♦♣"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
RANK_SPELLINGS = {
    "ACE": "A",
    "1": "A",
    "11": "A",
    "T": "10",
    "TEN": "10",
    "JACK": "J",
    "QUEEN": "Q",
    "KING": "K",
}
SUIT_LETTERS = str.maketrans("SHDC", SUITS)
# A rank and an optional suit, in capitals. A suit that is typed as an emoji ends in U+FE0F.
TYPED_CARD = re.compile(r"(ACE|TEN|JACK|QUEEN|KING|1[01]|[1-9ATJQK])([SHDC♠♥♦♣]?)\ufe0f?")


def draw(dice: Dice, dealt: Collection[str], worth: Mapping[str, int]) -> str:
    """Draw one of the cards that have not been dealt, each with the same chance.

    `worth` gives every card a number. Cards that the game treats alike share a number, so that
    counting the odds has to try only one card for each number.
    """
    remaining = _remaining_cards(tuple(dealt))
    return remaining[dice.pick(CARD, [worth[card] for card in remaining])]


# Cached, because counting the odds deals the same opening cards thousands of times.
@lru_cache(maxsize=256)
def _remaining_cards(dealt: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(card for card in DECK if card not in dealt)


def rank(card: str) -> str:
    return card.rstrip(SUITS)


def parse_card(text: str) -> str:
    """Return the standard spelling of a typed card: `ace` gives `A`, and `KH` gives `K♥`."""
    match = TYPED_CARD.fullmatch(text.strip().upper())
    if match is None:
        raise Refusal(
            f"{shortened(text)!r} is not a card.", "Cards are A, 2 to 10, J, Q and K, as in K,9."
        )
    typed_rank, typed_suit = match.groups()
    return RANK_SPELLINGS.get(typed_rank, typed_rank) + typed_suit.translate(SUIT_LETTERS)
