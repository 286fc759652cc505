"""Which campaign each link opens. A link does not say, so that it is the same on any server."""

import logging
import threading
from collections.abc import Callable, Collection
from hashlib import sha256

from ledger.club import Club
from ledger.core.refusals import Refusal
from ledger.core.text import quoted, visible
from ledger.web import links
from ledger.web.links import Seat


def _key(token: str) -> bytes:
    """Looking up a digest takes no longer for a guess that is nearly right."""
    return sha256(token.encode(errors="replace")).digest()


class Directory:
    def __init__(self, club: Club, arrived: Callable[[str, str], None]) -> None:
        """`arrived` is told each campaign's name, and its GM's token, when it is first served."""
        self.club, self._arrived = club, arrived
        self._names: dict[bytes, str] = {}
        self._keys: dict[str, set[bytes]] = {}
        self._marks: dict[str, object] = {}
        self._complaints: dict[str, str] = {}
        self._changing = threading.Lock()

    def __len__(self) -> int:
        return len(self._keys)

    def name_for(self, token: str) -> str | None:
        return self._names.get(_key(token))

    def survey(self, followed: Collection[str] = ()) -> None:
        """Read the links of what is new or has changed, but for those that report their own."""
        names = self.club.names()
        for gone in self._keys.keys() - names:
            self._drop(gone)
        found = []
        unfollowed = [name for name in names if name not in followed or name not in self._keys]
        for name, mark in self.club.marks(unfollowed, links.KEPT).items():
            if name in self._keys and self._marks.get(name) == mark:
                continue
            try:
                with self.club.open(name) as campaign:
                    seats = links.seats(campaign)
                    found.append((campaign.next_draw() is None, len(name), name, seats))
                self._marks[name] = mark
            except Refusal as refusal:
                self.complain(name, refusal)
            except Exception as error:  # noqa: BLE001 (one campaign must not stop the others)
                self.complain(name, Refusal(f"{error!r}.", "Check it with ledger verify."))
        # A copy has its original's links, but not its seal, and most often a longer name.
        for *_, name, seats in sorted(found, key=lambda each: each[:3]):
            self.record(name, seats)

    def record(self, name: str, seats: dict[str, Seat]) -> None:
        keys = set(map(_key, seats))
        with self._changing:
            other = next(iter({self._names.get(key, name) for key in keys} - {name}), None)
            known = self._keys.pop(name, None)
            for key in (known or set()) - (set() if other else keys):
                del self._names[key]
            if other is None:
                self._keys[name] = keys
                self._names |= dict.fromkeys(keys, name)
        if other is not None:
            renewal = f"ledger -c {quoted(name)} serve --renew all"
            return self.complain(
                name,
                Refusal(f"it has the same links as {other}.", f"To give it its own: {renewal}"),
            )
        self.recovered(name)
        if known is None:
            self._arrived(name, next(iter(seats)))
        return None

    def complain(self, name: str, refusal: Refusal) -> None:
        """Say once what is wrong with a campaign or, with no name, with them all."""
        said = f"{name or 'The club'} cannot be served: {refusal.cause} {refusal.hint}".strip()
        if self._complaints.get(name) != said:
            self._complaints[name] = said
            logging.getLogger("ledger").warning("%s", visible(said))

    def recovered(self, name: str) -> None:
        self._complaints.pop(name, None)

    def _drop(self, name: str) -> None:
        with self._changing:
            for key in self._keys.pop(name, ()):
                del self._names[key]
