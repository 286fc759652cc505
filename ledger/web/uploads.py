"""Receives a file that a page sends as the body of a request."""

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.requests import Request

from ledger.core.file_names import portable

MAX_FILE_NAME_LENGTH = 60


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[Path]:
    """Yield a temporary copy of the file. It keeps the sender's name, which answers repeat."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, _safe_file_name(request.query_params.get("name", "")))
        with path.open("wb") as file:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)
        yield path


def _safe_file_name(name: str) -> str:
    """Return the sender's file name, changed so that it names a plain file inside a folder."""
    name = re.sub(r"[^\w .-]", "_", name)
    return portable(name[-MAX_FILE_NAME_LENGTH:].lstrip(". ")) or "upload"
