"""Stops an older file that is put back from restoring a revoked right, such as a Discord seat."""

from collections.abc import Callable
from hashlib import sha256

import msgspec

from ledger.core.streams import KEPT
from ledger.engine.proof.copy_detection import campaign_id
from ledger.store import Store


class Revoked(msgspec.Struct):
    """The hashes of the rights that were revoked at one path, kept in the user's own folder."""

    hashes: set[str] = set()


def revived(store: Store, name: str, rights_in: Callable[[bytes], set[str]]) -> set[str]:
    """Return the rights that the file grants although they were revoked earlier at its path.

    A right is a string. The rights are in a value stored by `Transaction.keep` under `name`, and
    `rights_in` lists the rights in one stored version of that value.

    This call also records as revoked every right that an earlier version has and the newest lacks.
    So to grant a revoked right again, the caller must use a different string for it.
    """
    if store.home is None:
        return set()
    campaign = campaign_id(store)
    remembered = store.home.recall(campaign, Revoked).hashes
    versions = [rights_in(data) for _, data in store.read(KEPT + name)]
    current = versions[-1] if versions else set()
    revoked = {_hash(right) for version in versions for right in version - current}
    if not revoked.issubset(remembered):
        store.home.remember(campaign, Revoked(remembered | revoked))
    return {right for right in current if _hash(right) in remembered}


def _hash(right: str) -> str:
    return sha256(right.encode()).hexdigest()
