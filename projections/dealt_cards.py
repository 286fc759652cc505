"""Names the playing cards that a step drew.

The log stores a card as its position among those left in the deck, so its name depends on the cards
that were out already. A hand's events list those in their facts, as `cards` and `dealer`.
"""

from collections.abc import Iterator

from ledger.campaign import History
from ledger.core.entry import Step
from ledger.dice.cards import DECK
from ledger.dice.sources import CARD


def cards_drawn(history: History, step: Step) -> tuple[str, ...]:
    """Return a step's cards in the order of their draws, or () if they cannot be worked out."""
    draws = [die for die in step.full_dice if die.role == CARD]
    hand = next(_hands(step), None)
    if not draws or hand is None:
        return ()
    who, cards_after = hand
    is_a_fresh_deck = draws[0].sides == len(DECK)
    out = set() if is_a_fresh_deck else _hand_before(history, step.n, who)
    deck = [card for card in DECK if card not in out]
    drawn = tuple(deck.pop(die.face - 1) for die in draws if die.sides == len(deck))
    # A correction of the deal can have given this step another hand since.
    return drawn if out.union(drawn) == cards_after else ()


def _hand_before(history: History, number: int, who: str) -> set[str]:
    """Return the cards that were face up in someone's hand just before an entry was made."""
    then = history.entry(number - 1)
    for entry in history.entries_back(1, then.n, undone=True):
        step = history.status_of(entry.n, then).step
        for holder, cards in _hands(step) if step else ():
            if holder == who:
                return cards
    return set()


def _hands(step: Step) -> Iterator[tuple[str, set[str]]]:
    """Yield the player and all the face-up cards of each hand in a step, the latest first."""
    for event in reversed(step.full_events):
        facts = event.facts()
        if "cards" in facts:
            yield getattr(event, "who", ""), {*facts["cards"], *facts.get("dealer", ())}
