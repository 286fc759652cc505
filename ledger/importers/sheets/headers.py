"""The words that people put at the top of a column."""

import re
from collections.abc import Sequence

from ledger.importers.model import Options
from ledger.importers.sheets import cell_values

HEADER_WITHIN = 50
MOST_COLUMNS = 256
# In order of preference.
HEADERS = {
    "who": (
        "character,character name,char,pc,actor,roller,rolled by,who,name,speaker,player,player "
        "name,user,username,author"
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
    "die": "die,die type,dice type,die size,dice size,sides,dice,formula,expression",
    "is-d20": "is d20,is-d20,was d20",
    "episode": "episode,ep,session,session number,session no,episode number,game,night",
    "date": "date,day,session date,timestamp,datetime,date time,when",
    "time": "time,timecode",
    "note": "notes,note,comment,comments,remarks,description",
    "secret": "secret",
    "receipt": "receipt",
    "all-dice": "all dice",
    # These two are only ever chosen.
    "times": "",
    "skip": "",
}
FIELDS = {
    header: (field, rank)
    for field, names in HEADERS.items()
    for rank, header in enumerate(filter(None, names.split(",")))
}
RESULTS = ("face", "total", "hope", "fear", "all-dice")

# A face or a total, or even a label: the cells and the other columns decide.
VAGUE = re.compile(
    r"(?:(?:roll|dice) )?(?:results?|values?|rolls|outcome)|roll|rolled|number|number rolled"
)
NUMBERED = re.compile(
    r"(?:die|dice|roll|face|throw) ?(?:\d{1,3}|[a-f]|one|two|three|four|five|six)"
    r"|(?:first|second|third|1st|2nd|3rd) (?:die|dice|roll)"
)
NAMED_DIE = re.compile(r"(?<![a-z\d])1?d(\d{1,4})(?!\d)")
TALLY = re.compile(r"counts?|freq(?:uency)?|times(?: rolled)?|tally|occurrences|observed")
MODIFIER = re.compile(r"\b(?:mod|modifiers?|bonus)\b")
# Numbers that are kept beside rolls.
NO_ROLL = re.compile(
    r"\b(?:id|index|row|no|num|number|trial|unnamed|count|freq\w*|hours?|minutes?|seconds?|years?"
    r"|months?|weeks?|rounds?|turns?|level|dc|difficulty|mod|modifiers?|bonus|average|avg|mean"
    r"|expected|percent|total|sum|hp|xp|gold|age|price|kills)\b"
)
HIDES = re.compile(r"secret|hidden|private|whisper|blind|\b(?:gm|dm) (?:only|roll)\b|\bto gm\b")
SHOWS = re.compile(r"(?:is )?(?:public|visible|shown)(?: .*)?")
AUDIENCE = re.compile(r"visibility|audience|privacy|secrecy|(?:roll|message) ?mode|seen by")


def plain(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\bd(?:%|00\b)", "d100", spaced)))


def field_of(header: str) -> tuple[str, int] | None:
    """A header may carry a unit or a hint in brackets, as in "Total (with modifiers)"."""
    return FIELDS.get(plain(header)) or FIELDS.get(plain(header.partition("(")[0]))


def sides_in(header: str) -> int | None:
    """The die in "d20", "Red d6" or "d20 roll", but not in "d20+5" or "d20 total"."""
    name = plain(header)
    found = NAMED_DIE.search(name)
    if not found or NO_ROLL.search(name) or re.search(r"\d ?\+ ?\d", header):
        return None
    return int(found[1]) or None


def known_in(cells: Sequence[str], options: Options) -> int:
    """How many of a row's cells read as headers. Beside a number, one such word is a value."""
    named = {plain(header) for _, header in options.columns if not header.isdecimal()}
    cells = cells[:MOST_COLUMNS]
    words = sum(bool(field_of(c) or plain(c) in named or VAGUE.fullmatch(plain(c))) for c in cells)
    if words < 2 and not named and any(map(cell_values.is_result, cells)):
        return 0
    return words + sum(bool(re.fullmatch(r"d\d+", plain(cell))) for cell in cells)
