"""The rolls in force, as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterator

from ledger.campaign import GM, History, Session
from ledger.core.commands import Bookkeeping, Secret
from ledger.core.text import visible
from ledger.dice.sources import CARD
from ledger.mechanics.imported import ImportRoll
from projections.entry_status import standing_told

HEADERS = (
    "entry,session,date,who,type,die,face,hope,fear,total,outcome,origin,all dice,told,note,flags,"
    "secret,receipt,export"
)
# A spreadsheet that splits at semicolons would start a cell after one, too.
FORMULA = re.compile(r"(?:^|(?<=[;,]))(?=[\s\"]*[=+\-@＝＋－＠])")


def render(history: History, session: Session | None) -> Iterator[str]:
    """The last row is left open at its last cell, which takes the file's stamp."""
    # The mark at the start tells Excel that the file is UTF-8.
    yield f"\ufeff{HEADERS}"
    line, empty = io.StringIO(), True
    writer = csv.writer(line, lineterminator="")
    for entry, stored, _, table in history.scenes_of(session):
        step = history.disclosed(stored)
        if isinstance(step.full_command, Bookkeeping | Secret) or not step.is_roll:
            continue
        public = history.as_public(step)
        is_secret = isinstance(public.full_command, Secret) or public.full_note != step.full_note
        command, told = step.full_command, standing_told(history, entry, step)
        dice = [die for die in step.full_dice if die.role != CARD]
        duality = {die.role: die.face for die in dice if die.role in ("Hope", "Fear")}
        others = [die for die in dice if die.role not in duality]
        alike = len({die.sides for die in others}) == 1
        facts = {key: value for event in step.full_events for key, value in event.facts().items()}
        imported = command if isinstance(command, ImportRoll) else None
        row = (
            step.n,
            imported.session if imported else table.session,
            imported.when if imported else entry.time,
            imported.who if imported else command.roller("") or GM,
            imported.label
            if imported
            else getattr(command, "trait", None) or getattr(command, "ability", None) or told.kind,
            f"{len(others) if others[1:] else ''}d{others[0].sides}" if alike else "",
            " ".join(str(die.face) for die in others) if alike else "",
            duality.get("Hope"),
            duality.get("Fear"),
            facts.get("total"),
            facts.get("outcome"),
            " ".join(dict.fromkeys(die.origin for die in step.full_dice))
            or ("imported" if imported else "typed"),
            " / ".join(f"{die.role} d{die.sides}: {die.face}".lstrip() for die in dice),
            told.text,
            told.note,
            " / ".join(told.flags),
            "yes" if is_secret else "",
            entry.receipt,
            "",
        )
        writer.writerow(
            FORMULA.sub("'", visible(cell)) if isinstance(cell, str) else cell for cell in row
        )
        yield "\r\n" + line.getvalue()
        line.seek(0)
        line.truncate()
        empty = False
    if empty:
        yield ": "
