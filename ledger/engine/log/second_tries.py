"""Which rolls were taken back, and which later roll was made in the place of each."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from ledger.core.commands import Ruling, Secret
from ledger.core.entry import Entry, Step, Waiting
from ledger.core.vocabulary import RollEvent, tag_of
from ledger.engine.log.play_path import PlayPath, crossed
from ledger.engine.log.reader import LogReader
from ledger.mechanics.imported import ImportRoll

# How many undone rolls wait to be matched with a second try, and how far a travel looks for them.
MOST_WAITING = 32
LOOK_BACK = 256
# A roll that was taken back again and again is compared with this many of its earlier tries.
MOST_COMPARED = 32

Queue = tuple[Waiting, ...]


def after_step(
    reader: LogReader, previous: Entry, step: Step, revised: Sequence[Step]
) -> tuple[Queue, int]:
    """The rolls that still wait, and the one that this step repeats."""
    waiting, repeats = still_waiting(reader, previous), 0
    if waiting and step.is_roll:
        kind, session = _kind(step, revised), _session(reader, previous)
        alike = (w for w in waiting if w.session == session and is_again(w.kind, kind))
        repeats = next((each.entry for each in alike), 0)
        # Those of the session before stay a while, in case its end is undone.
        waiting = tuple(w for w in waiting if w.entry != repeats and w.session >= session - 1)
    if isinstance(step.command, Ruling):
        still_rolls = {each.n for each in revised if each.is_roll}
        gone = {step.command.entry, *step.command.drop} - still_rolls
        waiting = _joined(reader, waiting, gone, previous)
    return waiting, repeats


def after_travel(reader: LogReader, previous: Entry, base: Entry) -> Queue:
    def returns(number: int) -> bool:
        return bool((step := reader.version(number, base)) and step.is_roll)

    touched = set()
    for entry, leaving in islice(crossed(reader.journal, previous, base), LOOK_BACK):
        if isinstance(entry.command, Ruling):
            touched |= {entry.command.entry, *entry.command.drop}
        elif leaving and entry.is_roll and not entry.carried:
            touched.add(entry.n)
    waiting = tuple(each for each in still_waiting(reader, previous) if not returns(each.entry))
    return _joined(reader, waiting, (each for each in touched if not returns(each)), previous)


def is_fresh_chance(reader: LogReader, entry: Entry) -> bool:
    """Whether a second try was a new chance at the very thing that was taken back.

    An audit names every second try. Other screens name only these, since the rest are most often
    a slip being put right: another trait or target, after a rest, or the same faces typed again.
    """
    if not entry.repeats:
        return bool(entry.carried and entry.carried.again and not entry.carried.harmless)
    tries = [reader.journal.entry(entry.repeats)]
    while tries[-1].repeats and len(tries) < MOST_COMPARED:
        tries.append(reader.journal.entry(tries[-1].repeats))
    if _has_same_result(tries[0], entry):
        return False
    return any(_is_tried_again(reader, earlier, entry) for earlier in tries)


def _is_tried_again(reader: LogReader, first: Entry, entry: Entry) -> bool:
    if _has_same_result(first, entry):
        return False
    # What either roll left unsaid, as a called result may its trait, could well be the same.
    if any(old and new and old != new for old, new in zip(_aim(first), _aim(entry), strict=False)):
        return False
    between = PlayPath(reader.journal, entry).steps(first.n + 1, entry.n - 1)
    return not any(event.landmark == "rest" for _, step in between for event in step.events)


def _aim(step: Step) -> tuple[str, ...]:
    return next((event.aim() for event in step.events if isinstance(event, RollEvent)), ())


def _has_same_result(first: Step, second: Step) -> bool:
    """Whether the first's faces were typed again, perhaps with more, or its result called again."""
    if any(die.origin != "typed" for die in second.dice) or type(second.command) is Secret:
        return False
    if not (first.dice or second.dice):
        return _results(first) == _results(second)
    old, new = ([(die.sides, die.face) for die in step.dice] for step in (first, second))
    shared = min(len(old), len(new))
    return shared > 0 and old[:shared] == new[:shared]


def _results(step: Step) -> list[dict[str, Any]]:
    return [event.facts() for event in step.events if event.is_roll]


def roller(step: Step) -> str:
    """Who rolled, and for what kind of thing."""
    rolls = (event.who for event in step.events if isinstance(event, RollEvent))
    who = next(rolls, None) or getattr(step.command, "who", None) or ""
    return f"{step.command.family or tag_of(step.command).partition('-')[0]} {who}".strip()


def is_again(earlier: str, later: str) -> bool:
    """Nobody can tell whose a secret roll is, so it goes with anyone's loose dice."""
    kinds = {earlier.partition(" ")[0], later.partition(" ")[0]}
    return earlier == later or kinds == {"secret", "dice"}


def can_wait(step: Step) -> bool:
    return step.is_roll and not isinstance(step.command, ImportRoll)


def _kind(step: Step, revised: Sequence[Step]) -> str:
    if revised:
        return f"{roller(step)} #{revised[0].n}"
    sorts = (event.sort() for event in step.events if isinstance(event, RollEvent))
    return f"{next(sorts, '')} {roller(step)}".lstrip()


def _session(reader: LogReader, entry: Entry) -> int:
    table = reader.table(entry)
    session: int | None = table.last_session if table.session is None else table.session
    return -1 if session is None else session


def still_waiting(reader: LogReader, entry: Entry) -> Queue:
    if older := entry.pointers.taken_back:
        return tuple(_wait(reader, reader.journal.entry(number)) for _, number in older)
    return entry.pointers.waiting


def _wait(reader: LogReader, step: Step) -> Waiting:
    entry = reader.journal.entry(step.n)
    return Waiting(_kind(step, entry.revised), _session(reader, entry), step.n)


def _joined(reader: LogReader, waiting: Queue, numbers: Iterable[int], previous: Entry) -> Queue:
    """The queue, with those of these entries that were rolls in force."""
    steps = (reader.version(number, previous) for number in sorted(numbers, reverse=True))
    rolls = list(islice((step for step in steps if step and can_wait(step)), MOST_WAITING))
    return (*waiting, *(_wait(reader, step) for step in rolls[::-1]))[-MOST_WAITING:]
