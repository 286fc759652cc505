"""An entry's place in the history. It follows from public facts alone, so anyone can check it."""

from collections.abc import Sequence

from ledger.core.commands import (
    ENGINE,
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
from ledger.engine.verify import old_second_tries
from ledger.engine.write.time_travel import destination


class Placement(Value):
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
    joined: bool = False,
    revised: Sequence[Step] = (),
    engine: int = ENGINE,
    carried: Carried | None = None,
    approves: int = 0,
) -> Placement:
    """Where a step goes after `previous`, by the rules of one revision of the engine."""
    command, old = step.command, previous.pointers
    tries, field = (second_tries, "waiting") if engine > 1 else (old_second_tries, "taken_back")
    base, undo, redo, disputed = previous, previous.n, 0, _disputed(old.disputed, step)
    moved: tuple[int, ...] = ()
    if isinstance(command, Travel):
        base, undo, redo, moved = destination(reader, previous, command)
        queue, repeats = tries.after_travel(reader, previous, base), 0
        disputed = _disputed_at(reader, previous, base)
    else:
        queue, repeats = tries.after_step(reader, previous, step, revised)
        if repeats and carried and not carried.again:
            # It was rolled elsewhere, in the place of nothing that was taken back here.
            queue, repeats = second_tries.still_waiting(reader, previous), 0
        if joined or isinstance(command, OnRecord):
            undo, redo = old.undo, old.redo
    turn = base.last_turn
    requests = _requests(old.requests, step, approves)
    pointers = Pointers(
        undo, redo, previous.last_record, turn, disputed, requests=requests, **{field: queue}
    )
    if isinstance(command, (Travel, Correction)):
        return Placement(base.n, pointers, repeats, moved, *rank_and_skip(reader.journal, turn))
    return Placement(base.n, pointers, repeats)


def _requests(waiting: tuple[int, ...], step: Step, approves: int) -> tuple[int, ...]:
    """The open requests after one more step. An answer stands, even if its entry is undone."""
    if type(step.command) is Request:
        return (*waiting, step.n)
    answered = step.command.entry if type(step.command) is Decline else approves
    return tuple(number for number in waiting if number != answered) if answered else waiting


def _disputed_at(reader: LogReader, previous: Entry, base: Entry) -> tuple[int, ...]:
    """A travel reopens the disputes that the rulings it leaves had settled, and the reverse."""
    rulings = (turn.command for turn in crossed_turns(reader.journal, previous, base))
    aimed = {n for each in rulings if isinstance(each, Ruling) for n in (each.entry, *each.drop)}
    disputed = set(previous.pointers.disputed) - aimed
    for number in aimed:
        own: tuple[int, ...] = ()
        for entry in reader.listed(index.about(number), previous.n):
            if isinstance(entry.command, OnRecord) or on_path(reader.journal, base, entry.n):
                own = _disputed(own, entry)
        disputed.update(own)
    return tuple(sorted(disputed))


def _disputed(disputed: tuple[int, ...], step: Step) -> tuple[int, ...]:
    """The entries with an open dispute, after one more step."""
    if not isinstance(step.command, Bookkeeping):
        return disputed
    match step.command:
        case Dispute(entry):
            return tuple(sorted({*disputed, entry}))
        case Uphold(entry):
            return tuple(number for number in disputed if number != entry)
        case Ruling(entry, drop):
            return tuple(number for number in disputed if number != entry and number not in drop)
    return disputed
