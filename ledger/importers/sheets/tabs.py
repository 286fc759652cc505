"""A spreadsheet's tabs: which of them hold rolls, and what each one's name means."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted
from ledger.importers.model import Episode, FileContents, Options, Remark
from ledger.importers.sheets import dates, find_table
from ledger.importers.sheets.cells import Sheet
from ledger.importers.sheets.find_table import Table
from ledger.mechanics.names import match

SUMMARY = re.compile(r"\b(?:summary|totals?|stats|statistics|overview|averages?)\b", re.IGNORECASE)
SECRET = re.compile(r"\b(?:secrets?|hidden|private|whispers?|[gd]m only)\b", re.IGNORECASE)
# So many equal rolls in a row are a copy.
COPIED = 8


def read(file: str, sheets: Sequence[Sheet], options: Options) -> FileContents:
    sheets = [replace(each, hidden=True) if SECRET.search(each.name) else each for each in sheets]
    names = [each.name for each in sheets]
    chosen = {match(typed, names, "tab") for typed in options.tabs}
    if len(sheets) == 1:
        haul = find_table.read(file, sheets[0], Episode(), options).haul
    else:
        haul = _workbook(file, sheets, chosen, options)
    sizes = {face.sides for roll in haul.rolls for face in roll.faces}
    if options.die and options.die not in sizes and not (options.die == 100 and 10 in sizes):
        haul.notes.append(
            f"No face was read as a d{options.die}'s, in spite of --die. "
            "--column face=HEADER names a column of faces."
        )
    return haul


def _workbook(
    file: str, sheets: Sequence[Sheet], chosen: set[str], options: Options
) -> FileContents:
    tables, left, refusals = {}, {}, []
    for each in sheets:
        if chosen and each.name not in chosen:
            left[each.name] = "--tab does not name it"
        elif not chosen and SUMMARY.search(each.name):
            left[each.name] = "it is named as a summary of other tabs"
        else:
            try:
                tables[each.name] = find_table.read("it", each, dates.session(each.name), options)
            except Refusal as refusal:
                # A workbook often has other things beside its rolls.
                refusals.append(
                    Refusal(f"{file}, tab {each.name}: {refusal.cause}", *refusal.advice)
                )
                left[each.name] = refusal.cause[:-1]
    if refusals and (chosen or not any(table.haul.rolls for table in tables.values())):
        raise refusals[0]
    if not chosen:
        left |= dict(_side_tabs(tables))
        tables = {name: table for name, table in tables.items() if name not in left}
        _require_no_copy(file, tables)
    haul = _joined(tables)
    for each in sheets:
        if why := left.get(each.name):
            haul.skipped.append(Remark(each.rows[0][0], f"tab {each.name} was left out: {why}"))
    if left.keys() - chosen and not chosen:
        haul.notes.append("--tab NAME chooses the tabs to read.")
    return haul


def _side_tabs(tables: dict[str, Table]) -> Iterator[tuple[str, str]]:
    """Beside a tab that is plainly a log of rolls, mere numbers are something else."""
    logs = [table for table in tables.values() if table.haul.rolls and not table.columns.guessed]
    for name, (columns, haul) in tables.items():
        people = [roll.who for roll in haul.rolls]
        if logs and columns.guessed:
            yield name, "no header says that its numbers are rolls"
        elif (
            _fields(tables[name]) == {"who", "total"}
            and len(set(people)) == len(people)
            and any(_fields(log) - {"who", "total"} for log in logs)
        ):
            yield name, "it has one total for each name, as a summary does"


def _fields(table: Table) -> set[str]:
    return {*table.columns.at, *(each.field for each in table.columns.results)}


def _require_no_copy(file: str, tables: dict[str, Table]) -> None:
    """A tab of all nights together would count each roll twice."""
    prints = {
        name: "".join(f"<{hash((roll.who, roll.faces, roll.total))}>" for roll in table.haul.rolls)
        for name, table in tables.items()
        if len(table.haul.rolls) >= COPIED
    }
    for part, whole in permutations(prints, 2):
        if prints[part] in prints[whole]:
            first = "; ".join(roll.gist() for roll in tables[part].haul.rolls[: find_table.SHOWN])
            raise Refusal(
                f"{file}: every roll of the tab {part} is in the tab {whole} too, from {first}.",
                f"Name each tab to read, as in --tab {quoted(whole)}.",
            )


def _joined(tables: dict[str, Table]) -> FileContents:
    haul, notes = FileContents("spreadsheet"), defaultdict(list)
    for name, (columns, tab) in tables.items():
        # Tabs that have no names, but say when each roll was, are one for each roller.
        is_dated = not columns.at.keys().isdisjoint({"episode", "date"})
        if is_dated and dates.session(name).number is None and not any(r.who for r in tab.rolls):
            tab.notes.append("It has no column of names, so the tab's name is the roller's.")
            for roll in tab.rolls:
                roll.who = name
        haul.rolls += tab.rolls
        for note in tab.notes:
            notes[note].append(name)
        for remarks, own in ((haul.skipped, tab.skipped), (haul.faces_lost, tab.faces_lost)):
            remarks += (Remark(each.line, f"tab {name}: {each.reason}") for each in own)
    for note, names in notes.items():
        some = names if len(names) < 5 else [*names[:3], f"{len(names) - 3:,} more"]
        haul.notes.append(f"{'Tabs' if names[1:] else 'Tab'} {listed(some)}: {note}")
    return haul
