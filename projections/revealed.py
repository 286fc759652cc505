"""Spells out exactly what a reveal makes public, so that the GM can check it in a dry run."""

from collections.abc import Iterator

from msgspec import to_builtins

from ledger.campaign import History
from ledger.core.entry import Entry, Part, Step
from ledger.core.vocabulary import Value
from ledger.dice.sources import CARD
from ledger.kit.command_line import line_for
from projections.narration import events_to_tell


class PublishedStep(Value, omit_defaults=False):
    """The hidden part of one version of a step, in words."""

    entry: int
    current: bool  # False for the first version of a step that has been corrected since
    command: str
    dice: tuple[str, ...]
    events: tuple[str, ...]
    note: str
    note_stays_secret: bool


def published_steps(history: History, reveal: Entry) -> Iterator[PublishedStep]:
    """Yield each version of a step that a reveal publishes, starting with the current one.

    Revealing a secret roll that was corrected publishes its first version too, to prove its dice.
    """
    versions = history.shown_by(reveal)
    for age, (stored_in, step) in enumerate(reversed(versions)):
        hidden = step.hidden
        assert hidden is not None
        sentences = (event.tell() for event in events_to_tell(step) if event not in step.events)
        yield PublishedStep(
            entry=step.n,
            current=age == 0,
            command=_command_line(hidden),
            dice=tuple(f"d{die.sides}: {die.face}" for die in hidden.dice if die.role != CARD),
            events=tuple(sentence for sentence in sentences if sentence),
            note=hidden.note,
            note_stays_secret=_as_stored(stored_in, step.n).full_note != step.full_note,
        )


def _as_stored(entry: Entry, number: int) -> Step:
    """Return step `number` as stored in `entry`, which is that step or a correction of it."""
    return next(step for step in (entry, *entry.revised) if step.n == number)


def _command_line(hidden: Part) -> str:
    """Return a hidden command as it would be typed, or as raw data if it cannot be typed."""
    if hidden.command is None:
        return ""
    return line_for(hidden.command, without="secret") or str(to_builtins(hidden.command))
