"""Opens a stored campaign with the game that its first entry names."""

from ledger import games
from ledger.core.envelope import game_of
from ledger.engine.log.journal import lines
from ledger.engine.log.snapshot_cache import SnapshotCache, identity_of
from ledger.engine.write.transaction import Transaction
from ledger.store import Location, Store, locate


def open_campaign(location: Location) -> Transaction:
    """Open the campaign at a path or a URL. The caller must close the transaction's store."""
    store = locate(location).open()
    try:
        return transaction_for(store, SnapshotCache(lambda: identity_of(store, location)))
    except BaseException:
        store.close()
        raise


def transaction_for(store: Store, cache: SnapshotCache | None = None) -> Transaction:
    """Load the game of a store that is already open, and return a transaction for both."""
    _, first_line = next(lines(store, 1, 1))
    return Transaction(store, games.load(game_of(first_line)), cache)
