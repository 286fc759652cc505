"""Gives each column of a table its one job, by its header and else by its cells."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.importers.model import Choice, Options, Unsettled
from ledger.importers.sheets import cell_values, dates
from ledger.importers.sheets import headers as words
from ledger.importers.sheets.cells import Row
from ledger.importers.sheets.headers import FIELDS, HEADERS, RESULTS, plain
from ledger.mechanics.names import match

SAMPLE = 2_000
USUAL_DICE = {2, 3, 4, 6, 8, 10, 12, 20, 30, 100}
OPENLY = {"public", "publicroll", "public roll", "roll", "all", "everyone", "open", "visible"}


class Result(NamedTuple):
    """A column of faces or totals."""

    column: int
    field: str
    sides: int | None = None  # as its header says
    name: str = ""  # whose they are, where each column is a roll of its own
    vague: bool = False  # its header is like "Result", so a row's formula may make it a total


class Secrecy(NamedTuple):
    """A column that says who may see a roll. Any word that is not known to be public hides it."""

    column: int
    public: frozenset[str]


class Columns(NamedTuple):
    headers: Sequence[str]
    at: dict[str, int]  # all but the results
    results: list[Result]
    apart: bool = False  # each result is a roll of its own, and not a part of its row's
    sides: int | None = None
    secrecy: Sequence[Secrecy] = ()
    notes: Sequence[str] = ()
    guessed: bool = False  # nothing but their being numbers says that these are rolls
    settled: bool = False  # the columns of faces were named as such

    def name(self, column: int) -> str:
        return self.headers[column] or f"column {column + 1}"

    def choice(self, field: str, *columns: int, die: int | None = None) -> Choice:
        names = [self.headers[column] for column in columns]
        typed = (
            name if plain(name) and self.headers.count(name) == 1 else str(column + 1)
            for name, column in zip(names, columns, strict=True)
        )
        return Choice(die, tuple((field, each) for each in typed))


def find(
    file: str, headers: Sequence[str], rows: Sequence[Row], options: Options, hidden: set[int]
) -> Columns:
    return _Finder(file, headers, rows, options).columns(hidden)


class _Finder:
    def __init__(
        self, file: str, headers: Sequence[str], rows: Sequence[Row], options: Options
    ) -> None:
        width = max(len(headers), *(len(cells) for _, cells in rows), 0)
        if width > words.MOST_COLUMNS:
            raise Refusal(f"{file} has over {words.MOST_COLUMNS} columns.", "Give each roll a row.")
        self._file, self._rows, self._sides = file, rows, options.die
        self._headers = [*headers, *[""] * (width - len(headers))]
        self._names = [plain(header) for header in self._headers]
        self._cells = [self._filled(column) for column in range(width)]
        self._at: dict[str, int] = {}
        self._results: list[Result] = []
        self._notes: list[str] = []
        self._found = Columns(self._headers, self._at, self._results)
        self._chosen = self._choices(options)
        self._free = set(range(width)).difference(*self._chosen.values())

    def columns(self, hidden: set[int]) -> Columns:
        secrecy = self._secrecy()
        for field, columns in self._chosen.items():
            for column in columns if field != "skip" else ():
                self._give(column, field)
        self._by_header(hidden)
        self._by_cells()
        vague = self._vague()
        self._check_the_die_column(vague)
        self._dice(vague)
        self._settle(vague)
        guessed = not self._results
        if guessed:
            self._rollers()
        self._require_no_tally()
        apart = guessed or self._is_apart()
        self._require_a_die()
        found = self._found._replace(
            apart=apart,
            sides=self._sides,
            secrecy=secrecy,
            guessed=guessed,
            settled="face" in self._chosen,
        )
        return found._replace(notes=[*self._account(found), *self._notes])

    # What the cells hold

    def _filled(self, column: int) -> list[str]:
        cells = (row[column] for _, row in self._rows if column < len(row))
        return [cell for cell in cells if not cell_values.is_blank(cell)]

    def _mostly(self, column: int, test: Callable[[str], object]) -> bool:
        cells = self._cells[column][:SAMPLE]
        return bool(cells) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

    def _counts_rows(self, column: int) -> bool:
        numbers = [cell_values.whole(cell) or 0 for cell in self._cells[column][:SAMPLE]]
        steps = sum(later - earlier == 1 for earlier, later in pairwise(numbers))
        return steps >= max(2, 0.8 * (len(numbers) - 1))

    def _numeric(self) -> list[int]:
        return [
            column for column in sorted(self._free) if self._mostly(column, cell_values.is_result)
        ]

    def _has(self, *fields: str) -> bool:
        return any(each.field in fields for each in self._results)

    def _give(self, column: int, field: str, vague: bool = False) -> None:
        self._free.discard(column)
        if field in RESULTS:
            sides = words.sides_in(self._headers[column]) if field == "face" else None
            self._results.append(Result(column, field, sides, vague=vague))
        else:
            self._at.setdefault(field, column)

    # The steps, in order

    def _choices(self, options: Options) -> dict[str, list[int]]:
        chosen: dict[str, list[int]] = {}
        for typed, header in options.columns:
            known = FIELDS.get("face" if plain(typed) == "roll" else plain(typed))
            field = known[0] if known else match(typed, HEADERS, "field")
            if plain(header) and plain(header) in self._names:
                column = self._names.index(plain(header))
            elif header.isdecimal() and 1 <= int(header[:9]) <= len(self._headers):
                column = int(header) - 1
            else:
                names = map(self._found.name, range(min(30, len(self._headers))))
                raise Refusal(
                    f"{self._file} has no column called {header!r}.",
                    f"Its columns are {listed(names)}.",
                )
            chosen.setdefault(field, []).append(column)
        return chosen

    def _secrecy(self) -> list[Secrecy]:
        found = []
        for column, name in enumerate(self._names):
            chosen = column in self._chosen.get("secret", ())
            if not chosen and (column not in self._free or "note" in name):
                continue
            if words.SHOWS.fullmatch(name):
                # Among ticks alone, an empty cell is the no.
                says_no = any(cell.lower() in cell_values.NO for cell in self._cells[column])
                public = cell_values.YES | ({""} if says_no else set())
            elif words.AUDIENCE.fullmatch(name):
                public = {"", "players", "party", "table"}
            elif chosen or words.HIDES.search(name):
                public = cell_values.NO | {"", "[]"}
            else:
                continue
            found.append(Secrecy(column, frozenset(public | OPENLY)))
            self._free.discard(column)
        self._chosen.pop("secret", None)
        return found

    def _by_header(self, hidden: set[int]) -> None:
        known = ((f[1], c, f[0]) for c in self._free if (f := words.field_of(self._headers[c])))
        taken: dict[str, int] = {}
        for _, column, field in sorted(known):
            if field in self._chosen or (field == "note" and column in hidden):
                continue
            if field not in taken:
                self._give(taken.setdefault(field, column), field)
            elif field in (*RESULTS, "who") and self._names[taken[field]] == self._names[column]:
                raise Refusal(
                    f"{self._file} has two columns called {self._headers[column]}.",
                    f"Choose one by its number: --column {field}={column + 1}",
                )

    def _by_cells(self) -> None:
        """With no header at all, dates, dice and one column of words speak for themselves."""
        if any(self._headers):
            return
        for column in sorted(self._free):
            if self._mostly(column, dates.is_date):
                self._give(column, "date")
            elif self._mostly(column, cell_values.names_a_die):
                self._give(column, "die")
        numeric = self._numeric()
        worded = [c for c in self._free if c not in numeric and self._cells[c]]
        if len(worded) == 1 and "who" not in self._at:
            self._give(worded[0], "who")
        if self._results:
            return
        if len(results := [c for c in numeric if not self._counts_rows(c)] or numeric) != 1:
            raise self._no_results()
        self._names[results[0]] = "roll"

    def _vague(self) -> list[int]:
        """The columns that hold results, but do not say whether faces or totals."""
        vague = []
        for column in sorted(self._free):
            name = self._names[column]
            if name == "d20" and (
                "?" in self._headers[column] or self._mostly(column, cell_values.is_yes_or_no)
            ):
                self._give(column, "is-d20")
            elif words.VAGUE.fullmatch(name) and self._mostly(column, cell_values.is_result):
                vague.append(column)
            elif words.VAGUE.fullmatch(name):
                is_die = self._mostly(column, cell_values.is_formula)
                field = "die" if is_die else "label" if name[:4] == "roll" else "note"
                if field not in self._at:
                    self._give(column, field)
        if len(self._numeric()) + len(self._results) > 1:
            vague = [column for column in vague if not self._counts_rows(column)]
        self._free -= set(vague)
        return vague

    def _check_the_die_column(self, vague: list[int]) -> None:
        """A column called Dice may hold the faces, or each die's name. Type may hold the die."""
        column, label = self._at.get("die"), self._at.get("label")
        if column is None:
            if label is not None and self._mostly(label, cell_values.is_formula):
                self._at["die"] = label
            return
        if "die" in self._chosen or self._names[column] not in ("die", "dice"):
            return
        sizes = [cell_values.whole(cell) in USUAL_DICE for cell in self._cells[column]]
        if 4 * sum(sizes) >= 3 * len(sizes) or self._mostly(column, cell_values.names_a_die):
            return
        if self._mostly(column, cell_values.is_result) and not (vague or self._has("face")):
            vague.append(self._at.pop("die"))
        elif self._sides:
            self._free.add(self._at.pop("die"))
            if field := next((each for each in ("who", "label") if each not in self._at), None):
                self._give(column, field)

    def _dice(self, vague: list[int]) -> None:
        """A column for each die: named by its size, numbered, or adding up to the total."""
        if self._has("face"):
            return
        numeric = self._numeric()
        dice = [c for c in sorted(self._free) if words.sides_in(self._headers[c])]
        dice = [column for column in dice if column in numeric or not self._cells[column]]
        numbered = [column for column in numeric if words.NUMBERED.fullmatch(self._names[column])]
        if len(vague) > len({self._names[column] for column in vague}):
            numbered, vague[:] = numbered + vague, []
        rest = [c for c in numeric if not words.NO_ROLL.search(self._names[c])]
        if not (dice or numbered) and self._add_up(rest):
            numbered = rest
        if numbered and not (dice or self._sides or "die" in self._at):
            if not (self._has("total") or vague):
                raise self._faces_or_totals(numbered)
            self._may_be_faces(numbered)
        else:
            for column in dice or numbered:
                self._give(column, "face")

    def _add_up(self, columns: list[int]) -> bool:
        totals = [each.column for each in self._results if each.field == "total"]
        if not (totals and columns[1:]):
            return False
        rows = [cells for _, cells in self._rows[:SAMPLE] if len(cells) > max(*columns, *totals)]
        sums = [
            sum(cell_values.whole(row[c]) or 0 for c in columns)
            == cell_values.whole(row[totals[0]])
            for row in rows
        ]
        return sum(sums) > 0.9 * len(sums)

    def _settle(self, vague: list[int]) -> None:
        for column in vague:
            if self._has("face", "hope") and not self._has("total"):
                self._give(column, "total")
            elif self._has("face", "hope"):
                self._free.add(column)
            elif self._sides or self._at.keys() & {"die", "is-d20"}:
                if not (vague[1:] or self._has("total")):
                    self._require_no_modifier(column)
                self._give(column, "face", vague=True)
            elif not self._has("total"):
                raise self._faces_or_totals([column])
            else:
                self._free.add(column)
                if "total" not in self._chosen:
                    self._may_be_faces([column])

    def _require_no_modifier(self, column: int) -> None:
        if "roll" in self._names[column]:
            return
        for other in self._numeric():
            modifies = any(map(cell_values.whole, self._cells[other]))
            if modifies and words.MODIFIER.search(self._names[other]):
                name, modifier = self._found.name(column), self._found.name(other)
                raise Unsettled(
                    f"{self._file} does not say whether {name} has {modifier} added to it.",
                    self._found.choice("total", column),
                    self._found.choice("face", column),
                )

    def _rollers(self) -> None:
        """With no names in any row, each column of numbers may be one roller's."""
        numeric = self._numeric()
        columns = [
            c
            for c in numeric
            if self._headers[c] and not words.NO_ROLL.search(self._names[c])
            if not (self._counts_rows(c) and c == 0 and numeric[1:])
        ]
        worded = any(self._cells[column] for column in self._free.difference(numeric))
        if not columns or "who" in self._at or (worded and not columns[1:]):
            raise self._no_results()
        has_die = self._sides or "die" in self._at
        if not (has_die or self._at):
            raise self._faces_or_totals(columns)
        for column in columns:
            self._give(column, "face" if has_die else "total")

    def _require_no_tally(self) -> None:
        """One row for each face, with how often it came, is no list of rolls."""
        counts = [c for c in self._numeric() if words.TALLY.fullmatch(self._names[c])]
        if not counts or "times" in self._at or self._counts_rows(counts[0]):
            return
        keys = [*self._at.values(), *(each.column for each in self._results)]
        rows = [tuple("".join(cells[key : key + 1]) for key in keys) for _, cells in self._rows]
        if len(set(rows)) == len(rows) > 1:
            raise Unsettled(
                f"{self._file} may be a tally, with how often each result came in "
                f"{self._headers[counts[0]]}.",
                self._found.choice("times", counts[0]),
                self._found.choice("skip", counts[0]),
            )

    def _is_apart(self) -> bool:
        """Several dice are one roll if the row has a total for them."""
        totals = sum(each.field == "total" for each in self._results)
        several = len(self._results) > 1 and not self._has("hope", "fear", "all-dice")
        return several and totals != 1

    def _require_a_die(self) -> None:
        bare = [each for each in self._results if each.field == "face" and not each.sides]
        if not bare or self._sides or self._at.keys() & {"die", "is-d20"}:
            return
        if not self._names[bare[0].column].startswith("nat"):
            raise Refusal(
                f"{self._file} lists faces, but not which die they are from.",
                f"Name it, as in --die d{self._likely_die([bare[0].column])}.",
            )
        self._sides, name = 20, self._headers[bare[0].column]
        self._notes.append(f"{name} was read as a d20's face. --die names another die.")

    def _account(self, found: Columns) -> list[str]:
        if found.apart:
            for at, each in enumerate(self._results):
                header = self._headers[each.column]
                self._results[at] = each._replace(
                    name="" if cell_values.is_formula(header) else header
                )
        jobs = [(column, field) for field, column in self._at.items()]
        jobs += [(each.column, each.field) for each in self._results]
        jobs += [(each.column, "secret") for each in found.secrecy]
        notes = [f"Columns: {', '.join(f'{job}={found.name(c)}' for c, job in sorted(jobs))}."]
        if found.apart and any(each.name for each in self._results):
            kind = self._results[0].field
            notes.append(
                f"Each column of {kind}s was read as rolls of its own, under its header."
                + " If they are faces, add --die." * (found.guessed and kind == "total")
            )
        unread = sorted(self._free.union(self._chosen.get("skip", ())))
        if names := [found.name(c) for c in unread if self._headers[c] or self._cells[c]]:
            notes.append(f"Not read: {listed(names)}.")
        return notes

    # What cannot be told

    def _may_be_faces(self, columns: list[int]) -> None:
        self._notes.append(
            f"{listed(map(self._found.name, columns))} may hold faces, but of no named die. "
            f"To keep them, undo and import again with --die d{self._likely_die(columns)}."
        )

    def _likely_die(self, columns: list[int]) -> int:
        return likely_die(cell for column in columns for cell in self._cells[column][:SAMPLE])

    def _faces_or_totals(self, columns: list[int]) -> Unsettled:
        names = listed(map(self._found.name, columns[:6]))
        return Unsettled(
            f"{self._file} does not say whether the numbers in {names} are faces or totals, "
            "or of which die.",
            Choice(self._likely_die(columns)),
            self._found.choice("total", *columns),
        )

    def _no_results(self) -> Refusal:
        row = self._headers if any(self._headers) or not self._rows else self._rows[0][1]
        top = listed(shortened(each, 30) for each in row[:12] if each)
        return Refusal(
            f"{self._file} has no column of results that can be told by its top row: {top}.",
            "Name its columns by header or number, as in --column who=1 --column total=2, "
            "or --column face=2 --die d20.",
        )


def likely_die(cells: Iterable[str]) -> int:
    """Only for a hint. A few low numbers say little, and most logs are of a d20."""
    numbers = [number for cell in cells for number in cell_values.numbers(cell)]
    usual = (6, 8, 10, 12, 20, 100) if len(numbers) > 3 else (20, 100)
    return next((sides for sides in usual if max(numbers, default=0) <= sides), 20)
