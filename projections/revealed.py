"""Exactly what a reveal makes public."""

from collections.abc import Iterator

from msgspec import to_builtins

from ledger.campaign import History
from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Value
from ledger.dice.sources import CARD
from ledger.kit.command_line import spelled


class PublishedStep(Value, omit_defaults=False):
    """One version of a step. A corrected secret roll brings out its first version too."""

    entry: int
    current: bool
    command: str
    dice: tuple[str, ...]
    events: tuple[str, ...]
    note: str
    note_stays_secret: bool


def published_steps(history: History, reveal: Entry) -> Iterator[PublishedStep]:
    shown = history.shown_by(reveal)
    for at, (holder, step) in reversed(list(enumerate(shown, 1))):
        assert step.hidden is not None
        stored = next(each for each in (holder, *holder.revised) if each.n == step.n)
        yield PublishedStep(
            step.n,
            at == len(shown),
            _command(step),
            tuple(f"d{d.sides}: {d.face}" for d in step.hidden.dice if d.role != CARD),
            tuple(filter(None, (event.tell() for event in step.hidden.events))),
            step.hidden.note,
            stored.full_note != step.full_note,
        )


def _command(step: Step) -> str:
    """The hidden command, as it could be typed again."""
    command = step.hidden.command if step.hidden else None
    return (spelled(command, without="secret") or str(to_builtins(command))) if command else ""
