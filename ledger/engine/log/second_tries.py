"""Tracks the rolls that were taken back, and finds the later roll that is a second try at each.

An entry's `pointers.waiting` is the queue of rolls that were taken back and not yet made again.

A roll is *taken back* by a travel (an undo, a redo or a rewind) or by a ruling (the GM's `strike`
or `correct`).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ledger.core.commands import Ruling, Secret
from ledger.core.entry import Entry, Step, TakenBackRoll
from ledger.core.vocabulary import RollEvent, tag_of
from ledger.engine.log.play_path import PlayPath, crossed
from ledger.engine.log.reader import LogReader
from ledger.mechanics.imported import ImportRoll

# The queue's maximum length, and how many entries a travel searches for rolls to add to it.
MOST_WAITING = 32
LOOK_BACK = 256
# A roll that was taken back again and again is compared with this many of its earlier tries.
MOST_COMPARED = 32

Queue = tuple[TakenBackRoll, ...]


def after_step(
    reader: LogReader, previous: Entry, step: Step, revised: Sequence[Step]
) -> tuple[Queue, int]:
    """Return the queue after a step, and the number of the roll that the step repeats, or 0."""
    queue = still_waiting(reader, previous)
    repeats = 0
    if queue and step.is_roll:
        kind = _match_key(step, revised)
        session = _session_at(reader, previous)
        alike = (roll for roll in queue if roll.session == session and is_again(roll.kind, kind))
        repeats = next((roll.entry for roll in alike), 0)
        # The previous session's rolls stay in the queue, in case the end of that session is undone.
        queue = tuple(
            roll for roll in queue if roll.entry != repeats and roll.session >= session - 1
        )
    if isinstance(step.command, Ruling):
        queue = _with_rolls(reader, queue, removed_by(step.command, revised), previous)
    return queue, repeats


def after_travel(reader: LogReader, previous: Entry, base: Entry) -> Queue:
    """Return the queue after a travel from `previous` to `base`."""

    def is_roll_in_force(number: int) -> bool:
        step = reader.version(number, base)
        return step is not None and step.is_roll

    affected = set()
    for entry, is_taken_back in islice(crossed(reader.journal, previous, base), LOOK_BACK):
        if isinstance(entry.command, Ruling):
            affected |= {entry.command.entry, *entry.command.drop}
        elif is_taken_back and entry.is_roll and not entry.carried:
            affected.add(entry.n)
    queue = still_waiting(reader, previous)
    queue = tuple(roll for roll in queue if not is_roll_in_force(roll.entry))
    removed = [number for number in affected if not is_roll_in_force(number)]
    return _with_rolls(reader, queue, removed, previous)


def removed_by(ruling: Ruling, revised: Sequence[Step]) -> set[int]:
    """Return the entries that a ruling strikes, or corrects to something that is not a roll."""
    still_rolls = {step.n for step in revised if step.is_roll}
    return {ruling.entry, *ruling.drop} - still_rolls


def is_fresh_chance(reader: LogReader, entry: Entry) -> bool:
    """Return whether a second try was a new chance at exactly the roll that was taken back.

    An audit mentions every second try. Other screens mention only these, since the others usually
    correct a slip: they have another trait or target, follow a rest, or repeat the same faces.
    """
    if not entry.repeats:
        return bool(entry.carried and entry.carried.again and not entry.carried.harmless)
    if _has_same_result(reader.journal.entry(entry.repeats), entry):
        return False
    tries = islice(_earlier_tries(reader, entry), MOST_COMPARED)
    return any(_is_new_chance_at(reader, earlier, entry) for earlier in tries)


def _earlier_tries(reader: LogReader, entry: Entry) -> Iterator[Entry]:
    while entry.repeats:
        entry = reader.journal.entry(entry.repeats)
        yield entry


def _is_new_chance_at(reader: LogReader, earlier: Entry, entry: Entry) -> bool:
    if _has_same_result(earlier, entry):
        return False
    # A detail that either roll leaves out, such as a called result's trait, counts as the same.
    for old, new in zip(_roll_aim(earlier), _roll_aim(entry), strict=False):
        if old and new and old != new:
            return False
    between = PlayPath(reader.journal, entry).steps(earlier.n + 1, entry.n - 1)
    return not any(event.landmark == "rest" for _, step in between for event in step.events)


def _roll_aim(step: Step) -> tuple[str, ...]:
    return next((event.aim() for event in step.events if isinstance(event, RollEvent)), ())


def _has_same_result(first: Step, second: Step) -> bool:
    """Return whether `second` re-enters the faces, or the announced total, of `first`.

    The two steps may have different numbers of dice.
    """
    if any(die.origin != "typed" for die in second.dice) or type(second.command) is Secret:
        return False
    if not (first.dice or second.dice):
        return _roll_facts(first) == _roll_facts(second)
    pairs = list(zip(first.dice, second.dice, strict=False))
    return bool(pairs) and all(
        old.sides == new.sides and old.face == new.face for old, new in pairs
    )


def _roll_facts(step: Step) -> list[dict[str, Any]]:
    return [event.facts() for event in step.events if event.is_roll]


def roller(step: Step) -> str:
    """Return the family of a roll's command and who rolled it, as in "roll Mira"."""
    rollers = (event.who for event in step.events if isinstance(event, RollEvent))
    who = next(rollers, None) or getattr(step.command, "who", None) or ""
    family = step.command.family or tag_of(step.command).partition("-")[0]
    return f"{family} {who}".strip()


def is_again(earlier: str, later: str) -> bool:
    """Return whether a roll of the later kind counts as a second try at one of the earlier kind."""
    # Nobody can tell who made a secret roll, so it matches anyone's `dice` command.
    families = {earlier.partition(" ")[0], later.partition(" ")[0]}
    return earlier == later or families == {"secret", "dice"}


def can_wait(step: Step) -> bool:
    """Return whether a step joins the queue when it is taken back."""
    return step.is_roll and not isinstance(step.command, ImportRoll)


def _match_key(step: Step, revised: Sequence[Step]) -> str:
    """Return the text by which rolls are matched. For a reroll, it names the roll rerolled."""
    if revised:
        return f"{roller(step)} #{revised[0].n}"
    sorts = (event.sort() for event in step.events if isinstance(event, RollEvent))
    return f"{next(sorts, '')} {roller(step)}".lstrip()


def _session_at(reader: LogReader, entry: Entry) -> int:
    """Return the session that is open after an entry, or else the latest one, or else -1."""
    table = reader.table(entry)
    session: int | None = table.last_session if table.session is None else table.session
    return -1 if session is None else session


def still_waiting(reader: LogReader, entry: Entry) -> Queue:
    """Return the queue after an entry, converting it if engine 1 stored it."""
    if old_queue := entry.pointers.taken_back:
        return tuple(_queue_item(reader, reader.journal.entry(number)) for _, number in old_queue)
    return entry.pointers.waiting


def _queue_item(reader: LogReader, step: Step) -> TakenBackRoll:
    entry = reader.journal.entry(step.n)
    return TakenBackRoll(_match_key(step, entry.revised), _session_at(reader, entry), step.n)


def _with_rolls(reader: LogReader, queue: Queue, numbers: Iterable[int], previous: Entry) -> Queue:
    """Return the queue plus each entry in `numbers` that was a roll in force at `previous`."""
    steps = (reader.version(number, previous) for number in sorted(numbers, reverse=True))
    latest_rolls = list(islice((step for step in steps if step and can_wait(step)), MOST_WAITING))
    added = tuple(_queue_item(reader, step) for step in reversed(latest_rolls))
    return (queue + added)[-MOST_WAITING:]
