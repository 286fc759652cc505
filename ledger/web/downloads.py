"""Sends files for the browser to save: a recap, or a backup of the whole campaign."""

import asyncio
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from ledger.campaign import Campaign
from ledger.core.atomic_files import writing
from ledger.web.links import Seat
from ledger.web.request_runner import TaskRunner

LONGEST_STEM = 40
CHUNK_BYTES = 2**18


def file_name(campaign: str, ending: str) -> str:
    stem = re.sub(r"\W+", "-", campaign.lower())[:LONGEST_STEM].strip("-")
    return f"{stem or 'campaign'}-{ending}"


def saved_as(name: str) -> dict[str, str]:
    """Return the header that makes a browser save a response under this name."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


async def backup(tasks: TaskRunner, token: str) -> Response:
    """Make a backup in a process of its own, so that play goes on meanwhile, and send it.

    A backup holds the secrets. So before any of it is sent, it is moved into a file without a
    name, which the system removes however the download ends.
    """
    with writing(Path("the backup's temporary file")), ExitStack() as unless_sent:
        nameless = unless_sent.enter_context(TemporaryFile())
        with TemporaryDirectory(prefix="ledger-") as folder:
            path = Path(folder, "backup")
            name = await tasks.run_in_process(token, partial(_back_up, path=path))
            with path.open("rb") as made:
                await asyncio.to_thread(shutil.copyfileobj, made, nameless)
        headers = saved_as(name) | {"Content-Length": str(nameless.tell())}
        nameless.seek(0)
        unless_sent.pop_all()
    return StreamingResponse(
        _chunks(nameless), headers=headers, media_type="application/vnd.sqlite3"
    )


def _back_up(view: Campaign, seat: Seat, path: Path) -> str:
    """Write the backup, and return the name to save it under."""
    entry_count = view.backup(path)
    return file_name(view.history().table().campaign, f"entry-{entry_count}.bak")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")
