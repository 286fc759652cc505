"""Lists the latest entries as the live page shows them, with their dice, costs and gains."""

from collections.abc import Iterator
from itertools import chain, islice

from ledger.campaign import History
from ledger.core.commands import Bookkeeping, Redo, Ruling, Secret, Undo
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Event, Value, Voice
from ledger.dice.sources import CARD
from projections.entry_status import fate, tell_with_status
from projections.narration import Told, tell
from projections.search import Person, Words


class FeedItem(Value):
    """One entry in the feed."""

    told: Told
    in_force: bool  # False if the entry was undone or struck
    dice: tuple[Die, ...]
    effects: tuple[str, ...]  # each cost and gain in words, even those that cancel out
    result: Told | None  # for a correction or a reroll, the step as it came out

    def has(self, words: Words) -> bool:
        """Return whether a search finds these words in anything that is shown of the entry."""
        told = self.told
        result = self.result.text if self.result else ""
        texts = (f"#{told.entry}", told.text, result, told.note, *told.flags, *self.effects)
        # The entry's own number would make "Vex 20" find whatever Vex did in #20.
        return words.are_in(texts if words.has_entry_number else texts[1:], self.dice)


def feed(
    history: History, count: int, *, before: int | None = None, find: str = "", who: str = ""
) -> list[FeedItem]:
    """Return up to `count` entries, newest first, including those that were undone.

    `before` starts the list below that entry. `who` and `find` keep only the entries that
    `projections.search` finds. An entry that is sought by its number comes first.
    """
    last = history.newest.n if before is None else min(history.newest.n, before - 1)
    entries = history.entries_back(1, last, undone=True)
    words = Words(find)
    if named := words.entry_named(history):
        others = (entry for entry in entries if entry.n != named)
        entries = chain([history.entry(named)] if before is None else [], others)
    if who:
        person = Person(history, who)
        entries = (entry for entry in entries if person.is_in(as_it_stands(history, entry)))
    items: Iterator[FeedItem] = (feed_item(history, entry) for entry in entries)
    if find:
        items = (item for item in items if item.told.entry == named or item.has(words))
    return list(islice(items, count))


def as_it_stands(history: History, entry: Entry) -> Step:
    """Return an entry's step after any corrections, with only what this reader may see."""
    return history.shown(history.in_force(entry) or entry)


def feed_item(history: History, entry: Entry) -> FeedItem:
    """Return one entry as the feed shows it."""
    step = history.in_force(entry)
    if _produces_a_step(entry):
        shown = history.shown(entry.revised[0])
        result = tell(history, history.entry(shown.n), shown)
    else:
        shown = history.shown(step or entry)
        result = None
    return FeedItem(
        told=tell_with_status(history, entry, step),
        in_force=not _is_taken_back(history, entry),
        dice=tuple(die for die in shown.full_dice if die.role != CARD),
        effects=_effects(shown),
        result=result,
    )


def _produces_a_step(entry: Entry) -> bool:
    """Return whether an entry made a new version of the step that it was aimed at.

    A strike does not: the steps that it revises are only later ones that came out differently.
    """
    if not entry.revised:
        return False
    if entry.dice:
        return True
    return isinstance(entry.command, Ruling) and entry.command.entry == entry.revised[0].n


def _is_taken_back(history: History, entry: Entry) -> bool:
    # A later undo passes over an earlier undo or redo without cancelling it.
    if isinstance(entry.command, Undo | Redo):
        return False
    entry_fate = fate(history, entry)
    return entry_fate is not None and entry_fate.how in ("undone", "rewound past", "struck")


def _effects(step: Step) -> tuple[str, ...]:
    """Return the sentences of the quiet events that the step's own line leaves out.

    An event is quiet if the changed values already show it, as with a cost or a gain.
    """
    quiet = [event for event in step.full_events if event.voice() == Voice.QUIET]
    has_other_headline = isinstance(step.full_command, Bookkeeping | Secret) or any(
        event.voice() == Voice.PLAIN for event in step.full_events
    )
    if not has_other_headline:
        quiet = [event for event in quiet if not _is_in_headline(event, quiet[0])]
    sentences = (event.tell() for event in quiet)
    return tuple(sentence for sentence in sentences if sentence)


def _is_in_headline(event: Event, first: Event) -> bool:
    """Return whether `tell` puts a quiet event in the headline, when nothing else can head it.

    `tell` uses the first quiet event, and events of the same type for other characters.
    """
    if event is first:
        return True
    return type(event) is type(first) and getattr(event, "who", "") != getattr(first, "who", "")
