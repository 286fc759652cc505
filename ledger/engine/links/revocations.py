"""Keeps an older file that is put back from restoring a right that has been taken away."""

from collections.abc import Callable
from hashlib import sha256

import msgspec

from ledger.core.streams import KEPT
from ledger.engine.proof.custody import campaign_id
from ledger.store import Store


class Revoked(msgspec.Struct):
    """It is kept in the user's own folder."""

    hashes: set[str] = set()


def revived(store: Store, name: str, rights_in: Callable[[bytes], set[str]]) -> set[str]:
    """The rights that the file gives under a kept name, though they were revoked at its path.

    `rights_in` names the rights that one version gives. Those that an earlier version gave, and
    the newest does not, are remembered as revoked. So one that is given again needs a new name.
    """
    if store.home is None:
        return set()
    campaign = campaign_id(store)
    remembered = store.home.recall(campaign, Revoked).hashes
    versions = [rights_in(data) for _, data in store.read(KEPT + name)]
    current = versions[-1] if versions else set()
    revoked = {_hashed(right) for version in versions for right in version - current}
    if not revoked <= remembered:
        store.home.remember(campaign, Revoked(remembered | revoked))
    return {right for right in current if _hashed(right) in remembered}


def _hashed(right: str) -> str:
    return sha256(right.encode()).hexdigest()
