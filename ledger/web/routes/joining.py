"""The URLs that let people in: the Links page, invitations, and the steps of a walkthrough."""

import time
from collections.abc import Callable
from functools import partial

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.web import links, links_page, walkthrough_page, walkthroughs
from ledger.web.links import Seat
from ledger.web.routes.area import Area, Handlers, require, text_of, token_of
from ledger.web.walkthrough_address import Address
from ledger.web.walkthrough_page import Go

SEE_OTHER = 303


class _RenewRequest(msgspec.Struct, forbid_unknown_fields=True):
    seat: str  # the key of the seat whose link is to be replaced


class Joining(Area):
    open_to_invitations = (walkthroughs.PATH,)

    def gets(self) -> Handlers:
        return {"links": self._links_page, walkthroughs.PATH: self._show_step}

    def posts(self) -> Handlers:
        return {
            "renew": self._renew_link,
            "invite": self._invite,
            "withdraw": self._withdraw,
            walkthroughs.PATH: self._finish_walkthrough,
        }

    async def _links_page(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        return await self.page(seat, partial(links_page.render, address=self.server_address))

    async def _renew_link(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        seat_key = msgspec.json.decode(await request.body(), type=_RenewRequest).seat
        require(any(each.key == seat_key for each in self.room.now.seats.values()))

        def renew_and_get_gm_token(campaign: Campaign, _: Seat) -> str:
            campaign.renew_link(seat_key)
            return links.token_for(links.GM, links.seats(campaign))

        gm_token = await self.tasks.write(seat, renew_and_get_gm_token)
        # A new query string makes the browser reload the page. The fragment shows the notice.
        return JSONResponse({"go": f"../{gm_token}/links?{time.time_ns()}#renewed-{seat_key}"})

    async def _invite(self, request: Request, seat: Seat) -> Response:
        return await self._change_invitations(seat, lambda campaign: f"#link-{campaign.invite()}")

    async def _withdraw(self, request: Request, seat: Seat) -> Response:
        def withdraw(campaign: Campaign) -> str:
            campaign.close_invitation(text_of(request, "seat"))
            return "#withdrawn"

        return await self._change_invitations(seat, withdraw)

    async def _change_invitations(self, seat: Seat, change: Callable[[Campaign], str]) -> Response:
        """Make a change, and go to the part of the Links page that it returns."""
        require(seat.is_gm)
        fragment = await self.tasks.write(seat, lambda campaign, _: change(campaign))
        return RedirectResponse(f"links?{time.time_ns()}{fragment}", SEE_OTHER)

    async def _show_step(self, request: Request, seat: Seat) -> Response:
        address = _address(request, seat)
        self.count_a_read(seat)
        show = partial(walkthrough_page.show, seat=seat, address=address)
        return HTMLResponse(await self.room.reader.run(show))

    async def _finish_walkthrough(self, request: Request, seat: Seat) -> Response:
        address = _address(request, seat)
        finish = partial(walkthrough_page.finish, seat=seat, address=address)
        try:
            try:
                return _response(await self.room.writer.run(finish))
            finally:
                await self.room.refresh()
        except Refusal:
            if self.room.seat(token_of(request)) == seat:
                raise
            # Another request has just used this invitation. The next page says what came of it.
            return _response(Go(address.href))


def _address(request: Request, seat: Seat) -> Address:
    require(seat.can_act or seat.is_invitation)
    return Address.read(request.query_params.multi_items())


def _response(page: str | Go) -> Response:
    return RedirectResponse(page.href, SEE_OTHER) if isinstance(page, Go) else HTMLResponse(page)
