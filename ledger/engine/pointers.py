"""An entry's place in the history. It follows from public facts alone, so anyone can check it."""

from collections.abc import Sequence

from ledger.core.commands import Bookkeeping, Correction, Dispute, OnRecord, Ruling, Travel, Uphold
from ledger.core.entry import Entry, Pointers, Step
from ledger.core.line import on_path, rank_and_skip
from ledger.core.vocabulary import RollEvent, Value, tag_of
from ledger.engine.book import Book
from ledger.engine.record import record
from ledger.engine.travel import destination
from ledger.mechanics.imported import ImportRoll

TakenBack = tuple[tuple[str, int], ...]

# How many undone rolls wait to be matched with a second try, and how far a travel looks for them.
MOST_TAKEN_BACK = 32
LOOK_BACK = 256


class Placement(Value):
    base: int
    pointers: Pointers
    repeats: int = 0
    moved: tuple[int, ...] = ()
    rank: int = 0
    skip: int = 0


def place(
    book: Book, previous: Entry, step: Step, joined: bool = False, revised: Sequence[Step] = ()
) -> Placement:
    command, old = step.command, previous.pointers
    bookkeeping = isinstance(command, Bookkeeping)
    if bookkeeping and isinstance(command, Travel):
        return _travel(book, previous, command)
    undo, redo, disputed, taken_back, repeats = previous.n, 0, old.disputed, old.taken_back, 0
    if taken_back and step.is_roll:
        roller = _roller(step)
        repeats = next((number for who, number in taken_back if _is_again(who, roller)), 0)
        taken_back = tuple(pair for pair in taken_back if pair[1] != repeats)
    if joined or (bookkeeping and isinstance(command, OnRecord)):
        undo, redo = old.undo, old.redo
    if bookkeeping:
        disputed = _disputed(disputed, step)
    if bookkeeping and isinstance(command, Ruling):
        still_rolls = {each.n for each in revised if each.is_roll}
        gone = sorted({command.entry, *command.drop} - still_rolls)
        taken_back = _with(taken_back, [book.standing(number, previous).step for number in gone])
    pointers = Pointers(undo, redo, previous.last_record, previous.last_turn, disputed, taken_back)
    if bookkeeping and isinstance(command, Correction):
        return Placement(
            previous.n, pointers, repeats, (), *rank_and_skip(book.journal, pointers.turn)
        )
    return Placement(previous.n, pointers, repeats)


def _travel(book: Book, previous: Entry, command: Travel) -> Placement:
    base, undo, redo, moved = destination(book, previous, command)
    leaving: list[Entry] = []
    returning: list[Entry] = []
    here, there = previous, base
    while here.n != there.n and len(leaving) + len(returning) < LOOK_BACK:
        if here.n > there.n:
            leaving.append(here)
            here = book.journal.entry(here.base)
        else:
            returning.append(there)
            there = book.journal.entry(there.base)
    disputed, waiting = previous.pointers.disputed, previous.pointers.taken_back
    if here.n == there.n and not any(
        isinstance(e.command, Correction) for e in leaving + returning
    ):
        back = {entry.n for entry in returning}
        taken_back = tuple(pair for pair in _with(waiting, leaving[::-1]) if pair[1] not in back)
    else:
        # Too far to compare step by step, or across a correction: ask about each one.
        left = [book.standing(entry.n, previous).step for entry in leaving[::-1] if entry.is_roll]
        taken_back = tuple(
            (who, number)
            for who, number in _with(waiting, left)
            if not ((step := book.standing(number, base).step) and step.is_roll)
        )
        disputed = ()
        for entry in record(book, previous):
            if isinstance(entry.command, OnRecord) or on_path(book.journal, base, entry.n):
                disputed = _disputed(disputed, entry)
    pointers = Pointers(undo, redo, previous.last_record, base.last_turn, disputed, taken_back)
    return Placement(base.n, pointers, 0, moved, *rank_and_skip(book.journal, base.last_turn))


def _disputed(disputed: tuple[int, ...], step: Step) -> tuple[int, ...]:
    """The entries with an open dispute, after one more step."""
    match step.command:
        case Dispute(entry):
            return tuple(sorted({*disputed, entry}))
        case Uphold(entry):
            return tuple(number for number in disputed if number != entry)
        case Ruling(entry, drop):
            return tuple(number for number in disputed if number != entry and number not in drop)
    return disputed


def _roller(step: Step) -> str:
    """Who rolled, and for what kind of thing. A later roll of the same kind is a second try."""
    rolls = (event.who for event in step.events if isinstance(event, RollEvent))
    who = next(rolls, None) or getattr(step.command, "who", None) or ""
    return f"{step.command.family or tag_of(step.command).partition('-')[0]} {who}".strip()


def _is_again(earlier: str, later: str) -> bool:
    """Nobody can tell whose a secret roll is, so it goes with anyone's loose dice."""
    kinds = {earlier.partition(" ")[0], later.partition(" ")[0]}
    return earlier == later or kinds == {"secret", "dice"}


def _with(taken_back: TakenBack, steps: Sequence[Step | None]) -> TakenBack:
    rolls = (
        (_roller(step), step.n)
        for step in steps
        if step and step.is_roll and not isinstance(step.command, ImportRoll)
    )
    return tuple(dict.fromkeys((*taken_back, *rolls)))[-MOST_TAKEN_BACK:]
