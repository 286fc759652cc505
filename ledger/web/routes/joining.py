"""The URLs that let people in: the Links page, and renewing a link."""

import time
from functools import partial

import msgspec
from starlette.requests import Request
from starlette.responses import (
    JSONResponse,
    Response,
)

from ledger.campaign import Campaign
from ledger.web import (
    links,
    links_page,
)
from ledger.web.links import Seat
from ledger.web.routes.area import Area, Handlers, require


class _RenewRequest(msgspec.Struct, forbid_unknown_fields=True):
    seat: str  # the key of the seat whose link is to be replaced


class Joining(Area):
    def gets(self) -> Handlers:
        return {"links": self._links_page}

    def posts(self) -> Handlers:
        return {"renew": self._renew_link}

    async def _links_page(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        return await self.page(seat, partial(links_page.render, base_url=self.base_url))

    async def _renew_link(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        seat_key = msgspec.json.decode(await request.body(), type=_RenewRequest).seat
        require(seat_key in self.room.now.updates)

        def renew_and_get_gm_token(campaign: Campaign, _: Seat) -> str:
            campaign.renew_link(seat_key)
            return links.token_for(links.GM, links.seats(campaign))

        gm_token = await self.tasks.write(seat, renew_and_get_gm_token)
        # A new query string makes the browser reload the page. The fragment shows the notice.
        return JSONResponse({"go": f"../{gm_token}/links?{time.time_ns()}#renewed-{seat_key}"})
