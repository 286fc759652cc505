"""Decides which entries a search finds. The Log page and `log` both use it.

| Typed          | Finds                                                          |
|----------------|----------------------------------------------------------------|
| `promis`       | Text that has these letters, whatever its case and its accents |
| `"marks 3 HP"` | Those words in that order                                      |
| `20`           | That whole number, and so neither 120 nor d20                  |
| `nat 20`       | A roll with a die that shows 20                                |
| `#41`          | That entry, and those that mention it                          |
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.campaign import History, involved
from ledger.core.entry import Die, Step
from ledger.core.refusals import Fault, Refusal
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.names import fold_accents
from ledger.mechanics.notes import Noted

TERM = re.compile(
    r'["“](?P<phrase>[^"”]+)["”]|nat(?:ural)?\s*(?P<face>\d{1,9})(?!\S)|(?P<word>\S+)',
    re.IGNORECASE,
)
ENTRY_NUMBER = re.compile(r"#?(\d{1,15})")


class _Term(NamedTuple):
    pattern: re.Pattern[str]  # for folded text
    face: int | None = None

    def is_in(self, text: str, faces: list[int]) -> bool:
        # Where there are dice, they decide. A roll's remark may be about someone else's face.
        if self.face is not None and faces:
            return self.face in faces
        return bool(self.pattern.search(text))


class Words:
    """What was typed into a search. An entry has to have every term of it."""

    def __init__(self, typed: str) -> None:
        self._terms = list(map(_term, TERM.finditer(typed)))
        self.has_entry_number = "#" in typed
        number = ENTRY_NUMBER.fullmatch(typed.strip())
        self._number = int(number[1]) if number else 0

    def entry_named(self, history: History) -> int | None:
        """Return the entry that comes first in the results, if only its number was typed."""
        return self._number if 1 <= self._number <= history.newest.n else None

    def are_in(self, texts: Iterable[str], dice: Iterable[Die]) -> bool:
        text = fold_accents(" ".join(texts))
        faces = [die.face for die in dice]
        return all(term.is_in(text, faces) for term in self._terms)


def _term(typed: re.Match[str]) -> _Term:
    if face := typed["face"]:
        return _Term(re.compile(rf"nat(ural)?-?{int(face)}(?!\d)"), int(face))
    text = fold_accents(typed["phrase"] or typed["word"])
    if text.isdecimal():
        # The end of a name counts, as in Bandit2, but no part of 2d20 does.
        return _Term(re.compile(rf"((?<!\w)|(?<=[^\W\d]{{2}})){text}(?!\w)"))
    before = r"(?<!\d)" if text[:1].isdecimal() else ""
    after = r"(?!\d)" if text[-1:].isdecimal() else ""
    return _Term(re.compile(before + re.escape(text) + after))


class Person:
    """Someone to search for: a character, an adversary, or a person whom only the notes name."""

    def __init__(self, history: History, typed: str) -> None:
        try:
            self._names = set(history.names_of(typed))
        except Fault:
            raise
        except Refusal:
            self._names = set()
            self._mention = _any_of([typed])
            if not any(map(self.is_in, map(history.shown, history.entries_of(None)))):
                raise
        else:
            is_a_character = not self._names.isdisjoint(history.table().characters)
            first_names = _first_names(self._names) if is_a_character else ()
            self._mention = _any_of([*self._names, *first_names])

    def is_in(self, step: Step) -> bool:
        """Return whether a step is about this person, or has a note that names them."""
        if not self._names.isdisjoint(involved(step)):
            return True
        notes = [event.text for event in step.full_events if isinstance(event, Noted)]
        return any(
            self._mention.search(fold_accents(note)) for note in (*notes, step.full_note) if note
        )


def _first_names(names: Iterable[str]) -> Iterator[str]:
    return (first for name in names if (first := name.split()[0]).casefold() != "the")


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    either = "|".join(re.escape(fold_accents(name)) for name in names)
    return re.compile(rf"(?<!\w)({either})(?!\w)")


def people(history: History) -> list[str]:
    """Return the party, and then everyone who has an imported roll, in alphabetical order."""
    party = list(history.table().characters)
    if not history.has_imports():
        return party
    commands = (entry.full_command for entry in history.entries_on_path())
    imported = {roll.who for roll in commands if isinstance(roll, ImportRoll) and roll.who}
    return party + sorted(imported.difference(party), key=fold_accents)
