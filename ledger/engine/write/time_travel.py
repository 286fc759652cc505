"""Works out which state an undo, a redo or a rewind returns to."""

from typing import NamedTuple

from ledger.core.commands import Redo, Rewind, Travel, Undo
from ledger.core.entry import Entry
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Refusal
from ledger.core.text import counted
from ledger.engine.log.play_path import bad_pointer
from ledger.engine.log.reader import LogReader


class Destination(NamedTuple):
    base: Entry  # the entry whose state is restored
    undo: int  # the base for an undo that comes next, or 0 if none is possible
    redo: int  # the same for a redo
    moved: tuple[int, ...] = ()  # the steps that are taken back or brought back


def destination(reader: LogReader, previous: Entry, command: Travel) -> Destination:
    match command:
        case Undo(steps):
            return _undo(reader, previous, steps)
        case Redo():
            return _redo(reader, previous)
        case Rewind(to):
            return Destination(reader.find(to, previous), previous.n, 0)
    raise TypeError(command)


def _undo(reader: LogReader, previous: Entry, steps: int) -> Destination:
    base = previous
    moved: list[int] = []
    while len(moved) < steps and base.pointers.undo:
        if not 0 < base.pointers.undo < base.n:
            raise bad_pointer(base.n)
        base = reader.journal.entry(base.pointers.undo)
        moved.append(base.n + 1)
    if not moved:
        raise Refusal(
            "there is nothing to undo, and the campaign's creation cannot be undone.",
            Terminal("ledger log --all shows what has happened."),
        )
    if len(moved) < steps:
        raise Refusal(
            f"only {counted(len(moved), 'step')} can be undone.",
            Suggest(Undo, steps=len(moved)),
        )
    return Destination(base, base.pointers.undo, previous.n, tuple(moved))


def _redo(reader: LogReader, previous: Entry) -> Destination:
    if not previous.pointers.redo:
        raise Refusal(
            "there is nothing to redo. Redo works only after an undo, and before any new step.",
            Suggest(Rewind, "To return to any entry", to=...),
        )
    base = reader.journal.entry(previous.pointers.redo)
    undo_entry = reader.journal.entry(base.n + 1)
    return Destination(base, base.pointers.undo, base.pointers.redo, undo_entry.moved[::-1])
