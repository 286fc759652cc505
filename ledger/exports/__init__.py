"""Writes a campaign out: the verifiable log, the rolls, or a recap."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ledger.campaign import Campaign
from ledger.core.journal import PAGE
from ledger.core.refusals import Refusal
from ledger.engine.reports import Progress
from ledger.exports import markdown, rolls
from ledger.store import is_database
from projections.history import History

# How an earlier export of each kind starts. The log's start is the campaign's own first entry.
SIGNS = {
    ".csv": rolls.START.encode(),
    ".md": markdown.START.encode(),
    ".html": b"<!doctype html>\n<!-- A recap by Campaign Ledger -->",
}
ALIASES = {".htm": ".html", ".markdown": ".md", ".ndjson": ".jsonl"}


def export(
    campaign: Campaign,
    path: Path | str,
    *,
    session: int | None = None,
    gm: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write the file that `path`'s ending asks for. Secrets are left out unless `gm`."""
    path, view = Path(path), campaign if gm else campaign.for_players()
    history, kind = History(view), ALIASES.get(path.suffix.lower(), path.suffix.lower())
    chosen = None if session is None else history.session(session)
    last = chosen.last if chosen else history.newest.n
    chunks: Iterable[bytes]
    if kind == ".jsonl":
        chunks = view.export(upto=last, gm=gm)
    elif kind == ".csv":
        chunks = _encoded(rolls.render(history, chosen))
    elif kind == ".md":
        chunks = _encoded(markdown.render(history, chosen))
    elif kind == ".html":
        from ledger.web.recap import render

        chunks = _encoded(render(history, chosen))
    else:
        raise Refusal(
            f"{path.name} does not end in .jsonl, .csv, .md or .html, "
            "so its format cannot be told.",
            "For a whole copy of the campaign: ledger backup FILE",
        )
    _require_replaceable(path, SIGNS.get(kind) or next(view.export(upto=1))[:80], force)
    _write(
        path,
        chunks,
        0o600 if gm else 0o666,
        (lambda done: progress(min(done, last), last)) if progress else None,
    )


def _encoded(chunks: Iterable[str]) -> Iterator[bytes]:
    return (chunk.encode() for chunk in chunks)


def _require_replaceable(path: Path, sign: bytes, force: bool) -> None:
    if not path.exists():
        return
    if not path.is_file() or is_database(path):
        raise Refusal(
            f"{path} is a campaign, or no plain file, and an export never replaces one.",
            "Choose another name.",
        )
    with path.open("rb") as file:
        if file.read(len(sign)) not in (sign, b"") and not force:
            raise Refusal(
                f"{path} exists, and is not an earlier export.",
                "Choose another name, or add --force.",
            )


def _write(
    path: Path, chunks: Iterable[bytes], mode: int, tick: Callable[[int], None] | None
) -> None:
    """The file appears whole, or not at all."""
    draft = path.parent / f".{os.urandom(8).hex()}.draft"
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            for count, chunk in enumerate(chunks):
                file.write(chunk)
                if tick and not count % PAGE:
                    tick(count)
        draft.replace(path)
    except OSError as error:
        raise Refusal(
            f"{path} cannot be written: {error.strerror}.",
            "Check the folder, and the space on the disk.",
        ) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
