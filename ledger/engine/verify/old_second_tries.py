"""Tracks second tries as engine 1 did, so that `verify` can check the entries that it wrote.

The functions match those in `engine/log/second_tries.py`, which new entries use.
"""

from collections.abc import Sequence
from itertools import islice

from ledger.core.commands import Correction, Ruling
from ledger.core.entry import Entry, Step
from ledger.engine.log.play_path import crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.log.second_tries import can_wait, is_again, removed_by, roller

# A (roller, entry) pair for each roll that was taken back.
Queue = tuple[tuple[str, int], ...]

MOST_WAITING = 32
LOOK_BACK = 256


def after_step(
    reader: LogReader, previous: Entry, step: Step, revised: Sequence[Step]
) -> tuple[Queue, int]:
    """Return the queue after a step, and the number of the roll that the step repeats, or 0."""
    queue = previous.pointers.taken_back
    repeats = 0
    if queue and step.is_roll:
        repeats = next((number for who, number in queue if is_again(who, roller(step))), 0)
        queue = tuple((who, number) for who, number in queue if number != repeats)
    if isinstance(step.command, Ruling):
        removed = sorted(removed_by(step.command, revised))
        queue = _with_rolls(queue, [reader.version(number, previous) for number in removed])
    return queue, repeats


def after_travel(reader: LogReader, previous: Entry, base: Entry) -> Queue:
    """Return the queue after a travel from `previous` to `base`."""
    passed = list(islice(crossed(reader.journal, previous, base), LOOK_BACK + 1))
    taken_back = [entry for entry, is_taken_back in passed[:LOOK_BACK] if is_taken_back][::-1]
    passes_a_correction = any(isinstance(entry.command, Correction) for entry, _ in passed)
    if len(passed) <= LOOK_BACK and not passes_a_correction:
        brought_back = {entry.n for entry, is_taken_back in passed if not is_taken_back}
        queue = _with_rolls(previous.pointers.taken_back, taken_back)
        return tuple((who, number) for who, number in queue if number not in brought_back)

    def counts_as_in_force(number: int) -> bool:
        # Engine 1 wrongly took every roll later than the base to be in force, and so dropped it.
        step = reader.version(number, base) if number <= base.n else reader.journal.entry(number)
        return step is not None and step.is_roll

    rolls = [reader.version(entry.n, previous) for entry in taken_back if entry.is_roll]
    queue = _with_rolls(previous.pointers.taken_back, rolls)
    return tuple((who, number) for who, number in queue if not counts_as_in_force(number))


def _with_rolls(queue: Queue, steps: Sequence[Step | None]) -> Queue:
    rolls = ((roller(step), step.n) for step in steps if step and can_wait(step))
    return tuple(dict.fromkeys((*queue, *rolls)))[-MOST_WAITING:]
