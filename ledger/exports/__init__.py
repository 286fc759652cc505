"""Exports a campaign to a file: the verifiable log, the rolls, or a recap."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ledger.campaign import PAGE, Campaign, History, Progress, Session, is_database
from ledger.core.atomic_files import Drafts, writing
from ledger.core.file_names import require_usable_name
from ledger.core.refusals import Refusal
from ledger.exports import markdown_recap, rolls_csv
from ledger.exports.overwrite_check import Coverage, loss_from_log, loss_from_stamped, with_stamp
from ledger.exports.withdrawn_text_check import require_no_withdrawn_text

FORMATS = (".jsonl", ".csv", ".md", ".html")
OTHER_SUFFIXES = {".htm": ".html", ".markdown": ".md", ".ndjson": ".jsonl"}
# File permissions. Only the file's owner may read an export that has secrets.
PRIVATE_MODE = 0o600
DEFAULT_MODE = 0o666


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
    """Write a file in the format that the suffix of `path` names. It has secrets only if `gm`.

    A recap has every entry if `full`, and otherwise only scenes. By default a .html is full and
    a .md is not. An existing file is overwritten only if nothing would be lost, or with `force`.
    With `drafts`, the file does not appear until the caller publishes those drafts.

    A players' .jsonl keeps text that was public and was later taken back. If there is any, the
    export is refused unless `with_withdrawn`. Return the numbers of the entries with such text.
    """
    path = Path(path)
    require_usable_name(path)
    view = campaign if gm else campaign.for_players()
    history = view.history()
    chosen_session = None if session is None else history.session(session)
    last_entry = chosen_session.last if chosen_session else history.newest.n
    format = _format_of(path, full)
    is_log = format == ".jsonl"
    withdrawn_text = history.withdrawn.words(last_entry) if is_log and not gm else {}
    if not with_withdrawn:
        require_no_withdrawn_text(campaign.history(), withdrawn_text)

    # A campaign that was rebuilt from the players' export has no secrets, even with `gm`.
    has_secrets = gm and not any(entry.withheld for entry in history.entries_of(chosen_session))
    coverage = Coverage(view, has_secrets, session)
    if is_log:
        chunks = view.export(upto=last_entry, gm=gm)
    else:
        texts = _render(format, history, chosen_session, full)
        chunks = with_stamp((text.encode() for text in texts), coverage, format)

    def loss_from(old_file: Path) -> str:
        if is_log:
            return loss_from_log(old_file, view.export(upto=last_entry, gm=gm))
        return loss_from_stamped(old_file, coverage, format)

    with Drafts() as own_drafts, writing(path):
        drafts = drafts or own_drafts
        _require_replaceable(path, drafts.current(path), loss_from, force)
        draft = drafts.start(path, PRIVATE_MODE if gm else DEFAULT_MODE, replace=True)
        _write(draft, chunks, last_entry, progress)
        own_drafts.publish()
    return tuple(withdrawn_text)


def _format_of(path: Path, full: bool | None) -> str:
    """Return the member of `FORMATS` that matches the file's suffix."""
    suffix = path.suffix.lower()
    format = OTHER_SUFFIXES.get(suffix, suffix)
    if format not in FORMATS:
        raise Refusal(
            f"{path.name} does not end in .jsonl, .csv, .md or .html, so its format is unknown.",
            "For a whole copy of the campaign: ledger backup FILE",
        )
    if full is False and format in (".jsonl", ".csv"):
        raise Refusal(
            f"a {format} file is always whole, so it cannot be brief.",
            "For a recap by scenes, end the name in .md or .html.",
        )
    return format


def _render(
    format: str, history: History, session: Session | None, full: bool | None
) -> Iterable[str]:
    if format == ".csv":
        return rolls_csv.render(history, session)
    if format == ".md":
        return markdown_recap.render(history, session, full=bool(full))
    # This loads the page's templates, which the other formats do not need.
    from ledger.web.recap import render

    return render(history, session, full=full is not False)


def _require_replaceable(
    path: Path, old_file: Path, loss_from: Callable[[Path], str], force: bool
) -> None:
    """Refuse to overwrite a campaign, or a file with something that the new export lacks.

    `old_file` has the present contents of `path`. In a script, it may be an earlier line's draft.
    """
    if not old_file.exists():
        return
    if not old_file.is_file() or is_database(old_file):
        raise Refusal(
            f"{path} is a campaign or is not an ordinary file, so an export cannot overwrite it.",
            "Choose another name.",
        )
    if force or old_file.stat().st_size == 0:
        return
    if loss := loss_from(old_file):
        raise Refusal(f"{path} exists, and {loss}.", "Choose another name, or add --force.")


def _write(
    path: Path, chunks: Iterator[bytes], entry_count: int, progress: Progress | None
) -> None:
    with path.open("wb") as file:
        for index, chunk in enumerate(chunks):
            file.write(chunk)
            if progress and index % PAGE == 0:
                # There is roughly one chunk for each entry.
                progress(min(index, entry_count), entry_count)
