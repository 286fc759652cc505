"""The table's quick ways of typing, where a line's words come in any order."""

import re
from collections.abc import Iterator

from ledger.kit import BadUsage, Lookup, Refusal, notation, parsing, shortened

Given = dict[str, list[str]]
Sorted = Iterator[tuple[str, str]]

CALLED = re.compile(r"(?:(-?\d{1,6}) ?)?(h|hope|f|fear|c|crit|critical)?", re.IGNORECASE)
AMOUNT = re.compile(r"[+-]?\s*(\d*d(\d+|%)(k[hl]?\d*)?|\d+)(\s*[+-].*)?", re.IGNORECASE)
DAMAGE_WORDS = {"phy": "physical", "mag": "magic", "magical": "magic"} | {
    word: word for word in ("physical", "magic", "direct", "damage")
}


def sides(word: str) -> int:
    return parsing.whole(word.lower().removeprefix("1d").removeprefix("d"))


def roll(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    found = [*zip(["who"], words, strict=False), *_loose(words[1:])]
    # One bare number is a called total.
    is_called = "called" in dict(found)
    for field, word in found:
        yield "called" if field == "dice" and word.isdecimal() and not is_called else field, word


def attack(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    yield from zip(["who"], words, strict=False)
    yield from _loose(words[1:])


def damage(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    """With no target, the words are faces, a total or dice for the damage that is owed."""
    text = " ".join(words)
    if re.fullmatch(r"\d+([\s,;/]+\d+)*,?", text) and re.search("[,;/]", text):
        yield "dice", text
    elif AMOUNT.fullmatch(text) or _is_damage(text):
        yield "amount", text
    elif words:
        yield from zip(
            ("who", "amount"), filter(None, (words[0], " ".join(words[1:]))), strict=False
        )


def _is_damage(text: str) -> bool:
    try:
        notation.read(text)
    except Refusal:
        return False
    return True


def typed_damage(text: str) -> tuple[str, set[str]]:
    """Parts what a stat block prints, `3d8+2 phy`, into the amount and the words of its type."""
    if not _is_damage(text):
        return text, set()
    written = notation.read(text)
    words = set(re.findall(r"\w+", " ".join((*written.labels, written.note)).lower()))
    known = {DAMAGE_WORDS[word] for word in words & DAMAGE_WORDS.keys()}
    unknown = set(re.findall(r"\w+", written.note.lower())) - DAMAGE_WORDS.keys()
    return (written.bare, known) if known and not unknown else (text, set())


def avoid(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    """The Hope Die's face may stand before the scar or after it."""
    yield "who", words[0]
    rest = words[2:]
    places = [at for at, word in enumerate(rest) if re.fullmatch(r"[\d\s,]+", word)]
    if places not in ([], [0], [len(rest) - 1]):
        raise BadUsage(
            f"{rest[places[0]]} could be the Hope Die's face, or a part of the scar.",
            'Put the scar in quotes, as in: death bram avoid "lost 2 fingers" 9',
        )
    yield from (("dice", rest.pop(at)) for at in places)
    if scar := " ".join(rest):
        yield "scar", scar


def limits(word: str) -> tuple[int | None, int | None]:
    """An adversary's thresholds, of which the Severe one or both may be None."""
    parts = parsing.PARTS.split(word.strip().lower())
    found = [None if part == "none" else parsing.whole(part) for part in parts]
    if found == [None]:
        return None, None
    if len(found) != 2 or (found[0] is None and found[1]):
        raise BadUsage(f"{shortened(word)!r} is not thresholds, as in 8/15, 4/None or None.")
    return found[0], found[1]


def move(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    yield from zip(("who", "move"), words, strict=False)
    unnamed = "".join(words[1:2]).lower().startswith("pro") and "project" not in given
    for field, word in _loose(words[2:]):
        yield "project" if field == "trait" and unnamed else field, word
        unnamed &= field != "trait"


def _loose(words: list[str]) -> Sorted:
    """Each word is a trait, faces, a modifier or a called result."""
    faces = []
    for word in map(str.strip, words):
        if re.fullmatch(r"[+-]\d+", word):
            yield "mod", word
        elif re.fullmatch(r"[\d\s,;/]+", word):
            faces.append(word)
        elif CALLED.fullmatch(word) and re.match(r"-?\d|crit", word.lower()):
            yield "called", word
        else:
            yield "trait", word
    if faces:
        yield "dice", " ".join(faces)


def count(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    yield from zip(("who", "thing", *["amount"] * len(words)), words, strict=False)
    if words[2:] and parsing.is_signed(words[2]):
        yield "relative", ""


def own_number(word: str) -> int | None:
    """For a field whose default is 0: a typed 0 is None, so that it can outrank the library."""
    return parsing.whole(word) or None
