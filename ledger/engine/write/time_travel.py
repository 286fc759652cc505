"""Where undo, redo and rewind go."""

from typing import NamedTuple

from ledger.core.commands import Redo, Rewind, Travel, Undo
from ledger.core.entry import Entry
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Damaged, Refusal
from ledger.core.text import counted
from ledger.engine.log.reader import LogReader


class Destination(NamedTuple):
    base: Entry
    undo: int
    redo: int
    moved: tuple[int, ...] = ()  # the steps taken back or brought back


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
            raise Damaged(base.n, "points at an entry that is not before it")
        base = reader.journal.entry(base.pointers.undo)
        moved.append(base.n + 1)
    if not moved:
        raise Refusal(
            "there is nothing to undo: a campaign's creation stands.",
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
            "there is nothing to redo: it returns only what undo took, until a new step is made.",
            Suggest(Rewind, "To return to any entry", to=...),
        )
    base = reader.journal.entry(previous.pointers.redo)
    undo = reader.journal.entry(base.n + 1)
    return Destination(base, base.pointers.undo, base.pointers.redo, undo.moved[::-1])
