"""What the user's own folder remembers of a file's links, so that an older file revives none."""

from hashlib import sha256

import msgspec

from ledger.core import streams
from ledger.core.links import KEPT
from ledger.engine.links.keys import Keys
from ledger.engine.proof.custody import campaign_id
from ledger.store import Store, warn


class Links(msgspec.Struct, frozen=True):
    """No link can be worked out from this: a secret is here only as its hash."""

    secret: str = ""  # the one in use. The renewals and the numbers are those that go with it.
    renewals: dict[str, int] = {}
    numbers: dict[str, str] = {}
    revoked_secrets: frozenset[str] = frozenset()

    def applied_to(self, keys: Keys) -> Keys | None:
        """A file's keys, less the links that have been revoked. None if all of them have been."""
        secret = _hashed(keys)
        if secret in self.revoked_secrets:
            return None
        if secret != self.secret:
            return keys
        return keys.with_renewals(self.renewals).with_numbers(self.numbers)


def recall(store: Store) -> Links:
    return store.home.recall(campaign_id(store), Links) if store.home else Links()


def remember_stored(store: Store) -> None:
    for _, data in store.read(streams.KEPT + KEPT, newest=True, limit=1):
        if keys := Keys.read(data):
            remember(store, keys)


def remember(store: Store, keys: Keys) -> None:
    """Note keys that have been committed. A new secret revokes every earlier one."""
    earlier = recall(store)
    # Another program may have renewed a link since these keys were read.
    latest = earlier.applied_to(keys)
    if store.home is None or latest is None:
        return
    secret, revoked = _hashed(keys), earlier.revoked_secrets
    if secret != earlier.secret:
        versions = [Keys.read(data) for _, data in store.read(streams.KEPT + KEPT)]
        secrets = [_hashed(version) for version in versions if version]
        if secrets[-1:] != [secret]:
            return
        if earlier.secret and earlier.secret not in secrets:
            warn(
                f"{store} was replaced by an older file or another copy, which lacks the links "
                "that were last given out. Those now show nothing, so give out the new ones."
            )
        revoked = frozenset({*revoked, earlier.secret, *secrets} - {secret, ""})
    links = Links(secret, latest.renewals, latest.numbers, revoked)
    if links != earlier:
        store.home.remember(campaign_id(store), links)


def _hashed(keys: Keys) -> str:
    return sha256(keys.secret).hexdigest()
