"""Brings in the rolls and characters that a table already has.

    report = import_file(campaign, Path("rolls.csv"), Options(die=20))

An import is all or nothing, and one undo takes it back.
"""

from pathlib import Path

from ledger.campaign import Campaign, Progress
from ledger.core.files import decoded, read_bytes
from ledger.core.refusals import Fault, Refusal
from ledger.importers import file_kinds, recording
from ledger.importers.model import FileContents, Missing, Options
from ledger.importers.recording import Report

__all__ = ["Missing", "Options", "Report", "import_file"]

DEFAULTS = Options()
# A larger file is not read a second time just to give a better hint.
MOST_TO_EXPLAIN = 256 * 2**10


def import_file(
    campaign: Campaign,
    path: Path | str,
    options: Options = DEFAULTS,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
    source: Path | None = None,
) -> Report:
    """`source` is where the bytes are, if they are not yet at `path`."""
    name = Path(path).name
    data = read_bytes(source or Path(path))
    try:
        haul = read(campaign, Path(path), data, options)
    except (Fault, Missing):
        raise
    except Refusal as refusal:
        raise _for_the_library(campaign, name, data, options) or refusal from None
    _require_used(name, haul, options)
    for roll in haul.rolls if options.secret else ():
        roll.secret = True
    return campaign.atomically(
        lambda: recording.take(campaign, name, haul, options, progress), dry_run=dry_run
    )


def _for_the_library(
    campaign: Campaign, name: str, data: bytes, options: Options
) -> Refusal | None:
    """A list of stat blocks looks like a table of rolls or a party that has something wrong."""
    if (
        not campaign.game.shelves
        or options.columns
        or options.answers
        or len(data) > MOST_TO_EXPLAIN
    ):
        return None
    from ledger.importers import library

    return library.misplaced(name, data, options.encoding)


def _require_used(name: str, haul: FileContents, options: Options) -> None:
    kind = haul.kind
    for option, given, used in (
        ("--die", options.die, kind == "spreadsheet"),
        ("--column", options.columns, kind == "spreadsheet"),
        ("--tab", options.tabs, kind == "spreadsheet"),
        ("--set", options.answers, kind.endswith("actor")),
        (
            "--update" if options.update else "--new",
            options.update is not None,
            not haul.characters,
        ),
        ("--secret", options.secret, not haul.characters),
        ("--public", options.secret is False, kind == "Foundry text export"),
    ):
        if given and not used:
            raise _unused(name, kind, option)


def _unused(name: str, kind: str, option: str) -> Refusal:
    return Refusal(f"{name} is a {kind}, so {option} would do nothing.", f"Leave out {option}.")


def read(campaign: Campaign, path: Path, data: bytes, options: Options) -> FileContents:
    """Tell the kind of file by what is in it. Each reader's libraries load only when it is used."""
    name = path.name
    if file_kinds.is_workbook(name, data):
        if options.encoding:
            raise _unused(name, "workbook", "--encoding")
        from ledger.importers.sheets import tabs, xlsx

        return tabs.read(name, xlsx.read(name, data), options)
    file_kinds.require_parsable(name, data)
    text = decoded(data, name, options.encoding)
    match file_kinds.of_text(name, text):
        case "party":
            from ledger.importers import party_toml

            return party_toml.read(name, text, campaign)
        case "foundry":
            from ledger.importers.foundry_chat import json_log

            return json_log.read(name, text, campaign.game, options)
        case "foundry text":
            from ledger.importers.foundry_chat import text_log

            duality = campaign.game.name == "daggerheart"
            return text_log.read(text, campaign.state().characters, duality, options)
        case "roll20":
            from ledger.importers.roll20_chat import pasted_text

            return pasted_text.read(text)
        case "roll20 archive":
            from ledger.importers.roll20_chat import html_archive

            return html_archive.read(text)
        case "table":
            if options.tabs:
                raise _unused(name, "file with no tabs", "--tab")
            from ledger.importers.sheets import cells, tabs

            return tabs.read(name, cells.from_text(name, text, options), options)
