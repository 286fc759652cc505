"""Opens another copy of a campaign, and merges its entries and its links in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.engine.links.merging import merge_links
from ledger.engine.merge.read_only import open_unchanged
from ledger.engine.merge.results import Merged
from ledger.engine.merge.run import faults_attributed_to, merge
from ledger.engine.merge.writer import MergeOptions
from ledger.engine.opening import transaction_for
from ledger.engine.write.transaction import Transaction
from ledger.store import Location


@contextmanager
def open_other_copy(location: Location, name: str) -> Iterator[Transaction]:
    """Open a file, an export or a URL without changing it. Errors call the copy `name`."""
    with open_unchanged(location) as store:
        with faults_attributed_to(name):
            other = transaction_for(store)
            other.newest()  # This raises if the copy has lost its last entries.
        yield other


def merge_other_copy(
    transaction: Transaction, other: Transaction, options: MergeOptions, *, dry_run: bool
) -> Merged:
    """Merge the other copy's play and its links: both of them, or neither."""
    their_newest = other.newest()

    def merge_both() -> Merged:
        merged = merge(transaction, other.reader, their_newest, options)
        merge_links(transaction, other, merged.apart.parted)
        return merged

    return transaction.atomically(merge_both, keep=not dry_run)
