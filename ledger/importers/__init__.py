"""Brings in the rolls and characters that a table already has.

    report = import_file(campaign, Path("rolls.csv"), Options(die=20))

An import is all or nothing, and one undo takes it back.
"""

import re
from pathlib import Path

from ledger.campaign import Campaign, Progress
from ledger.core.files import decoded, read_bytes
from ledger.core.refusals import Refusal
from ledger.importers import intake
from ledger.importers.found import Haul, Missing, Options
from ledger.importers.intake import Report

__all__ = ["Missing", "Options", "Report", "import_file"]

DEFAULTS = Options()
ZIP, OLD_EXCEL, SQLITE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"SQLite format"
ROLL20 = re.compile(
    r"rolling .*d[\dF].*\n\s*[({]|^\d+\s*\n[A-Z][A-Z ]+ \([+-]?\d+\)\s*$", re.MULTILINE
)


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
    haul = read(campaign, Path(path), read_bytes(source or Path(path)), options)
    _require_used(name, haul.kind, options)
    return campaign.atomically(
        lambda: intake.take(campaign, name, haul, options, progress), dry_run=dry_run
    )


def _require_used(name: str, kind: str, options: Options) -> None:
    sheet, actor = kind == "spreadsheet", kind.endswith("actor")
    for option, given, used in (
        ("--die", options.die, sheet),
        ("--column", options.columns, sheet),
        ("--set", options.answers, actor),
    ):
        if given and not used:
            raise _unused(name, kind, option)


def _unused(name: str, kind: str, option: str) -> Refusal:
    return Refusal(f"{name} is a {kind}, so {option} would do nothing.", f"Leave out {option}.")


def read(campaign: Campaign, path: Path, data: bytes, options: Options) -> Haul:
    """Tell the kind of file by what is in it. Each reader's libraries load only when it is used."""
    suffix = path.suffix.lower()
    if data.startswith(ZIP):
        if options.encoding:
            raise _unused(path.name, "workbook", "--encoding")
        from ledger.importers import cells, sheet

        return sheet.read(path.name, cells.from_workbook(path.name, data), options)
    if data.startswith((OLD_EXCEL, SQLITE)):
        raise Refusal(
            f"{path.name} is an old Excel workbook or a database, which cannot be imported.",
            "Save it as .xlsx or .csv first.",
        )
    text = decoded(data, path.name, options.encoding)
    if "\0" in text:
        raise Refusal(
            f"{path.name} is not a text file.",
            "Import CSV, TSV, xlsx, Foundry JSON, Roll20 chat or TOML.",
        )
    if suffix == ".toml":
        from ledger.importers import party

        return party.read(path.name, text, campaign)
    if suffix in (".json", ".jsonl", ".db") or re.match(r"\s*(\{|\[\s*[{\]])", text[:4096]):
        from ledger.importers import foundry

        return foundry.read(path.name, text, campaign.game, options)
    if suffix not in (".csv", ".tsv") and any(
        ROLL20.search(text[at : at + 2048]) for at in range(0, len(text), 1024)
    ):
        from ledger.importers import roll20

        return roll20.read(text)
    from ledger.importers import cells, sheet

    return sheet.read(path.name, cells.from_text(path.name, text, options), options)
