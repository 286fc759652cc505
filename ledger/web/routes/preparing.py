"""The URLs of the GM's pages for preparing: the library, and its uploads."""

from functools import partial

from starlette.requests import Request
from starlette.responses import (
    JSONResponse,
    Response,
)

from ledger.web import (
    library_page,
    library_upload,
    uploads,
)
from ledger.web.links import Seat
from ledger.web.routes.area import Area, Handlers, number_of, require, text_of, token_of
from projections.preparing import Filters


class Preparing(Area):
    def gets(self) -> Handlers:
        return {"library": self._library_page}

    def posts(self) -> Handlers:
        return {
            "library": partial(self._upload, skip_bad=False),
            "library-skipping-bad": partial(self._upload, skip_bad=True),
        }

    async def _library_page(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        address = library_page.Address(
            Filters(*(text_of(request, name).strip() for name in Filters._fields)),
            show=text_of(request, "show"),
            plan=number_of(request, "plan"),
            name=text_of(request, "name"),
        )
        return await self.page(seat, partial(library_page.render, address=address))

    async def _upload(self, request: Request, seat: Seat, skip_bad: bool) -> Response:
        require(seat.is_gm)
        async with uploads.received(request) as path:
            task = partial(library_upload.add, upload=path, skip_bad=skip_bad)
            report = await self.tasks.run_in_process(token_of(request), task)
        return JSONResponse({"report": report})
