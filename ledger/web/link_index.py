"""Finds the campaign that a link opens. A link names no campaign, so it works on any server.

A link is a URL with a secret token, which grants one seat (role) in one campaign. A survey is a
scan of the folder or database for new campaigns and changed links.
"""

import threading
from collections.abc import Callable, Collection
from hashlib import sha256
from typing import NamedTuple

from ledger.campaign import Gone
from ledger.core.operator_log import warn
from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted
from ledger.hosting import CampaignPool
from ledger.web import links
from ledger.web.links import Seat

# In place of a campaign's name, for a problem with the whole folder or database.
EVERY_CAMPAIGN = ""


def _hash_token(token: str) -> bytes:
    # Looking up the hash, and not the token itself, prevents a timing attack.
    return sha256(token.encode(errors="replace")).digest()


class _CampaignLinks(NamedTuple):
    token_hashes: frozenset[bytes]
    seats: dict[str, Seat]  # by token


class LinkIndex:
    """An index from links to campaigns.

    A file that was copied by hand has the same links as its original. Such campaigns are rivals,
    and at most one of them is served.
    """

    def __init__(self, pool: CampaignPool, announce: Callable[[str, str], None]) -> None:
        """`announce` is called with a campaign's name and its GM's token, when that token is new.

        A server with only one campaign has printed its links already, so there `announce` is called
        only when the token changes.
        """
        self.pool = pool
        self._announce = announce
        self._links_by_name: dict[str, _CampaignLinks] = {}
        self._names_by_token_hash: dict[bytes, frozenset[str]] = {}
        self._served: set[str] = set()
        # These three map a campaign's name to the GM's token as last announced, to the pool's
        # fingerprint when its links were last read, and to the last warning logged.
        self._announced_tokens: dict[str, str] = {}
        self._fingerprints: dict[str, object] = {}
        self._warnings: dict[str, str] = {}
        # `survey` runs on a worker thread, while `record` is called from the event loop.
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._served)

    def name_for(self, token: str) -> str | None:
        """Return the name of the campaign that a token opens, if exactly one is served."""
        names = self._names_by_token_hash.get(_hash_token(token), ())
        served = [name for name in names if name in self._served]
        return served[0] if len(served) == 1 else None

    def seats_of(self, name: str) -> dict[str, Seat]:
        """Return a campaign's seats by token, as they were when it could last be read."""
        campaign_links = self._links_by_name.get(name)
        return campaign_links.seats if campaign_links else {}

    def survey(self, open_names: Collection[str] = ()) -> None:
        """Read the links of new and changed campaigns, and decide which campaigns to serve.

        The campaigns in `open_names` are skipped, since they report their own links to `record`.
        """
        names = self.pool.names()
        for removed in self._links_by_name.keys() - names:
            self._set_links(removed, {})
        to_check = [
            name for name in names if name not in open_names or name not in self._links_by_name
        ]
        for name, fingerprint in self.pool.fingerprints(to_check, links.STORAGE_KEY).items():
            if name not in self._links_by_name or self._fingerprints.get(name) != fingerprint:
                self._read_links(name, fingerprint)
        # Decide only after all are read, since a copy may be listed before its original.
        for name in sorted(self._links_by_name):
            rivals = self._rivals(name)
            if all(self._is_original(name, rival) for rival in rivals):
                self._serve(name)
            else:
                self._stop_serving_copy(name, rivals)

    def record(self, name: str, seats: dict[str, Seat]) -> None:
        """Update the links of an open campaign. Empty `seats` means that the campaign is gone."""
        with self._lock:
            old_rivals = self._rivals(name)
            self._set_links(name, seats)
            rivals = self._rivals(name)
            if not rivals or (name in self._served and rivals.issubset(old_rivals)):
                self._serve(name)
            else:
                # The next survey decides between the rivals.
                self._served.discard(name)

    def warn_once(self, name: str, refusal: Refusal) -> None:
        """Log why a campaign cannot be served, unless that was the last thing logged about it."""
        subject = "The campaigns" if name == EVERY_CAMPAIGN else name
        warning = f"{subject} cannot be served: {refusal.cause} {refusal.hint}".strip()
        if self._warnings.get(name) != warning:
            self._warnings[name] = warning
            warn(warning)

    def clear_warning(self, name: str) -> None:
        """Let a campaign's next problem be logged, unless it is still held back as a copy."""
        if name in self._served or name not in self._links_by_name:
            self._warnings.pop(name, None)

    def _read_links(self, name: str, fingerprint: object) -> None:
        try:
            with self.pool.open(name) as campaign:
                self._set_links(name, links.seats(campaign))
            self._fingerprints[name] = fingerprint
            self.clear_warning(name)
        except Refusal as refusal:
            if isinstance(refusal, Gone):
                self._set_links(name, {})
            self.warn_once(name, refusal)
        except Exception as error:  # noqa: BLE001 (one campaign must not stop the others)
            self.warn_once(name, Refusal(f"{error!r}.", "Check it with ledger verify."))

    def _set_links(self, name: str, seats: dict[str, Seat]) -> None:
        """Replace a campaign's links in the index. With no seats, remove the campaign."""
        new_hashes = frozenset(_hash_token(token) for token in seats)
        with self._lock:
            old_hashes = self._token_hashes(name)
            for token_hash in old_hashes - new_hashes:
                self._names_by_token_hash[token_hash] -= {name}
                if not self._names_by_token_hash[token_hash]:
                    del self._names_by_token_hash[token_hash]
            for token_hash in new_hashes - old_hashes:
                others = self._names_by_token_hash.get(token_hash, frozenset())
                self._names_by_token_hash[token_hash] = others | {name}
            if seats:
                self._links_by_name[name] = _CampaignLinks(new_hashes, seats)
            else:
                self._links_by_name.pop(name, None)
                self._served.discard(name)

    def _token_hashes(self, name: str) -> frozenset[bytes]:
        campaign_links = self._links_by_name.get(name)
        return campaign_links.token_hashes if campaign_links else frozenset()

    def _rivals(self, name: str) -> set[str]:
        """Return the other campaigns that have any of this campaign's links."""
        rivals: set[str] = set()
        with self._lock:
            for token_hash in self._token_hashes(name):
                rivals |= self._names_by_token_hash[token_hash]
        return rivals - {name}

    def _is_original(self, name: str, rival: str) -> bool:
        """Return whether a campaign should have the links that it shares with a rival.

        Links must not lead into a stale copy, so where there is doubt, neither campaign gets them.
        """
        try:
            with self.pool.open(name) as campaign, self.pool.open(rival) as other:
                # Play may have moved to the copy, so require all of the copy's play, unless this
                # campaign is being served already.
                is_in_use = name in self._served or campaign.has_all_play_of(other)
                return is_in_use and other.was_copied_from(campaign)
        except Refusal:
            return name in self._served

    def _serve(self, name: str) -> None:
        with self._lock:
            if name not in self._links_by_name:
                return
            if name not in self._served:
                self._served.add(name)
                self.clear_warning(name)
            gm_token = links.token_for(links.GM, self._links_by_name[name].seats)
            announced_token = self._announced_tokens.get(name)
            self._announced_tokens[name] = gm_token
        if gm_token != announced_token and (announced_token or self.pool.whole):
            self._announce(name, gm_token)

    def _stop_serving_copy(self, name: str, rivals: Collection[str]) -> None:
        self._served.discard(name)
        self.warn_once(
            name,
            Refusal(
                f"it has the same links as {listed(sorted(rivals))}.",
                "If it is the copy, move it out of this folder, or give it links of its own: "
                f"ledger -c {quoted(name)} serve --renew all",
            ),
        )
