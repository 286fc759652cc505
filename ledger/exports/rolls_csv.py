"""Writes the rolls that are in force as CSV, which is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from ledger.campaign import GM, History, Session
from ledger.core.commands import Bookkeeping, Secret
from ledger.core.entry import Entry, Step
from ledger.core.text import visible
from ledger.dice.sources import CARD
from ledger.mechanics.imported import ImportRoll
from projections.entry_status import tell_with_status

COLUMNS = (
    "entry",
    "session",
    "date",
    "who",
    "type",
    "die",
    "face",
    "hope",
    "fear",
    "total",
    "outcome",
    "origin",
    "all dice",
    "told",
    "note",
    "flags",
    "secret",
    "receipt",
    "export",  # This is empty, except that the last row has the file's stamp here.
)
# This tells Excel that the file is UTF-8.
BYTE_ORDER_MARK = "\ufeff"
# This matches where a spreadsheet could take text for a formula: at the start of a cell, and also
# after a semicolon or a comma, since some spreadsheets start a new cell there.
FORMULA_START = re.compile(r"(?:^|(?<=[;,]))(?=[\s\"]*[=+\-@＝＋－＠])")


def render(history: History, session: Session | None) -> Iterator[str]:
    """Yield the file's text. The last row has no line ending, so that the stamp can follow it."""
    yield BYTE_ORDER_MARK + ",".join(COLUMNS)
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, COLUMNS, lineterminator="")
    has_rows = False
    for replayed in history.replayed_steps_of(session):
        step = history.disclosed(replayed.step)
        if isinstance(step.full_command, Bookkeeping | Secret) or not step.is_roll:
            continue
        row = _row(history, replayed.entry, step, replayed.after.session)
        writer.writerow({column: _safe_cell(value) for column, value in row.items()})
        yield "\r\n" + buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
        has_rows = True
    if not has_rows:
        # The stamp goes in the last header instead, which becomes "export: STAMP".
        yield ": "


def _row(history: History, entry: Entry, step: Step, session: int | None) -> dict[str, Any]:
    """Return the cells for one roll, by their columns."""
    command = step.full_command
    narration = tell_with_status(history, entry, step)
    facts = {key: value for event in step.full_events for key, value in event.facts().items()}
    public_step = history.as_public(step)
    is_secret = (
        isinstance(public_step.full_command, Secret) or public_step.full_note != step.full_note
    )
    origins = " ".join(dict.fromkeys(die.origin for die in step.full_dice))
    row = {
        "entry": step.n,
        "total": facts.get("total"),
        "outcome": facts.get("outcome"),
        "told": narration.text,
        "note": narration.note,
        "flags": " / ".join(narration.flags),
        "secret": "yes" if is_secret else "",
        "receipt": entry.receipt,
        **_dice_cells(step),
    }
    if isinstance(command, ImportRoll):
        return row | {
            "session": command.session,
            "date": command.when,
            "who": command.who,
            "type": command.label,
            "origin": origins or "imported",
        }
    trait = getattr(command, "trait", None) or getattr(command, "ability", None)
    return row | {
        "session": session,
        "date": entry.time,
        "who": command.roller("") or GM,
        "type": trait or narration.kind,
        "origin": origins or "typed",
    }


def _dice_cells(step: Step) -> dict[str, Any]:
    """Return the cells that show a roll's dice.

    The Hope and Fear dice have their own columns. The others go under "die" and "face" if they are
    all one size, and "all dice" always lists every die.
    """
    dice = [die for die in step.full_dice if die.role != CARD]
    duality_faces = {die.role: die.face for die in dice if die.role in ("Hope", "Fear")}
    other_dice = [die for die in dice if die.role not in duality_faces]
    cells = {
        "hope": duality_faces.get("Hope"),
        "fear": duality_faces.get("Fear"),
        "all dice": " / ".join(f"{die.role} d{die.sides}: {die.face}".lstrip() for die in dice),
    }
    if len({die.sides for die in other_dice}) == 1:
        count = len(other_dice) if len(other_dice) > 1 else ""
        cells["die"] = f"{count}d{other_dice[0].sides}"
        cells["face"] = " ".join(str(die.face) for die in other_dice)
    return cells


def _safe_cell(value: Any) -> Any:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return FORMULA_START.sub("'", visible(value)) if isinstance(value, str) else value
