"""Which campaign each link opens. A link does not say, so that it is the same on any server."""

import logging
import threading
from collections.abc import Callable, Collection
from hashlib import sha256
from typing import NamedTuple

from ledger.campaign import Gone
from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted, visible
from ledger.hosting import CampaignPool
from ledger.web import links
from ledger.web.links import Seat


def _key(token: str) -> bytes:
    """Looking up a digest takes no longer for a guess that is nearly right."""
    return sha256(token.encode(errors="replace")).digest()


class _Claim(NamedTuple):
    """The links that a campaign holds. A file that was copied by hand holds its original's."""

    keys: frozenset[bytes]
    gm_token: str


class Directory:
    def __init__(self, club: CampaignPool, announce: Callable[[str, str], None]) -> None:
        """`announce` is told a campaign's name and its GM's token, whenever that token is new.

        Whoever serves only one campaign has shown its links already, so it is told only of changes.
        """
        self.club, self._announce = club, announce
        self._claims: dict[str, _Claim] = {}
        self._claimants: dict[bytes, frozenset[str]] = {}
        self._served: set[str] = set()
        self._announced: dict[str, str] = {}
        self._marks: dict[str, object] = {}
        self._complaints: dict[str, str] = {}
        self._changing = threading.RLock()

    def __len__(self) -> int:
        return len(self._served)

    def name_for(self, token: str) -> str | None:
        claimants = self._claimants.get(_key(token), ())
        served = [name for name in claimants if name in self._served]
        return served[0] if len(served) == 1 else None

    def survey(self, followed: Collection[str] = ()) -> None:
        """Read the links of what is new or has changed, but for those that report their own."""
        names = self.club.names()
        for gone in self._claims.keys() - names:
            self._set_claim(gone, {})
        unfollowed = [name for name in names if name not in followed or name not in self._claims]
        for name, mark in self.club.marks(unfollowed, links.KEPT).items():
            if name not in self._claims or self._marks.get(name) != mark:
                self._read(name, mark)
        # Nothing is served until all are read, since a copy may come before its original.
        for name in sorted(self._claims):
            rivals = self._rivals(name)
            if all(self._is_original(name, rival) for rival in rivals):
                self._serve(name)
            else:
                self._refuse(name, rivals)

    def record(self, name: str, seats: dict[str, Seat]) -> None:
        """Take a campaign's links from its open table. With none, the campaign is gone."""
        with self._changing:
            rivals_before = self._rivals(name)
            self._set_claim(name, seats)
            rivals = self._rivals(name)
            if not rivals or (name in self._served and rivals <= rivals_before):
                self._serve(name)
            else:
                # The next survey decides between them.
                self._served.discard(name)

    def complain(self, name: str, refusal: Refusal) -> None:
        """Say once what is wrong with a campaign or, with no name, with them all."""
        said = f"{name or 'The club'} cannot be served: {refusal.cause} {refusal.hint}".strip()
        if self._complaints.get(name) != said:
            self._complaints[name] = said
            logging.getLogger("ledger").warning("%s", visible(said))

    def recovered(self, name: str) -> None:
        if name in self._served or name not in self._claims:
            self._complaints.pop(name, None)

    def _read(self, name: str, mark: object) -> None:
        try:
            with self.club.open(name) as campaign:
                self._set_claim(name, links.seats(campaign))
            self._marks[name] = mark
            self.recovered(name)
        except Refusal as refusal:
            if isinstance(refusal, Gone):
                self._set_claim(name, {})
            self.complain(name, refusal)
        except Exception as error:  # noqa: BLE001 (one campaign must not stop the others)
            self.complain(name, Refusal(f"{error!r}.", "Check it with ledger verify."))

    def _set_claim(self, name: str, seats: dict[str, Seat]) -> None:
        keys = frozenset(map(_key, seats))
        with self._changing:
            earlier = self._claims[name].keys if name in self._claims else frozenset()
            for key in earlier - keys:
                self._claimants[key] -= {name}
                if not self._claimants[key]:
                    del self._claimants[key]
            for key in keys - earlier:
                self._claimants[key] = self._claimants.get(key, frozenset()) | {name}
            if seats:
                self._claims[name] = _Claim(keys, next(iter(seats)))
            else:
                self._claims.pop(name, None)
                self._served.discard(name)

    def _rivals(self, name: str) -> set[str]:
        """The other campaigns that hold any of this one's links."""
        with self._changing:
            keys = self._claims[name].keys if name in self._claims else frozenset()
            return {rival for key in keys for rival in self._claimants[key]} - {name}

    def _is_original(self, name: str, rival: str) -> bool:
        """Links must not lead into a stale copy, so where there is doubt, they lead nowhere."""
        try:
            with self.club.open(name) as campaign, self.club.open(rival) as other:
                # Play may have moved to the copy. But a table that is being served stays up.
                is_in_use = name in self._served or campaign.has_all_play_of(other)
                return is_in_use and other.was_copied_from(campaign)
        except Refusal:
            return name in self._served

    def _serve(self, name: str) -> None:
        with self._changing:
            if name not in self._claims:
                return
            if name not in self._served:
                self._served.add(name)
                self.recovered(name)
            token, announced = self._claims[name].gm_token, self._announced.get(name)
            self._announced[name] = token
        if token != announced and (announced or self.club.whole):
            self._announce(name, token)

    def _refuse(self, name: str, rivals: Collection[str]) -> None:
        self._served.discard(name)
        self.complain(
            name,
            Refusal(
                f"it has the same links as {listed(sorted(rivals))}.",
                "If it is the copy, move it out of this folder, or give it links of its own: "
                f"ledger -c {quoted(name)} serve --renew all",
            ),
        )
