"""Decides which tabs of a spreadsheet hold rolls, and combines their rolls.

A tab's name can give its session or its roller, or mark it as a summary or as secret.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted
from ledger.importers.model import Episode, FileContents, Options, Remark
from ledger.importers.sheets import dates, find_table
from ledger.importers.sheets.find_table import Table
from ledger.importers.sheets.sheet import Sheet
from ledger.mechanics.names import match

SUMMARY_NAME = re.compile(
    r"\b(?:summary|totals?|stats|statistics|overview|averages?)\b", re.IGNORECASE
)
SECRET_NAME = re.compile(r"\b(?:secrets?|hidden|private|whispers?|[gd]m only)\b", re.IGNORECASE)
# A run of this many equal rolls in two tabs is a copy, rather than chance.
MIN_ROLLS_IN_A_COPY = 8
# A note lists at most this many tabs. If there are more, the last item is "N more".
MAX_TABS_NAMED = 4


def read(file: str, sheets: Sequence[Sheet], options: Options) -> FileContents:
    """Read the rolls of a whole spreadsheet. A CSV file is a spreadsheet with one tab."""
    sheets = [
        replace(sheet, hidden=True) if SECRET_NAME.search(sheet.name) else sheet for sheet in sheets
    ]
    names = [sheet.name for sheet in sheets]
    chosen_tabs = {match(typed, names, "tab") for typed in options.tabs}
    if len(sheets) == 1:
        contents = find_table.read(file, sheets[0], Episode(), options).contents
    else:
        contents = _read_workbook(file, sheets, chosen_tabs, options)
    if options.die and not _has_faces_of(options.die, contents):
        contents.notes.append(
            f"--die was given, but no face of a d{options.die} was found. "
            "Use --column face=HEADER to name a column of faces."
        )
    return contents


def _has_faces_of(sides: int, contents: FileContents) -> bool:
    sizes = {face.sides for roll in contents.rolls for face in roll.faces}
    # A d100 that shows only multiples of ten is read as a d10.
    return sides in sizes or (sides == 100 and 10 in sizes)


def _read_workbook(
    file: str, sheets: Sequence[Sheet], chosen_tabs: set[str], options: Options
) -> FileContents:
    tables: dict[str, Table] = {}
    left_out: dict[str, str] = {}  # tab name -> why it was left out
    refusals = []
    for sheet in sheets:
        name = sheet.name
        if chosen_tabs and name not in chosen_tabs:
            left_out[name] = "--tab does not name it"
        elif not chosen_tabs and SUMMARY_NAME.search(name):
            left_out[name] = "its name suggests a summary of other tabs"
        else:
            try:
                # Pass "it" as the file's name, so that a refusal reads "FILE, tab NAME: it ...".
                tables[name] = find_table.read("it", sheet, dates.session(name), options)
            except Refusal as refusal:
                refusals.append(Refusal(f"{file}, tab {name}: {refusal.cause}", *refusal.advice))
                left_out[name] = refusal.cause.removesuffix(".")
    # A workbook often has other things beside its rolls. So an unreadable tab is an error only if
    # the user asked for it, or if no other tab has rolls.
    if refusals and (chosen_tabs or not any(table.contents.rolls for table in tables.values())):
        raise refusals[0]
    if not chosen_tabs:
        left_out |= _tabs_of_other_numbers(tables)
        tables = {name: table for name, table in tables.items() if name not in left_out}
        _require_no_copied_tab(file, tables)

    contents = _combine(tables)
    for sheet in sheets:
        if sheet.name in left_out:
            reason = f"tab {sheet.name} was left out: {left_out[sheet.name]}"
            contents.skipped.append(Remark(sheet.rows[0].line, reason))
    if left_out and not chosen_tabs:
        contents.notes.append("Use --tab NAME to choose the tabs to read.")
    return contents


def _tabs_of_other_numbers(tables: dict[str, Table]) -> dict[str, str]:
    """Return the tabs whose numbers are probably not rolls, with the reason for each.

    A tab is doubted only if another tab is more clearly a log of rolls.
    """
    logs = [
        table for table in tables.values() if table.contents.rolls and not table.layout.is_guessed
    ]
    has_detailed_log = any(_fields(log) - {"who", "total"} for log in logs)
    reasons = {}
    for name, table in tables.items():
        if logs and table.layout.is_guessed:
            reasons[name] = "no header says that its numbers are rolls"
        elif has_detailed_log and _has_one_total_per_name(table):
            reasons[name] = "it has one total for each name, as a summary does"
    return reasons


def _has_one_total_per_name(table: Table) -> bool:
    names = [roll.who for roll in table.contents.rolls]
    return _fields(table) == {"who", "total"} and len(set(names)) == len(names)


def _fields(table: Table) -> set[str]:
    return {*table.layout.details, *(result.field for result in table.layout.results)}


def _require_no_copied_tab(file: str, tables: dict[str, Table]) -> None:
    """Refuse if one tab contains all the rolls of another, which would then be counted twice."""
    # Write each roll as a short token, so that finding a run of rolls is a substring search.
    fingerprints = {}
    for name, table in tables.items():
        rolls = table.contents.rolls
        if len(rolls) >= MIN_ROLLS_IN_A_COPY:
            tokens = (f"<{hash((roll.who, roll.faces, roll.total))}>" for roll in rolls)
            fingerprints[name] = "".join(tokens)
    for part, whole in permutations(fingerprints, 2):
        if fingerprints[part] in fingerprints[whole]:
            preview = find_table.preview(tables[part].contents.rolls)
            raise Refusal(
                f"{file}: every roll in the tab {part} is also in the tab {whole}, and would "
                f"count twice. They start with {preview}.",
                f"Name each tab to read, as in --tab {quoted(whole)}.",
            )


def _combine(tables: dict[str, Table]) -> FileContents:
    """Put the contents of the tabs together, marking each remark and note with its tab's name."""
    combined = FileContents("spreadsheet")
    tabs_by_note = defaultdict(list)
    for name, table in tables.items():
        tab = table.contents
        if _is_named_after_roller(name, table):
            tab.notes.append("No column names the roller, so the tab's name was used.")
            for roll in tab.rolls:
                roll.who = name
        combined.rolls += tab.rolls
        combined.skipped += _with_tab_name(name, tab.skipped)
        combined.faces_lost += _with_tab_name(name, tab.faces_lost)
        for note in tab.notes:
            tabs_by_note[note].append(name)
    for note, names in tabs_by_note.items():
        combined.notes.append(f"{_list_tabs(names)}: {note}")
    return combined


def _is_named_after_roller(name: str, table: Table) -> bool:
    """Return whether a tab's rows say when each roll was made but not by whom.

    The tab's name is then the roller's, unless it is the name of an episode.
    """
    has_sessions = "episode" in table.layout.details or "date" in table.layout.details
    has_rollers = any(roll.who for roll in table.contents.rolls)
    return has_sessions and not has_rollers and dates.session(name).number is None


def _with_tab_name(name: str, remarks: list[Remark]) -> list[Remark]:
    return [Remark(remark.line, f"tab {name}: {remark.reason}") for remark in remarks]


def _list_tabs(names: list[str]) -> str:
    if len(names) == 1:
        return f"Tab {names[0]}"
    if len(names) > MAX_TABS_NAMED:
        shown = MAX_TABS_NAMED - 1
        names = [*names[:shown], f"{len(names) - shown:,} more"]
    return f"Tabs {listed(names)}"
