"""Finds columns by their headers and, where those say too little, by their cells."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted
from ledger.importers import values
from ledger.importers.found import Options
from ledger.mechanics.names import match

HEADER_WITHIN = 50
# In order of preference.
HEADERS = {
    "who": (
        "character,character name,char,pc,actor,roller,rolled by,who,name,speaker,player,player "
        "name"
    ),
    "label": (
        "type of roll,roll type,type,skill,check,trait,ability,action,kind,label,reason,for,what"
    ),
    "face": (
        "natural roll,natural value,natural,nat,nat roll,natural result,face,faces,die "
        "face,raw,raw roll,die roll,dice roll,die result,die value,unmodified"
    ),
    "total": "total roll,total value,total,roll total,total result,final,final result,sum",
    "hope": "hope die,hope roll,hope d12,hope dice,hope",
    "fear": "fear die,fear roll,fear d12,fear dice,fear",
    "die": "die,die type,dice type,die size,sides,dice,formula,expression",
    "is-d20": "is d20,is-d20,was d20",
    "episode": "episode,ep,session,session number,session no,episode number,game,night",
    "date": "date,day,session date,timestamp,datetime,date time,when",
    "time": "time,timecode",
    "note": "notes,note,comment,comments,remarks,description",
    "secret": "secret,hidden,private,whisper,gm only",
    "receipt": "receipt",
}
FIELDS = {
    header: (field, rank)
    for field, names in HEADERS.items()
    for rank, header in enumerate(names.split(","))
}
# A face or a total, or even a label: the cells and the other columns decide.
VAGUE = (
    "roll",
    "rolls",
    "rolled",
    "result",
    "value",
    "roll result",
    "roll value",
    "number",
    "outcome",
)
RESULTS = ("face", "total", "hope", "fear")


class Columns(NamedTuple):
    """Each field's column. `spread` lists the columns that each hold one roller's results."""

    at: dict[str, int]
    sides: int | None = None
    spread: tuple[int, ...] = ()
    spread_as: str = "total"
    notes: tuple[str, ...] = ()
    vague_face: bool = False  # its header is like "Result", so a row's formula may make it a total


def plain(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def _field(header: str) -> tuple[str, int] | None:
    """A header may carry a unit or a hint in brackets, as in "Total (with modifiers)"."""
    return FIELDS.get(plain(header)) or FIELDS.get(plain(header.partition("(")[0]))


def known_in(cells: Sequence[str], options: Options) -> int:
    """How many of a row's cells read as headers."""
    named = {plain(header) for _, header in options.columns}
    return sum(
        bool(_field(c) or plain(c) in named or plain(c) in VAGUE or re.fullmatch(r"d\d+", plain(c)))
        for c in cells
    )


