"""The URLs of the GM's pages for preparing: the library, and its uploads."""

import asyncio
import re
import tempfile
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import (
    JSONResponse,
    Response,
)

from ledger.core.refusals import Refusal
from ledger.web import (
    library_page,
    questions,
)
from ledger.web.links import Seat
from ledger.web.routes.area import Area, Handlers, require, text_of, token_of

MAX_FILE_NAME_LENGTH = 60


class Preparing(Area):
    def gets(self) -> Handlers:
        return {"library": self._library_page}

    def posts(self) -> Handlers:
        return {"library": self._upload}

    async def _library_page(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        find = text_of(request, "find").strip()
        return await self.page(seat, partial(library_page.render, find=find))

    async def _upload(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        with tempfile.TemporaryDirectory() as folder:
            # The file keeps its name, since the library records where each listing came from.
            path = Path(folder, _safe_file_name(text_of(request, "name")))
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await asyncio.to_thread(file.write, chunk)
            task = partial(questions.add_upload, upload=path)
            try:
                report = await self.tasks.run_in_process(token_of(request), task)
            except Refusal as refusal:
                # The temporary folder would mean nothing to the GM.
                refusal.cause = refusal.cause.replace(str(path), path.name)
                raise
        return JSONResponse({"report": report})


def _safe_file_name(name: str) -> str:
    """Return the sender's file name, changed so that it cannot point outside a folder."""
    name = re.sub(r"[^\w .-]", "_", name)
    return name[-MAX_FILE_NAME_LENGTH:].strip(". ") or "upload"
