"""Lays one entry out as a result card, which the page and Discord both draw.

A card has a *score* for each roll or damage: its total, its outcome and its sum. Everything else
that the entry says follows in sentences.
"""

from ledger.campaign import History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Score, Value, Voice
from projections.feed import FeedItem, feed_item
from projections.narration import events_to_tell, merged_sentences


class ResultCard(Value):
    entry: int
    heading: str  # the headline, unless the scores say it
    scores: tuple[Score, ...]
    dice: tuple[Die, ...]
    lines: tuple[str, ...]  # what followed, such as a defeat
    effects: tuple[str, ...]  # what it gave and cost
    note: str
    flags: tuple[str, ...]


def result_card(history: History, entry: Entry, item: FeedItem | None = None) -> ResultCard:
    """Return an entry's card. `item` is the entry's `feed_item`, if that is at hand."""
    item = item or feed_item(history, entry)
    told = item.told
    # A reroll or a correction shows the step as it came out.
    step = history.shown(entry.revised[0] if item.result else history.in_force(entry) or entry)
    scores, lines = _scores_and_lines(history.disclosed(step))
    heading = told.headline if item.result or not scores else ""
    if not scores:
        lines = (*told.lines, *([f"Now: {item.result.text}"] if item.result else ()))
    elif item.result:
        lines = (*told.lines, *lines)
    return ResultCard(
        entry.n, heading, scores, item.dice, lines, item.effects, told.note, told.flags
    )


def _scores_and_lines(step: Step) -> tuple[tuple[Score, ...], tuple[str, ...]]:
    if isinstance(step.full_command, Bookkeeping):
        return (), ()
    scores = []
    others = []
    for event in events_to_tell(step):
        if score := event.score():
            scores.append(score)
        elif event.voice() != Voice.QUIET:
            others.append(event)
    return tuple(scores), (*merged_sentences(others), *step.full_command.remarks())
