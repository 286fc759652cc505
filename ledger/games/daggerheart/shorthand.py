"""The table's quick ways of typing, where a line's words come in any order."""

import re
from collections.abc import Iterator

from ledger.kit import Lookup
from ledger.mechanics.values import is_signed, whole

Given = dict[str, list[str]]
Sorted = Iterator[tuple[str, str]]

CALLED = re.compile(r"(?:(-?\d{1,6}) ?)?(h|hope|f|fear|c|crit|critical)?", re.IGNORECASE)


def sides(word: str) -> int:
    return whole(word.lower().removeprefix("1d").removeprefix("d"))


def roll(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    found = [*zip(["who"], words, strict=False), *_loose(words[1:])]
    # One bare number is a called total.
    is_called = "called" in dict(found)
    for field, word in found:
        yield "called" if field == "dice" and word.isdecimal() and not is_called else field, word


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


def sync(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    named = bool(words) and "=" not in words[0] and not "".join(words[1:2]).startswith("=")
    for at, word in enumerate(words):
        yield "who" if named and not at else "values", word


def count(words: list[str], given: Given, lookup: Lookup) -> Sorted:
    yield from zip(("who", "thing", *["amount"] * len(words)), words, strict=False)
    if words[2:] and is_signed(words[2]):
        yield "relative", ""
