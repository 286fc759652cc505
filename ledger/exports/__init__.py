"""Writes a campaign out: the verifiable log, the rolls, or a recap."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ledger.campaign import PAGE, Campaign, Progress, is_database
from ledger.core.atomic_files import Drafts, writing
from ledger.core.refusals import Refusal
from ledger.exports import markdown_recap, rolls_csv, withdrawn_text_check
from ledger.exports.overwrite_check import Scope, log_loss, stamped, stamped_loss

# What stands around the stamp that ends a file: a comment, or the last cell of a table.
AROUND = {".csv": ("", "\r\n"), ".md": ("\n<!-- ", " -->\n"), ".html": ("\n<!-- ", " -->\n")}
ALIASES = {".htm": ".html", ".markdown": ".md", ".ndjson": ".jsonl"}


def export(
    campaign: Campaign,
    path: Path | str,
    *,
    session: int | None = None,
    gm: bool = False,
    full: bool | None = None,
    force: bool = False,
    with_withdrawn: bool = False,
    progress: Progress | None = None,
    drafts: Drafts | None = None,
) -> tuple[int, ...]:
    """Write the file that `path`'s ending asks for. Secrets are left out unless `gm`.

    A recap tells its scenes, and if `full`, every entry: by default in .html, but not in .md.
    With `drafts`, the file appears only when those are published. A players' .jsonl that would hold
    words which have left their screens is refused, unless `with_withdrawn`. Returns the entries
    that have such words in the file.
    """
    path, view = Path(path), campaign if gm else campaign.for_players()
    history, kind = view.history(), ALIASES.get(path.suffix.lower(), path.suffix.lower())
    chosen = None if session is None else history.session(session)
    last = chosen.last if chosen else history.newest.n
    if full is False and kind in (".jsonl", ".csv"):
        raise Refusal(
            f"a {kind} file is always whole, so it cannot be brief.",
            "For a recap by scenes, end the name in .md or .html.",
        )
    taken_back = history.withdrawn.words(last) if kind == ".jsonl" and not gm else {}
    if taken_back and not with_withdrawn:
        raise withdrawn_text_check.refusal(campaign.history(), taken_back)
    chunks: Iterable[bytes]
    if kind == ".jsonl":
        chunks = view.export(upto=last, gm=gm)
    elif kind == ".csv":
        chunks = _encoded(rolls_csv.render(history, chosen))
    elif kind == ".md":
        chunks = _encoded(markdown_recap.render(history, chosen, full=bool(full)))
    elif kind == ".html":
        from ledger.web.recap import render

        chunks = _encoded(render(history, chosen, full=full is not False))
    else:
        raise Refusal(
            f"{path.name} does not end in .jsonl, .csv, .md or .html, "
            "so its format cannot be told.",
            "For a whole copy of the campaign: ledger backup FILE",
        )
    # A copy that was rebuilt from the players' export has no secrets to give.
    whole = gm and not any(entry.withheld for entry in history.entries_of(chosen))
    scope = Scope(view, whole, session)

    def loss(old: Path) -> str:
        if kind == ".jsonl":
            return log_loss(old, view.export(upto=last, gm=gm))
        return stamped_loss(old, scope, AROUND[kind][1])

    if kind in AROUND:
        chunks = stamped(chunks, scope, AROUND[kind])
    with Drafts() as own, writing(path):
        _require_replaceable(path, (drafts or own).current(path), loss, force)
        draft = (drafts or own).start(path, 0o600 if gm else 0o666, replace=True)
        with draft.open("wb") as file:
            for count, chunk in enumerate(chunks):
                file.write(chunk)
                if progress and not count % PAGE:
                    progress(min(count, last), last)
        own.publish()
    return tuple(taken_back)


def _encoded(chunks: Iterable[str]) -> Iterator[bytes]:
    return (chunk.encode() for chunk in chunks)


def _require_replaceable(path: Path, old: Path, loss: Callable[[Path], str], force: bool) -> None:
    if not old.exists():
        return
    if not old.is_file() or is_database(old):
        raise Refusal(
            f"{path} is a campaign, or no plain file, and an export never replaces one.",
            "Choose another name.",
        )
    if not force and old.stat().st_size and (lost := loss(old)):
        raise Refusal(f"{path} exists, and {lost}.", "Choose another name, or add --force.")