def find(
    file: str, headers: Sequence[str], rows: Sequence[Sequence[str]], options: Options
) -> Columns:
    def mostly(column: int, test: Callable[[str], object]) -> bool:
        filled = [
            row[column] for row in rows if column < len(row) and not values.is_blank(row[column])
        ]
        return bool(filled) and 2 * sum(bool(test(cell)) for cell in filled) >= len(filled)

    def numeric(cell: str) -> bool:
        return values.whole(cell) is not None or values.natural(cell) is not None

    chosen = _chosen(file, headers, options)
    at = {field: columns[0] for field, columns in chosen.items()}
    free = [
        column
        for column in range(len(headers))
        if not any(column in each for each in chosen.values())
    ]
    for _, column, field in sorted((f[1], c, f[0]) for c in free if (f := _field(headers[c]))):
        if (
            field not in chosen
            and field in RESULTS
            and field in at
            and plain(headers[at[field]]) == plain(headers[column])
        ):
            raise Refusal(
                f"{file} has two columns called {headers[column]}.",
                f"Choose one by its number: --column {field}={column + 1}",
            )
        at.setdefault(field, column)
    sides, vague, dice, unsure = options.die, [], [], []
    for column in free:
        name = plain(headers[column])
        if name == "d20" and (
            "?" in headers[column]
            or mostly(
                column, lambda cell: cell.lower() in values.YES | values.NO and not cell.isdecimal()
            )
        ):
            at.setdefault("is-d20", column)
        elif re.fullmatch(r"d\d{1,4}", name) and values.die(name):
            dice.append(column)
        elif name in VAGUE and mostly(column, numeric):
            vague.append(column)
        elif name in VAGUE:
            at.setdefault(
                "die"
                if mostly(column, values.DIE.fullmatch)
                else "label"
                if name[:4] == "roll"
                else "note",
                column,
            )
    for field in ("face", "total"):
        if len(chosen.get(field, ())) > 1:
            return _spread(file, at, chosen[field], field, sides)
    if len(dice) > 1 and "face" not in at:
        return Columns(at, sides, tuple(dice), "face")
    if dice and "face" not in at:
        at["face"], sides = dice[0], int(plain(headers[dice[0]])[1:])
    for column in vague:
        if "face" in at or "hope" in at:
            at.setdefault("total", column)
        elif sides or "die" in at or "is-d20" in at:
            at["face"] = column
        elif "total" not in at:
            raise Refusal(
                f"{file} does not say whether {headers[column]} holds faces or totals, "
                "or of which die.",
                f"Add --die d20 for faces, or --column {quoted('total=' + headers[column])} for "
                "totals.",
            )
        elif "total" not in chosen:
            unsure.append(
                f"{headers[column]} may hold faces, but of no named die. "
                "To keep them, undo and import again with --die d20."
            )
    if not at.keys() & set(RESULTS):
        others = [c for c in free if c not in at.values() and headers[c] and mostly(c, numeric)]
        if others and "who" not in at:
            return _spread(file, at, others, "face" if sides else "total", sides)
        raise no_results(file, headers)
    in_order = sorted(at, key=at.__getitem__)
    notes = [f"Columns: {', '.join(f'{field}={headers[at[field]]}' for field in in_order)}."]
    if "face" in at and sides is None and not at.keys() & {"die", "is-d20"}:
        if not plain(headers[at["face"]]).startswith("nat"):
            raise no_die(file)
        sides = 20
        notes.append(f"{headers[at['face']]} was read as a d20's face. --die names another die.")
    if unused := [
        header for column, header in enumerate(headers) if header and column not in at.values()
    ]:
        notes.append(f"Not read: {listed(unused)}.")
    return Columns(at, sides, notes=(*notes, *unsure), vague_face=at.get("face") in vague)


def _spread(
    file: str, at: dict[str, int], columns: Sequence[int], field: str, sides: int | None
) -> Columns:
    if field == "face" and sides is None:
        raise no_die(file)
    note = f"Each of {len(columns)} columns was read as one roller's {field}s, under its header."
    return Columns(
        {key: column for key, column in at.items() if key != field},
        sides,
        tuple(columns),
        field,
        (note,),
    )


def _chosen(file: str, headers: Sequence[str], options: Options) -> dict[str, list[int]]:
    chosen: dict[str, list[int]] = {}
    names = [plain(header) for header in headers]
    for typed, header in options.columns:
        field = (
            FIELDS[plain(typed)][0]
            if plain(typed) in FIELDS
            else "face"
            if plain(typed) == "roll"
            else match(typed, HEADERS, "field")
        )
        if plain(header) in names:
            column = names.index(plain(header))
        elif header.isdecimal() and 1 <= int(header[:9]) <= len(headers):
            column = int(header) - 1
        else:
            raise Refusal(
                f"{file} has no column called {header!r}.",
                f"Its columns are {listed(filter(None, headers[:30]))}.",
            )
        chosen.setdefault(field, []).append(column)
    return chosen


def no_die(file: str) -> Refusal:
    return Refusal(
        f"{file} lists faces, but not which die they are from.", "Name it, as in --die d20."
    )


def no_results(file: str, headers: Sequence[str]) -> Refusal:
    return Refusal(
        f"{file} has no column of results that can be told by its header: "
        f"{listed(each[:30] for each in headers[:12] if each)}.",
        "Name one, as in --column total=HEADER or --column face=HEADER --die d20.",
    )
