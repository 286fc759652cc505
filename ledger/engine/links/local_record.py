"""Keeps the *local record*: which of a campaign file's links are current, and which are revoked.

The record is in the user's own folder, outside the campaign file. Replacing that file with an older
copy therefore cannot bring a revoked link back.
"""

from hashlib import sha256

import msgspec

from ledger.core import streams
from ledger.core.links import STORAGE_KEY
from ledger.core.operator_log import warn
from ledger.engine.links.keys import OPEN, Keys
from ledger.engine.proof.copy_detection import campaign_id
from ledger.store import Store


class Links(msgspec.Struct, frozen=True):
    """The local record of a file's links. It holds only hashes of secrets, so it gives no token."""

    # The hash of the secret in use. The next three are as in that secret's `Keys`.
    secret: str = ""
    renewals: dict[str, int] = {}
    numbers: dict[str, str] = {}
    invitations: dict[str, str] = {}  # only those that are no longer open
    revoked_secrets: frozenset[str] = frozenset()

    def apply_to(self, keys: Keys) -> Keys | None:
        """Return `keys` with the recorded revocations applied, or None if its secret is revoked."""
        secret = _secret_hash(keys)
        if secret in self.revoked_secrets:
            return None
        if secret != self.secret:
            return keys
        keys = keys.with_renewals(self.renewals).with_numbers(self.numbers)
        return keys.with_invitations(self.invitations)


def recall(store: Store) -> Links:
    """Return the local record for this store's path. It is empty for a database."""
    return store.home.recall(campaign_id(store), Links) if store.home else Links()


def remember_stored(store: Store) -> None:
    """Add the keys that the store holds now to the local record."""
    for _, data in store.read(streams.KEPT + STORAGE_KEY, newest=True, limit=1):
        if keys := Keys.decode(data):
            remember(store, keys)


def remember(store: Store, keys: Keys) -> None:
    """Update the local record with committed keys. A new secret revokes all earlier secrets."""
    old_record = recall(store)
    # Another program may have renewed a link since these keys were read.
    latest_keys = old_record.apply_to(keys)
    if store.home is None or latest_keys is None:
        return
    secret = _secret_hash(keys)
    revoked = old_record.revoked_secrets
    if secret != old_record.secret:
        stored_secrets = _stored_secret_hashes(store)
        if not stored_secrets or stored_secrets[-1] != secret:
            return  # Another program has replaced the secret again, and will record that itself.
        if old_record.secret and old_record.secret not in stored_secrets:
            warn(
                f"{store} was replaced by an older file or another copy, which lacks the links "
                "that were last given out. Those now show nothing, so give out the new ones."
            )
        revoked = frozenset({*revoked, old_record.secret, *stored_secrets} - {secret, ""})
    spent = {name: owner for name, owner in latest_keys.invitations.items() if owner != OPEN}
    new_record = Links(secret, latest_keys.renewals, latest_keys.numbers, spent, revoked)
    if new_record != old_record:
        store.home.remember(campaign_id(store), new_record)


def _stored_secret_hashes(store: Store) -> list[str]:
    """Return the hash of the secret in every stored version of the keys, oldest first."""
    versions = [Keys.decode(data) for _, data in store.read(streams.KEPT + STORAGE_KEY)]
    return [_secret_hash(keys) for keys in versions if keys]


def _secret_hash(keys: Keys) -> str:
    return sha256(keys.secret).hexdigest()
