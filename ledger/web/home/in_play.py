"""The campaigns that the GM has chosen to play, and has not put away since. No other is served."""

import asyncio
from pathlib import Path

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.hosting.pool import ChosenFiles
from ledger.hosting.sealing import seal_if_unsealed
from ledger.web import links
from ledger.web.home.own_campaigns import cannot_play
from ledger.web.home.remembered import RememberedFiles
from ledger.web.link_index import LinkIndex
from ledger.web.links import Seat
from ledger.web.open_tables import TableRouter


class InPlay:
    """It begins with the last night's campaigns, so that the players' saved links work at once."""

    # The app behind the campaigns' links. It is set once the server's event loop is running.
    tables: TableRouter

    def __init__(self, folder: Path, by: str) -> None:
        self._by = by
        self._chosen = RememberedFiles(folder, "in-play")
        self._pool = ChosenFiles(folder)
        # The one that was chosen last comes first.
        self._pool.paths = [path for path in self._chosen.read() if path.exists()]
        self.link_index = LinkIndex(self._pool, announce=lambda name, gm_token: None)
        self.link_index.survey()

    @property
    def paths(self) -> list[Path]:
        return self._pool.paths

    async def start(self, path: Path) -> str:
        """Serve a campaign, and return the token of its GM's link."""
        for other in self.paths:
            if not other.exists():
                self.stop(other)
        seats = await asyncio.to_thread(self._get_ready, path)
        self._choose([path, *(each for each in self.paths if each != path)])
        self.link_index.record(str(path), seats)
        return links.token_for(links.GM, seats)

    def stop(self, path: Path) -> None:
        self._choose([each for each in self.paths if each != path])
        self.tables.close_table(str(path))
        self.link_index.record(str(path), {})

    def seats_of(self, path: Path) -> dict[str, Seat]:
        return self.link_index.seats_of(str(path))

    def close(self) -> None:
        self._pool.close()

    def _choose(self, paths: list[Path]) -> None:
        self._pool.paths = paths
        self._chosen.write(paths)

    def _get_ready(self, path: Path) -> dict[str, Seat]:
        try:
            campaign = Campaign.open(path)
        except Refusal as refusal:
            raise cannot_play(path, refusal) from None
        with campaign:
            seats = links.seats(campaign)
            for other in self.paths:
                if other != path and not seats.keys().isdisjoint(self.seats_of(other)):
                    raise Refusal(
                        "another copy of that campaign is in play, and a link could not tell the "
                        "two apart.",
                        f"Choose Put away on the one in {other.name} first.",
                    )
            seal_if_unsealed(campaign, self._by)
        return seats
