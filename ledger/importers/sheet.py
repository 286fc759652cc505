"""Rolls from the rows of a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import chain

from ledger.core.refusals import Refusal
from ledger.core.text import counted, shortened
from ledger.importers import columns, values
from ledger.importers.cells import Row, Sheet
from ledger.importers.columns import HEADER_WITHIN, Columns
from ledger.importers.found import Episode, Haul, Options, Remark, Roll
from ledger.mechanics.imported import Face

SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|count):?", re.IGNORECASE)
SUMMARY_TAB = re.compile(r"summary|totals?|stats|statistics|overview|averages?", re.IGNORECASE)
FACES = re.compile(r"[\[(]?\d{1,5}(?: ?[,;+/ ] ?\d{1,5})+[\])]?")
DUALITY = {"hope": "Hope", "fear": "Fear"}


def read(file: str, sheets: Sequence[Sheet], options: Options) -> Haul:
    haul, refusals = Haul("spreadsheet"), []
    if len(sheets) == 1:
        _read_sheet(file, sheets[0], Episode(), options, haul)
        return haul
    for sheet in sheets:
        tab = Haul(haul.kind)
        try:
            if SUMMARY_TAB.fullmatch(sheet.name):
                raise Refusal(f"{sheet.name} is named as a summary of other tabs.", "Rename it.")
            _read_sheet("it", sheet, values.episode(sheet.name), options, tab)
        except Refusal as refusal:
            # A workbook often has other things beside its rolls.
            refusals.append(Refusal(f"{file}, tab {sheet.name}: {refusal.cause}", *refusal.advice))
            tab.skipped.append(
                Remark(sheet.rows[0][0], f"all was left out, since {refusal.cause[:-1]}")
            )
        haul.rolls += tab.rolls
        haul.notes += (f"Tab {sheet.name}: {note}" for note in tab.notes)
        for remarks, own in ((haul.skipped, tab.skipped), (haul.faces_lost, tab.faces_lost)):
            remarks += (Remark(each.line, f"tab {sheet.name}: {each.reason}") for each in own)
    if refusals and not haul.rolls:
        raise refusals[0]
    return haul


def _read_sheet(file: str, sheet: Sheet, episode: Episode, options: Options, haul: Haul) -> None:
    rows = sheet.rows
    plain = [row for row in rows if not _is_comment(row[1])]
    if not plain:
        return
    known = [columns.known_in(cells, options) for _, cells in plain[:HEADER_WITHIN]]
    if not max(known) and not options.columns:
        bare = [row for row in plain if all(map(_is_bare, filter(None, row[1])))]
        if 2 * len(bare) <= len(plain) - 1 or not bare:
            raise columns.no_results(file, plain[0][1])
        _read_bare(file, plain, episode, options, haul)
        return
    start = known.index(max(known))
    headers, body = plain[start][1], [row for row in rows if row[0] > plain[start][0]]
    found = columns.find(file, headers, [cells for _, cells in body], options)
    haul.notes += found.notes
    if start:
        haul.notes.append(f"The header is on line {plain[start][0]}. Nothing above it was read.")
    _Rows(headers, found, body, episode, haul).read()
    # Tabs that have no names, but say when each roll was, are one for each roller.
    undated = found.at.keys().isdisjoint({"episode", "date"})
    if (
        episode.key
        and episode.number is None
        and not (undated or found.spread or "who" in found.at)
    ):
        haul.notes.append("It has no column of names, so the tab's name is the roller's.")
        for roll in haul.rolls:
            roll.who = sheet.name


def _is_bare(cell: str) -> bool:
    return values.whole(cell) is not None or FACES.fullmatch(cell) is not None


def _is_comment(cells: Sequence[str]) -> bool:
    """A lone # heads a column of row numbers, and #N/A or #REF! is a spreadsheet's error."""
    first = cells[0]
    is_cell = re.fullmatch(r"#N/A|#[A-Z/0]+[!?]", first) or (
        cells[1:] and re.fullmatch(r"#\d*", first)
    )
    return first.startswith("#") and not is_cell


def _read_bare(
    file: str, rows: Sequence[Row], episode: Episode, options: Options, haul: Haul
) -> None:
    if options.die is None:
        raise columns.no_die(file)
    if (
        all(
            len(cells) == 2 and values.whole(cells[0]) == at + (values.whole(rows[0][1][0]) or 0)
            for at, (_, cells) in enumerate(rows)
        )
        and rows[2:]
    ):
        rows = [(line, cells[1:]) for line, cells in rows]
        haul.notes.append("The first column counts the rows, so it was not read as faces.")
    for line, cells in rows:
        # "17,0" in a lone column is a decimal comma, and no face is 0.
        cells = cells[:1] if len(cells) == 2 and re.fullmatch("00?", cells[1]) else cells
        words = (each.split() if FACES.fullmatch(each) else [each] for each in cells if each)
        for cell in chain.from_iterable(words):
            face = values.natural(cell) or values.whole(cell)
            if face is not None and 1 <= face <= options.die:
                haul.rolls.append(Roll(line, episode, faces=(Face("", options.die, face),)))
            else:
                haul.skipped.append(
                    Remark(line, f"{shortened(cell, 30)!r} is not a face of a d{options.die}")
                )


