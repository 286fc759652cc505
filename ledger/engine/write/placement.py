"""Works out an entry's base and pointers. They follow from public facts, so anyone can check them.

"Pointers" in docs/format.md gives the rules.

The *base* is the entry whose state the new entry builds on. It is the previous entry, except for a
*travel* (an undo, a redo or a rewind). The *pointers* are numbers of earlier entries, such as the
open disputes, which would otherwise take a scan of the log to find.
"""

from collections.abc import Sequence
from types import ModuleType

from msgspec.structs import replace

from ledger.core.commands import (
    Bookkeeping,
    Correction,
    Decline,
    Dispute,
    OnRecord,
    Request,
    Ruling,
    Travel,
    Uphold,
)
from ledger.core.entry import Carried, Entry, Pointers, Step
from ledger.core.vocabulary import Value
from ledger.engine.log import index, second_tries
from ledger.engine.log.play_path import crossed_turns, on_path, rank_and_skip
from ledger.engine.log.reader import LogReader


class Placement(Value):
    """The fields of an `Entry` that link it to the entries before it."""

    base: int
    pointers: Pointers
    repeats: int = 0
    moved: tuple[int, ...] = ()
    rank: int = 0
    skip: int = 0


def place(
    reader: LogReader,
    previous: Entry,
    step: Step,
    joined: bool,
    revised: Sequence[Step],
    engine: int,
    carried: Carried | None,
    approves: int,
) -> Placement:
    """Return the placement of a step that follows `previous`, under one revision of the engine."""
    command = step.command
    old = previous.pointers
    # Start with the pointers of an ordinary step, which nearly every entry is.
    pointers = Pointers(previous.n, 0, previous.last_record, previous.last_turn, old.disputed)
    has_open_items = old.waiting or old.taken_back or old.requests
    if not (has_open_items or joined or isinstance(command, Bookkeeping)):
        return Placement(previous.n, pointers)

    pointers = replace(pointers, requests=_open_requests(old.requests, step, approves))
    tries: ModuleType = second_tries
    if engine == 1:
        from ledger.engine.verify import old_second_tries

        tries = old_second_tries
    base = previous
    repeats = 0
    moved: tuple[int, ...] = ()
    if isinstance(command, Travel):
        from ledger.engine.write.time_travel import destination

        base, undo, redo, moved = destination(reader, previous, command)
        queue = tries.after_travel(reader, previous, base)
        disputed = _disputed_after_travel(reader, previous, base)
        pointers = replace(pointers, undo=undo, redo=redo, turn=base.last_turn, disputed=disputed)
    else:
        queue, repeats = tries.after_step(reader, previous, step, revised)
        if repeats and carried and not carried.again:
            # It was rolled in another copy, so it is no second try at a roll taken back here.
            queue = second_tries.still_waiting(reader, previous)
            repeats = 0
        pointers = replace(pointers, disputed=_disputed_after(old.disputed, step))
        if joined or isinstance(command, OnRecord):
            pointers = replace(pointers, undo=old.undo, redo=old.redo)
    if engine > 1:
        pointers = replace(pointers, waiting=queue)
    else:
        pointers = replace(pointers, taken_back=queue)
    if isinstance(command, (Travel, Correction)):
        rank, skip = rank_and_skip(reader.journal, pointers.turn)
        return Placement(base.n, pointers, repeats, moved, rank, skip)
    return Placement(base.n, pointers, repeats)


def _open_requests(requests: tuple[int, ...], step: Step, approves: int) -> tuple[int, ...]:
    """Return the open requests after one more step. An answer stands, even if it is undone."""
    if type(step.command) is Request:
        return (*requests, step.n)
    answered = step.command.entry if type(step.command) is Decline else approves
    return tuple(number for number in requests if number != answered) if answered else requests


def _disputed_after(disputed: tuple[int, ...], step: Step) -> tuple[int, ...]:
    """Return the entries that have an open dispute after one more step."""
    match step.command:
        case Dispute(entry):
            return tuple(sorted({*disputed, entry}))
        case Uphold(entry):
            return tuple(number for number in disputed if number != entry)
        case Ruling(entry, drop):
            return tuple(number for number in disputed if number != entry and number not in drop)
    return disputed


def _disputed_after_travel(reader: LogReader, previous: Entry, base: Entry) -> tuple[int, ...]:
    """Return the entries that have an open dispute after a travel.

    Taking back a ruling reopens the dispute that it settled, and bringing it back settles it again.
    """
    affected = set()
    for turn in crossed_turns(reader.journal, previous, base):
        if isinstance(turn.command, Ruling):
            affected |= {turn.command.entry, *turn.command.drop}
    disputed = set(previous.pointers.disputed) - affected
    for number in affected:
        still_open: tuple[int, ...] = ()
        for entry in reader.indexed_entries(index.about(number), previous.n):
            if isinstance(entry.command, OnRecord) or on_path(reader.journal, base, entry.n):
                still_open = _disputed_after(still_open, entry)
        disputed.update(still_open)
    return tuple(sorted(disputed))
