"""The latest entries as a live page shows them: each with its dice, and what it gave and cost."""

from collections.abc import Callable, Iterator
from itertools import islice

from ledger.campaign import History, involved
from ledger.core.commands import Redo, Undo
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Event, Value, Voice
from ledger.dice.sources import CARD
from ledger.mechanics.names import fold
from ledger.mechanics.sessions import EndSession, StartSession
from projections.entry_status import fate, standing_told
from projections.narration import Told, tell

LOOK_BACK = 200
CUE_LASTS = 20  # steps


class FeedItem(Value):
    told: Told
    in_force: bool
    dice: tuple[Die, ...]
    effects: tuple[str, ...]  # each cost and gain, even those that cancel out
    result: Told | None  # for a correction, the entry as it came out


def item(history: History, entry: Entry) -> FeedItem:
    step = history.in_force(entry)
    told, shown = standing_told(history, entry, step), history.shown(step or entry)
    result = None
    if entry.revised and (entry.dice or entry.revised[0].n == getattr(entry.command, "entry", 0)):
        shown = history.shown(entry.revised[0])
        result = tell(history, history.entry(shown.n), shown)
    quiet = (event.tell() for event in shown.full_events if event.voice() == Voice.QUIET)
    return FeedItem(
        told,
        not _is_taken_back(history, entry),
        tuple(die for die in shown.full_dice if die.role != CARD),
        tuple(text for text in quiet if text not in (result or told).text),
        result,
    )


def _is_taken_back(history: History, entry: Entry) -> bool:
    if isinstance(entry.command, Undo | Redo):
        return False
    outcome = fate(history, entry)
    return outcome is not None and outcome.how in ("undone", "rewound past", "struck")


def feed(
    history: History, count: int, *, before: int | None = None, find: str = "", who: str = ""
) -> list[FeedItem]:
    """From the newest, undone ones too."""
    last = history.newest.n if before is None else min(history.newest.n, before - 1)
    names = set(history.names_of(who)) if who else None

    def found() -> Iterator[FeedItem]:
        for entry in history.entries_back(1, last, undone=True):
            if names and names.isdisjoint(involved(history.shown(entry))):
                continue
            each = item(history, entry)
            text = f"#{entry.n} {each.told.text} {each.told.note}"
            if not find or all(word in fold(text) for word in map(fold, find.split())):
                yield each

    return list(islice(found(), count))


def entry_to_respond_to(
    history: History, who: str, cue: Callable[[Event], bool | None]
) -> Told | None:
    """The recent entry of this session that an offer answers, unless it has been answered."""
    for entry, step in islice(_steps_back(history), CUE_LASTS):
        if isinstance(step.command, StartSession | EndSession):
            break
        for event in reversed(step.full_events):
            if getattr(event, "who", "") == who and (verdict := cue(event)) is not None:
                return tell(history, entry, step) if verdict else None
    return None


def _steps_back(history: History) -> Iterator[tuple[Entry, Step]]:
    for entry in islice(history.entries_back(1, history.newest.n, undone=False), LOOK_BACK):
        if step := history.in_force(entry):
            yield entry, history.shown(step)
