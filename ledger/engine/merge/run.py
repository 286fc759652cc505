"""A merge from start to end: one entry that opens it, and then all that it carries."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.core.commands import Merge
from ledger.core.hints import Terminal
from ledger.core.refusals import Damaged, Refusal, TooNew
from ledger.core.text import numbered
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.merge.duplicate_imports import Twins
from ledger.engine.merge.duplicates import doubled
from ledger.engine.merge.library import merge_library
from ledger.engine.merge.plan import Load, MergePlan
from ledger.engine.merge.results import Apart, Merged
from ledger.engine.merge.sides import Side, last_shared
from ledger.engine.merge.writer import MergeOptions, MergeWriter
from ledger.engine.write.submission import Submission
from ledger.engine.write.transaction import Transaction


@contextmanager
def reading(source: str) -> Iterator[None]:
    """So that nobody takes a fault in the other copy for one in their own."""
    try:
        yield
    except Damaged as fault:
        raise Refusal(
            f"in {source}, {fault.cause}",
            Terminal("ledger -c THAT-FILE recover NEW.ledger saves what is sound. Merge that."),
        ) from None
    except TooNew as fault:
        raise Refusal(f"in {source}, {fault.cause}", *fault.advice) from None


def merge(transaction: Transaction, other: LogReader, last: int, wishes: MergeOptions) -> Merged:
    """The caller makes it all or nothing."""
    reader, source = transaction.reader, wishes.source
    head = reader.journal.entry(transaction.newest())
    with reading(source):
        for _ in other.journal.envelopes(1, last):
            pass
        their_head = other.journal.entry(last)
    parted = last_shared(reader, other, min(head.n, last))
    if not parted:
        raise Refusal(
            f"{source} is not a copy of this campaign: they were created separately.",
            "Give a copy, a backup or an export of this one.",
        )
    here = Side(reader, head, parted)
    with reading(source):
        there = Side(other, their_head, parted)
    twins = Twins(here, there)
    for theirs, mine in twins.pairs.items():
        there.call(theirs, here.identity[mine])
    plan, own = MergePlan(here, there), MergePlan(there, here).loads
    apart = Apart(source, parted, _sources(own), _sources(plan.loads))
    if both := sorted(set(wishes.drop) & set(wishes.keep)):
        raise Refusal(f"{numbered(both)} cannot be both dropped and kept.", "Choose one.")
    if stray := sorted(set(wishes.drop) - set(_sources(plan.every)) - _left(here, there)):
        raise Refusal(
            f"{numbered(stray)} of {source} would not be carried, so there is nothing to drop.",
            "--drop takes the other copy's numbers, as --dry-run lists them.",
        )
    if stray := sorted(set(wishes.keep) - set(_sources(plan.every))):
        raise Refusal(
            f"{numbered(stray)} of {source} would not be carried, so there is nothing to keep.",
            "--keep takes the other copy's numbers, as --dry-run lists them.",
        )
    before, library = reader.table(head), merge_library(transaction, other.streams, source)
    if not plan.loads:
        return Merged(apart, before, before, library=library)
    dropped = [load for load in plan.loads if load.source in wishes.drop]
    opening = Merge(source, parted, tuple(dict.fromkeys(load.identity for load in dropped)))
    made = Submission(opening, note=wishes.note, by=wishes.by)
    first = transaction.write(made, cargo=CarriedParts()).entry
    carrier = MergeWriter(transaction, plan, twins, wishes, first)
    carrier.doubt(doubled(here, own, there, plan.loads, carrier.named_here) | twins.edited)
    for load in plan.loads:
        if load.source not in wishes.drop:
            carrier.carry(load)
    if carrier.impossible:
        raise carrier.refusal(apart)
    after = reader.table(carrier.entries[-1])
    following, _ = transaction.writer.seals.usable(head.position) or (None, None)
    foretold = (
        following
        and following.seal <= parted
        and there.drawn.get(following.seal, 0) > following.draw
    )
    entries = tuple(carrier.entries)
    return Merged(apart, before, after, entries, _sources(dropped), bool(foretold), library)


def _sources(loads: list[Load]) -> tuple[int, ...]:
    return tuple(sorted({load.source for load in loads}))


def _left(here: Side, there: Side) -> set[int]:
    return {number for identity in here.left for number in there.numbers(identity)}