class _Rows:
    def __init__(
        self,
        headers: Sequence[str],
        found: Columns,
        body: Sequence[Row],
        episode: Episode,
        haul: Haul,
    ) -> None:
        self._headers, self._found, self._body, self._episode, self._haul = (
            headers,
            found,
            body,
            episode,
            haul,
        )
        self._worded: list[int] = []
        dates = found.at.get("date")
        self._day_first = (
            None
            if dates is None
            else values.day_first(cells[dates] for _, cells in body if dates < len(cells))
        )

    def read(self) -> None:
        at = self._found.at.items()
        for line, cells in self._body:
            row = {
                field: cells[column]
                for field, column in at
                if column < len(cells) and not values.is_blank(cells[column])
            }
            first = next(filter(None, cells))
            if len(cells) == 1 and _is_comment(cells):
                self._haul.skipped.append(Remark(line, "it is a comment"))
            elif cells == self._headers:
                self._haul.skipped.append(Remark(line, "it repeats the header"))
            elif (
                SUMMARY.fullmatch(first)
                and first != row.get("label")
                and (first != row.get("who") or first.lower()[:3] not in ("cou", "mea"))
            ):
                self._haul.skipped.append(Remark(line, "it sums up other rows"))
            elif not self._row(line, row, cells):
                self._haul.skipped.append(Remark(line, "it holds no roll"))
        if self._worded:
            self._haul.notes.append(
                f"Kept as words, not as numbers: {counted(len(self._worded), 'total')}, "
                f"first on line {self._worded[0]}."
            )

    def _row(self, line: int, row: dict[str, str], cells: Sequence[str]) -> bool:
        # An empty cell means "as above".
        if "episode" in row:
            self._episode = values.episode(row["episode"])
        elif "date" in row and "episode" not in self._found.at:
            self._episode = values.day(row["date"], self._day_first)
        found, added = self._found, False
        if not found.spread:
            return self._roll(line, row, found.sides)
        for column in found.spread:
            if column < len(cells) and not values.is_blank(cells[column]):
                header = self._headers[column]
                die = (
                    values.die(header)
                    if found.spread_as == "face" and values.DIE.fullmatch(header)
                    else None
                )
                own = {found.spread_as: cells[column]} | (
                    {} if die else {"label" if "who" in row else "who": header}
                )
                added |= self._roll(line, row | own, die[1] if die else found.sides)
        return added

    def _roll(self, line: int, row: dict[str, str], sides: int | None) -> bool:
        remarks = [row["note"]] if "note" in row else []
        total = values.whole(row.get("total", ""))
        if "total" in row and total is None and not values.natural(row["total"]):
            remarks.append(f"(total: {row['total']})")
            self._worded.append(line)
        count, sides = self._die(row, sides)
        faces = [
            face
            for field, role in DUALITY.items()
            if field in row
            for face in self._faces(line, row[field], role, 12)
        ]
        modified = self._found.vague_face and re.search(r"[+-] ?0*[1-9]", row.get("die", ""))
        if "face" in row and (count > 1 or modified) and values.whole(row["face"]) is not None:
            # One number for several dice is their sum, and the result of d20+5 is no face.
            total = values.whole(row["face"]) if total is None else total
        elif "face" in row:
            # Beside a column of totals, a face is digits: "Nat1" there has strayed from its column.
            cell = (
                row["face"]
                if "total" in self._found.at
                else str(values.natural(row["face"]) or row["face"])
            )
            faces += self._faces(line, cell, "", sides)
        elif face := values.natural(row.get("total", "")):
            faces += self._faces(
                line, str(face), "", sides or (None if row.keys() & {"die", "is-d20"} else 20)
            )
        if (
            not faces
            and total is None
            and not (row.keys() & {"who", "label"} and row.keys() - {"who", "note"})
        ):
            return False
        when = values.clock(row.get("time") or row.get("date", ""))
        secret = row.get("secret", "no").lower() not in values.NO
        who, label = row.get("who", ""), row.get("label", "")
        self._haul.rolls.append(
            Roll(
                line,
                self._episode,
                who,
                label,
                tuple(faces),
                total,
                when,
                " ".join(remarks),
                secret,
                receipt=row.get("receipt", ""),
            )
        )
        return True

    def _die(self, row: dict[str, str], sides: int | None) -> tuple[int, int | None]:
        """What the row says of its die comes before what was said of the file."""
        if "die" in row:
            return values.die(row["die"]) or (1, None)
        flag = row.get("is-d20", "").lower()
        return 1, 20 if flag in values.YES else None if flag in values.NO and sides == 20 else sides

    def _faces(self, line: int, cell: str, role: str, sides: int | None) -> list[Face]:
        one = values.whole(cell)
        faces = (
            [one]
            if one is not None or not FACES.fullmatch(cell)
            else [int(each) for each in re.findall(r"\d+", cell)]
        )
        if sides and all(face is not None and 1 <= face <= sides for face in faces):
            return [Face(role, sides, face) for face in faces if face]
        reason = (
            f"{shortened(cell, 30)!r} is not a face of a d{sides}"
            if sides
            else "the row does not say which die it was"
        )
        self._haul.faces_lost.append(Remark(line, reason))
        return []
