"""Exactly what a reveal makes public."""

from collections.abc import Iterator

from msgspec import to_builtins

from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Value
from ledger.dice.sources import CARD
from ledger.engine import reveals
from ledger.engine.log_reader import LogReader


class Published(Value, omit_defaults=False):
    """One version of a step. A corrected secret roll brings out its first version too."""

    entry: int
    current: bool
    command: str
    dice: tuple[str, ...]
    events: tuple[str, ...]
    note: str
    note_stays_secret: bool


def published(reader: LogReader, reveal: Entry) -> Iterator[Published]:
    shown = reveals.shown_by(reader, reveal)
    for at, (holder, step) in reversed(list(enumerate(shown, 1))):
        assert step.hidden is not None
        stored = next(each for each in (holder, *holder.revised) if each.n == step.n)
        yield Published(
            step.n,
            at == len(shown),
            _command(step),
            tuple(f"d{d.sides}: {d.face}" for d in step.hidden.dice if d.role != CARD),
            tuple(filter(None, (event.tell() for event in step.hidden.events))),
            step.hidden.note,
            stored.full_note != step.full_note,
        )


def _command(step: Step) -> str:
    if not (step.hidden and step.hidden.command):
        return ""
    fields = to_builtins(step.hidden.command)
    fields.pop("secret", None)
    words = [fields.pop("do").replace("-", " ")]
    for name, value in fields.items():
        said = "/".join(map(str, value)) if isinstance(value, tuple | list) else value
        words.append(f"{name} {said}")
    return ", ".join(words)
