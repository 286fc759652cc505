"""Tells a retry from another command that was given the same id."""

from msgspec.structs import replace

from ledger.core.commands import Correct, Reveal
from ledger.core.entry import Entry
from ledger.core.refusals import Fault, Refusal
from ledger.engine import corrections
from ledger.engine.log_reader import Book
from ledger.engine.play_path import Line
from ledger.engine.submission import Order, require_within_limits


def retried(book: Book, order: Order) -> Entry | None:
    """The entry that this order has made already. The players' book confirms no secret."""
    require_within_limits(order)
    entry = book.with_id(order.id)
    if entry is None:
        return None
    try:
        if _made(book, order, entry):
            return entry
    except Fault:
        raise
    except Refusal:
        pass
    raise Refusal(
        f"the id {order.id!r} was used for another command, at #{entry.n}.",
        "Give each command an id of its own, and the same id only to its retries.",
    )


def _made(book: Book, order: Order, entry: Entry) -> bool:
    previous, stored = book.journal.entry(max(1, entry.n - 1)), entry.full_command
    table = book.table(previous)
    if isinstance(stored, Reveal):
        stored = replace(stored, countdown="")
    faces = tuple(die.face for die in entry.full_dice if die.origin == "typed")
    if (book.game.admit(table, order.command, bool(order.dice)), order.dice or ()) != (
        stored,
        faces,
    ):
        return False
    if not isinstance(stored, Correct) or order.instead is None:
        return True
    first = book.journal.entry(stored.entry)
    then = book.timeline.table(Line(book.journal, previous), first.n - 1)
    replacement = corrections.instead(book, order.instead, stored.forgive, table)
    step, _ = replacement(then, first, book.version(first.n, previous) or first)
    return corrections.same(step, entry.revised[0])
