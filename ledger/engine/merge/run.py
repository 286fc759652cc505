"""Runs a merge from start to end: it indexes both copies, makes the plan, and writes it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ledger.core.hints import Terminal
from ledger.core.refusals import Damaged, Refusal, TooNew
from ledger.core.text import numbered
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.duplicate_imports import DuplicateImports
from ledger.engine.merge.duplicates import possible_duplicates
from ledger.engine.merge.library import merge_library
from ledger.engine.merge.plan import MergePlan, plan_merge
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.results import Divergence, Merged
from ledger.engine.merge.sides import CopyIndex, last_shared_entry
from ledger.engine.merge.writer import MergeOptions, MergeWriter
from ledger.engine.write.transaction import Transaction


def merge(
    transaction: Transaction, other: LogReader, their_newest: int, options: MergeOptions
) -> Merged:
    """Merge the other copy's entries and library, or raise `Unmergeable`.

    Call this within `transaction.atomically`, since it may have written entries when it raises.
    """
    reader, source = transaction.reader, options.source
    here, there = _index_both(transaction, other, their_newest, source)
    imports = DuplicateImports(here, there)
    for their_number, our_number in imports.identical.items():
        there.set_identity(their_number, here.identity[our_number])

    plan = plan_merge(here, there)
    reverse_plan = plan_merge(there, here)
    apart = Divergence(
        source,
        here.last_shared,
        _source_numbers(reverse_plan.entries),
        _source_numbers(plan.entries),
    )
    _require_valid_choices(plan, options)

    before = reader.table(here.head)
    library = merge_library(transaction, other.streams, source)
    if not plan.entries:
        return Merged(apart, before, before, library=library)

    writer = MergeWriter(transaction, plan, imports, options)
    duplicates = possible_duplicates(plan, reverse_plan, writer.name_here) | imports.edited
    writer.ask_about_duplicates(duplicates)
    entries = writer.carry_all(apart)
    return Merged(
        apart,
        before,
        after=reader.table(entries[-1]),
        entries=entries,
        dropped=_source_numbers(writer.dropped),
        needs_reseal=_has_used_our_next_draw(transaction, here, there),
        library=library,
    )


@contextmanager
def faults_attributed_to(source: str) -> Iterator[None]:
    """Name the other copy in any fault, so that nobody takes it for a fault in their own."""
    try:
        yield
    except Damaged as fault:
        raise Refusal(
            f"in {source}, {fault.cause}",
            Terminal(
                "ledger -c THAT-FILE recover NEW.ledger saves every entry before the first bad "
                "one. Then merge NEW.ledger."
            ),
        ) from None
    except TooNew as fault:
        raise Refusal(f"in {source}, {fault.cause}", *fault.advice) from None


def _index_both(
    transaction: Transaction, other: LogReader, their_newest: int, source: str
) -> tuple[CopyIndex, CopyIndex]:
    """Index this copy and the other one, or refuse if they are not copies of one campaign."""
    reader = transaction.reader
    our_head = reader.journal.entry(transaction.newest())
    with faults_attributed_to(source):
        # Reading each envelope checks its hash.
        for _ in other.journal.envelopes(1, their_newest):
            pass
        their_head = other.journal.entry(their_newest)
    last_shared = last_shared_entry(reader, other, min(our_head.n, their_newest))
    if not last_shared:
        raise Refusal(
            f"{source} is not a copy of this campaign: they were created separately.",
            "Merge a copy, a backup or an export of this campaign.",
        )
    here = CopyIndex(reader, our_head, last_shared)
    with faults_attributed_to(source):
        there = CopyIndex(other, their_head, last_shared)
    return here, there


def _require_valid_choices(plan: MergePlan, options: MergeOptions) -> None:
    """Refuse a `--drop` or a `--keep` of an entry that the merge would not carry anyway."""
    drop, keep = set(options.drop), set(options.keep)
    if both := sorted(drop & keep):
        raise Refusal(f"{numbered(both)} cannot be both dropped and kept.", "Choose one.")
    sources = set(_source_numbers(plan.entries + plan.dropped_earlier))
    # It is no mistake to repeat the `--drop` of an earlier merge.
    dropped_earlier = {
        number for identity in plan.here.dropped for number in plan.there.all_numbers(identity)
    }
    for option, unknown in (("drop", drop - sources - dropped_earlier), ("keep", keep - sources)):
        if unknown:
            raise Refusal(
                f"{numbered(sorted(unknown))} of {options.source} would not be carried, "
                f"so there is nothing to {option}.",
                f"--{option} takes the other copy's numbers, as --dry-run lists them.",
            )


def _has_used_our_next_draw(transaction: Transaction, here: CopyIndex, there: CopyIndex) -> bool:
    """Return whether the other copy has rolled, from a shared seal, the draw that is next here."""
    usable = transaction.writer.seals.usable(here.head.position)
    if usable is None:
        return False
    next_draw, _ = usable
    is_shared_seal = next_draw.seal <= here.last_shared
    return is_shared_seal and there.draws_used.get(next_draw.seal, 0) > next_draw.draw


def _source_numbers(entries: Iterable[PlannedEntry]) -> tuple[int, ...]:
    return tuple(sorted({planned.source for planned in entries}))
