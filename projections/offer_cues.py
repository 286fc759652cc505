"""Finds the recent event that an offer responds to, such as a hit that armor can still reduce.

An offer is a command that a page shows as a button. A step is an entry of play, such as a roll.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from ledger.campaign import History
from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Event
from ledger.mechanics.sessions import EndSession, StartSession

# An offer lapses after this many steps.
MOST_STEPS = 20
# A struck (cancelled) entry does not count toward `MOST_STEPS`, so the scan needs its own limit.
MOST_ENTRIES = 200


def event_to_respond_to(
    history: History, who: str, cue: Callable[[Event], bool | None]
) -> tuple[int, Event] | None:
    """Return the recent event of this session that an offer responds to, after its entry's number.

    `cue` is called with the events about `who`, newest first. It returns True for an event to
    respond to, False for an event which shows that the response has been made, and None otherwise.
    """
    for entry, step in islice(_steps_back(history), MOST_STEPS):
        if isinstance(step.command, StartSession | EndSession):
            break
        for event in reversed(step.full_events):
            if getattr(event, "who", "") != who:
                continue
            needs_a_response = cue(event)
            if needs_a_response is not None:
                return (entry.n, event) if needs_a_response else None
    return None


def _steps_back(history: History) -> Iterator[tuple[Entry, Step]]:
    """Yield the latest steps in force, newest first."""
    for entry in islice(history.entries_back(1, history.newest.n, undone=False), MOST_ENTRIES):
        if step := history.in_force(entry):
            yield entry, history.shown(step)
