"""Second tries as engine 1 stored them. Nothing writes these now, but `verify` checks them."""

from collections.abc import Sequence
from itertools import islice

from ledger.core.commands import Correction, Ruling
from ledger.core.entry import Entry, Step
from ledger.engine.log.play_path import crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.log.second_tries import can_wait, is_again, roller

TakenBack = tuple[tuple[str, int], ...]

MOST, LOOK_BACK = 32, 256


def after_step(
    reader: LogReader, previous: Entry, step: Step, revised: Sequence[Step]
) -> tuple[TakenBack, int]:
    taken_back, repeats = previous.pointers.taken_back, 0
    if taken_back and step.is_roll:
        repeats = next((number for who, number in taken_back if is_again(who, roller(step))), 0)
        taken_back = tuple(pair for pair in taken_back if pair[1] != repeats)
    if isinstance(step.command, Ruling):
        still_rolls = {each.n for each in revised if each.is_roll}
        gone = sorted({step.command.entry, *step.command.drop} - still_rolls)
        taken_back = _with(taken_back, [reader.version(number, previous) for number in gone])
    return taken_back, repeats


def after_travel(reader: LogReader, previous: Entry, base: Entry) -> TakenBack:
    passed = list(islice(crossed(reader.journal, previous, base), LOOK_BACK + 1))
    leaving = [entry for entry, leaves in passed[:LOOK_BACK] if leaves][::-1]
    waiting = previous.pointers.taken_back
    if len(passed) <= LOOK_BACK and not any(isinstance(e.command, Correction) for e, _ in passed):
        back = {entry.n for entry, leaves in passed if not leaves}
        return tuple(pair for pair in _with(waiting, leaving) if pair[1] not in back)

    def dropped(number: int) -> bool:
        # This took every roll later than the base for one in force, and so lost it.
        step = reader.version(number, base) if number <= base.n else reader.journal.entry(number)
        return bool(step and step.is_roll)

    left = [reader.version(entry.n, previous) for entry in leaving if entry.is_roll]
    return tuple(pair for pair in _with(waiting, left) if not dropped(pair[1]))


def _with(taken_back: TakenBack, steps: Sequence[Step | None]) -> TakenBack:
    rolls = ((roller(step), step.n) for step in steps if step and can_wait(step))
    return tuple(dict.fromkeys((*taken_back, *rolls)))[-MOST:]
