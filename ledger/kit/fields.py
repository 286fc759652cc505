"""Converts between a field's value and its words.

Lines, forms and party files all reduce their input to words for each field, and `read` turns those
into values. Hints, buttons and filled-in forms go the other way, with `write`. Nothing here is
special to commands: it works for any struct that has a `usage`. A field's *words* are its unparsed
strings, one for each time that a line gives the field: `--tag a --tag b` is ["a", "b"].
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args

from ledger.core.field_words import write
from ledger.core.refusals import BadUsage
from ledger.core.text import shortened
from ledger.core.usage import Field, Given, fields_of, value_types
from ledger.dice.notation import Notation
from ledger.kit.catalogue import Verb
from ledger.mechanics.names import match
from ledger.mechanics.relative_numbers import RelativeNumber
from ledger.mechanics.typed_values import PARTS, WHOLE, assignments, is_signed, whole

__all__ = ["is_notation", "read", "read_struct", "write"]

# A name and its number, as in agility=2, agility:2 or agility+2, up to a comma or the end.
NUMBER_PAIR = r"\s*(.+?)\s*(?:[=:]\s*|(?=[+-]\d))([+-]?\d{1,9})\s*(?:,|$)"
# `NUMBER_PAIR` backtracks badly on long text, so its input is cut to this many characters.
LONGEST_PAIRS = 1000

# A function from the words that were given for a field to its value.
Reader = Callable[[Sequence[str]], Any]


def read(field: Field, words: Sequence[str]) -> Any:
    """Parse a field's words into its value. Each occurrence of the field on a line is one word.

    The field's type decides how a word is parsed, unless the field has its own `Ask(read=...)`.
    """
    return _reader_for(field)(words)


def _reader_for(field: Field) -> Reader:
    """Inspect a field's type, and return the function that reads its words."""
    read_words = _reader_by_kind(field)
    if field.repeats:
        return read_words

    def read_once(words: Sequence[str]) -> Any:
        if len(words) > 1:
            raise BadUsage(f"{field.flags[0]} is given twice, and it counts only once.")
        return read_words(words)

    return read_once


def _reader_by_kind(field: Field) -> Reader:
    if not field.takes_a_value:
        return len if field.repeats else bool
    own_reader = field.ask.read if field.ask else None
    kind = field.kind
    if kind == "pairs":
        return lambda words: _read_pairs(field, words)
    if kind == "many" and own_reader:
        return lambda words: tuple(item for word in words for item in own_reader(word))
    if kind == "many":
        read_item = _word_reader(get_args(field.type)[0])
        return lambda words: tuple(map(read_item, words))
    if choices := field.choices:
        return lambda words: match(words[0], choices, field.label)
    if kind == "parts" and not own_reader:
        return lambda words: _read_parts(field, words[0])
    read_word = own_reader or _word_reader(field.hint)
    return lambda words: read_word(words[0])


@cache
def _cached_reader(verb: Verb, common: Any, name: str) -> Reader:
    """Return the reader for one of a verb's fields. Cached, so a script builds it only once."""
    return _reader_for(verb.fields.get(name) or fields_of(common)[name])


def read_struct(verb: Verb, given: Given, common: Any) -> tuple[Any, dict[str, Any]]:
    """Build a verb's struct from the words for each of its fields.

    `common` is a struct that declares the options which are shared with other verbs. The second
    result holds the values that are not the struct's own: those options, and any faces of dice.
    """
    own_fields = fields_of(verb.command)
    own_values = {}
    other_values = {}
    for name, words in given.items():
        value = _cached_reader(verb, common, name)(words)
        if name in own_fields:
            own_values[name] = value
        else:
            other_values[name] = value
    for field in verb.required:
        if field.name not in own_values:
            if field.must_be_given:
                raise BadUsage(f"the {field.label} is missing from `{verb.usage.syntax}`.")
            own_values[field.name] = None
    return verb.command(**own_values), other_values


def is_notation(field: Field) -> bool:
    """Return whether a field holds dice notation, such as 2d6+3."""
    _, notation_mark = get_args(Notation)
    return field.kind == "text" and _has_mark(field.hint, notation_mark)


def _has_mark(hint: Any, mark: object) -> bool:
    return any(part is mark or _has_mark(part, mark) for part in get_args(hint))


def _word_reader(hint: Any) -> Callable[[str], Any]:
    """Return a parser for one word. It gives a number if `hint` allows one, or else the word."""
    types = value_types(hint)
    if int not in types:
        return lambda word: word

    def read_number(word: str) -> Any:
        if str in types and not re.fullmatch(WHOLE, word.strip()):
            return word
        if RelativeNumber in types and is_signed(word):
            return RelativeNumber(whole(word))
        return whole(word)

    return read_number


def _read_parts(field: Field, word: str) -> tuple[Any, ...]:
    hints = get_args(field.type)
    parts = re.split(PARTS, word.strip())
    if len(parts) != len(hints):
        raise BadUsage(f"{shortened(word)!r} is not {field.shape}, as whole numbers.")
    return tuple(_word_reader(hint)(part) for hint, part in zip(hints, parts, strict=True))


def _read_pairs(field: Field, words: Sequence[str]) -> dict[str, Any]:
    value_hint = get_args(field.type)[1]
    if value_types(value_hint) == [str]:
        return assignments(words)
    numbers: dict[str, Any] = {}
    for word in words:
        pairs = list(re.finditer(NUMBER_PAIR, word[:LONGEST_PAIRS]))
        if not pairs or "".join(pair[0] for pair in pairs) != word:
            raise BadUsage(f"{shortened(word)!r} is not NAME=NUMBER.")
        for pair in pairs:
            name, number = pair.groups()
            if name in numbers:
                raise BadUsage(f"{name} is given twice.")
            numbers[name] = _word_reader(value_hint)(number)
    return numbers
