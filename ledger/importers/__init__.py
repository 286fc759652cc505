"""Imports the rolls and characters that a table already has.

    report = import_file(campaign, Path("rolls.csv"), Options(die=20))

An import is all or nothing, and one undo takes it back.
"""

from pathlib import Path

from ledger.campaign import Campaign, Progress
from ledger.core.files import decoded, read_bytes
from ledger.core.refusals import Fault, Refusal
from ledger.importers import file_kinds
from ledger.importers.model import FileContents, Options
from ledger.importers.recording import Report, record_contents
from ledger.kit.importing import Missing

__all__ = ["Missing", "Options", "Report", "import_file"]

DEFAULTS = Options()
# A larger file is not read a second time just to give a better hint.
MOST_BYTES_TO_EXPLAIN = 256 * 2**10


def import_file(
    campaign: Campaign,
    path: Path | str,
    options: Options = DEFAULTS,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
    source: Path | None = None,
) -> Report:
    """Import a file. If `source` is given, the bytes come from there and `path` gives the name."""
    name = Path(path).name
    data = read_bytes(source or Path(path))
    try:
        contents = _read(campaign, name, data, options)
    except (Fault, Missing):
        raise
    except Refusal as refusal:
        raise _library_refusal(campaign, name, data, options) or refusal from None
    _require_options_apply(name, contents, options)
    if options.secret:
        for roll in contents.rolls:
            roll.secret = True
    return campaign.atomically(
        lambda: record_contents(campaign, name, contents, options, progress), dry_run=dry_run
    )


def _library_refusal(
    campaign: Campaign, name: str, data: bytes, options: Options
) -> Refusal | None:
    """Return a better refusal if the file is meant for the library.

    To the other readers, such a file looks like a table of rolls or a party with an error in it.
    """
    if options.columns or options.answers or len(data) > MOST_BYTES_TO_EXPLAIN:
        return None
    from ledger.importers import library

    return library.explain_misplaced(campaign.game, name, data, options.encoding)


def _require_options_apply(name: str, contents: FileContents, options: Options) -> None:
    """Refuse an option that does nothing for this kind of file."""
    is_spreadsheet = contents.kind == "spreadsheet"
    has_rolls = not contents.characters
    for option, is_given, applies in (
        ("--die", options.die, is_spreadsheet),
        ("--column", options.columns, is_spreadsheet),
        ("--tab", options.tabs, is_spreadsheet),
        ("--set", options.answers, contents.takes_answers),
        ("--update", options.update is True, has_rolls),
        ("--new", options.update is False, has_rolls),
        ("--secret", options.secret is True, has_rolls),
        ("--public", options.secret is False, contents.guesses_secrets),
    ):
        if is_given and not applies:
            raise _useless_option(name, contents.kind, option)


def _useless_option(name: str, kind: str, option: str) -> Refusal:
    return Refusal(f"{name} is a {kind}, so {option} would do nothing.", f"Leave out {option}.")


def _read(campaign: Campaign, name: str, data: bytes, options: Options) -> FileContents:
    """Hand a file to the reader for its kind. Each reader is imported only when it is needed."""
    if file_kinds.is_workbook(name, data):
        if options.encoding:
            raise _useless_option(name, "workbook", "--encoding")
        from ledger.importers.sheets import tabs, xlsx

        return tabs.read(name, xlsx.read(name, data), options)
    file_kinds.require_parsable(name, data)
    text = decoded(data, name, options.encoding)
    match file_kinds.of_text(name, text, campaign.game):
        case "party":
            from ledger.importers import party_toml

            return party_toml.read(name, text, campaign)
        case "json":
            from ledger.importers import json_file

            return json_file.read(name, text, campaign.game, options)
        case "foundry text":
            from ledger.importers.foundry_chat import text_log

            return text_log.read(text, campaign.game, campaign.state().characters, options)
        case "roll20":
            from ledger.importers.roll20_chat import pasted_text

            return pasted_text.read(text)
        case "roll20 archive":
            from ledger.importers.roll20_chat import html_archive

            return html_archive.read(text)
        case "table":
            if options.tabs:
                raise _useless_option(name, "file with no tabs", "--tab")
            from ledger.importers.sheets import csv_text, tabs

            return tabs.read(name, csv_text.from_text(name, text, options), options)
