"""The campaigns that the GM has chosen to play since the program started. No other is served."""

from pathlib import Path

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.hosting.pool import ChosenFiles
from ledger.hosting.sealing import seal_if_unsealed
from ledger.web import links
from ledger.web.home.own_campaigns import cannot_play
from ledger.web.link_index import LinkIndex
from ledger.web.links import Seat


class InPlay:
    def __init__(self, folder: Path, by: str) -> None:
        self._pool = ChosenFiles(folder)
        self._by = by
        self.link_index = LinkIndex(self._pool, announce=lambda name, gm_token: None)
        # The one that was chosen last is at the end.
        self.paths: list[Path] = []

    def start(self, path: Path) -> str:
        """Serve a campaign, and return the token of its GM's link."""
        try:
            campaign = Campaign.open(path)
        except Refusal as refusal:
            raise cannot_play(path, refusal) from None
        with campaign:
            seats = links.seats(campaign)
            self._require_links_of_its_own(path, seats)
            seal_if_unsealed(campaign, self._by)
        self._pool.add(path)
        self.link_index.record(str(path), seats)
        self.paths = [*(each for each in self.paths if each != path), path]
        return links.token_for(links.GM, seats)

    def stop(self, path: Path) -> None:
        self._pool.remove(path)
        self.link_index.record(str(path), {})
        self.paths = [each for each in self.paths if each != path]

    def seats_of(self, path: Path) -> dict[str, Seat]:
        return self.link_index.seats_of(str(path))

    def close(self) -> None:
        self._pool.close()

    def _require_links_of_its_own(self, path: Path, seats: dict[str, Seat]) -> None:
        """Refuse a copy of a campaign in play, since a link could not tell the two apart."""
        for other in self.paths:
            if other == path or seats.keys().isdisjoint(self.seats_of(other)):
                continue
            if not other.exists():
                # The file was moved or renamed, so this is no copy.
                self.stop(other)
                continue
            raise Refusal(
                f"one of these is a copy of the other: {path}, and {other}, which is in play.",
                "To play this one, choose Put away on the other first.",
            )
