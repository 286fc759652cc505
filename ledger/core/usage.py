"""Declares how a command is typed and who may give it. Every front end is derived from this.

A *syntax* is a pattern such as "away NAME". A *place* is one word of that pattern, and a *shape* is
the placeholder for a field's value, such as NAME. A *mark* is metadata in an `Annotated` type.
"""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from inspect import get_annotations
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Protocol,
    Union,
    get_args,
    get_origin,
)

from msgspec import NODEFAULT, Struct

Giver = Literal["gm", "players"]
PLAYERS: Giver = "players"

# The shape of the place in a syntax that holds the faces of real dice.
FACES = "FACES"
# The shape of a place that holds another command, or a part of one.
COMMAND = "COMMAND"
# For a field that can name several targets, as in `mira,bram`:
# the field that holds the first target -> the field that holds the other targets.
OTHER_TARGETS = {"who": "also", "vs": "vs_also"}

# field name -> the unparsed words that were given for that field
Given = dict[str, list[str]]


class Ask(Struct, frozen=True):
    """Marks a command's field as one that people give, and says how they give it.

    The field is the option `--its-name`, unless the command's syntax has a place for it.
    """

    help: str
    flags: str = ""  # More flags, as in "-m". If the first is long, it replaces `--its-name`.
    shape: str = ""  # The placeholder for the value, as in "NAME".
    label: str = ""  # What a refusal calls the field.
    read: Callable[[str], Any] | None = None  # Parses a word, where the type is not enough.
    names: str = ""  # The kind of name to suggest, in a field that allows other words too.
    typing: str = ""  # Extra help on typing the value, which `--help` shows and a form omits.
    once: bool = False  # The field is a list, but is given as one word.
    counted: bool = False  # The field is a number, which is given by repeating its flag.
    gm: bool = False  # Only the GM may give the field, even in a command that players may give.
    title: str = ""  # What a form calls the field, if not its label.


class Named(Struct, frozen=True):
    """Marks a field that names an existing thing. What is typed is matched to a known name."""

    kind: str


class Labels(dict[str, str]):
    """The names that a field may hold, each with the label that a form shows for it."""


class Fresh:
    """Marks a field that gives something a new name, which is tidied before it is stored."""


class Lookup(Protocol):
    """The questions that a shorthand may ask the campaign. Each returns an entry's number."""

    def session_start(self, session: int) -> int: ...

    def secret_countdown(self, name: str) -> int: ...


# A shorthand assigns a line's positional words to fields, for a command whose syntax is too free
# to be read by position alone. It gets those words and the options that were given, and yields
# (field name, word) pairs.
Shorthand = Callable[[list[str], Given, Lookup], Iterable[tuple[str, str]]]


class Usage(Struct, frozen=True):
    """How a command is typed.

    `syntax` looks like "death NAME avoid [FACES...]". A word in lower case is typed literally,
    and a word in capitals is the shape of a field.
    """

    section: str
    syntax: str
    examples: tuple[str, ...]
    by: Giver = "gm"  # For PLAYERS, `Command.allowed` decides which players.
    rolls: bool = False  # The command takes the faces of real dice.
    shorthand: Shorthand | None = None
    extra: Any = None  # A struct of further options, which only the shorthand reads.


class Section(Struct, frozen=True):
    """A heading in the help. Call it to make the `usage` of a command that goes under it."""

    title: str

    def __call__(self, syntax: str, *examples: str, **more: Any) -> Usage:
        return Usage(self.title, syntax, examples or (syntax,), **more)


# "many" is a list of any length, "parts" is a fixed number of values, such as two thresholds,
# and "pairs" is a dict.
Kind = Literal["flag", "number", "text", "many", "parts", "pairs"]


class Field(Struct, frozen=True):
    """Everything that is declared about one field of a command."""

    name: str
    hint: Any  # The whole type annotation.
    default: Any  # NODEFAULT if there is none.
    ask: Ask | None
    named: str | None  # The kind of name that the field holds, from its `Named` mark.
    fresh: bool
    type: Any  # The value's type without annotations or None. For a union, its first member.

    @property
    def required(self) -> bool:
        """Return whether the struct has no default for this field."""
        return self.default is NODEFAULT

    @property
    def must_be_given(self) -> bool:
        """Return whether people have to give this field. One that may be None can be left out."""
        return self.required and NoneType not in get_args(self.hint)

    @property
    def kind(self) -> Kind:
        if self.type is bool:
            return "flag"
        if self.type is int:
            return "number"
        container = get_origin(self.type)
        if container is tuple:
            return "many" if get_args(self.type)[-1] is ... else "parts"
        return "pairs" if container is dict else "text"

    @property
    def gm_only(self) -> bool:
        """Return whether only the GM may give this field."""
        return bool(self.ask and self.ask.gm)

    @property
    def takes_a_value(self) -> bool:
        """Return whether a value follows this field's flag."""
        return self.type is not bool and not (self.ask and self.ask.counted)

    @property
    def repeats(self) -> bool:
        """Return whether a line may give this field more than once."""
        ask = self.ask or Ask("")
        return ask.counted or (self.kind in ("many", "pairs") and not ask.once)

    @property
    def flags(self) -> list[str]:
        """Return the field's flags, with the main one first."""
        declared = self.ask.flags.split() if self.ask else []
        if declared and declared[0].startswith("--"):
            return declared
        return [f"--{self.name.replace('_', '-')}", *declared]

    @property
    def shape(self) -> str:
        """Return the placeholder that stands for the value in a syntax or in the help."""
        if self.ask and self.ask.shape:
            return self.ask.shape
        if self.choices:
            return "|".join(self.choices)
        return {"number": "N", "pairs": "NAME=N"}.get(self.kind, self.name.upper())

    @property
    def label(self) -> str:
        return (self.ask and self.ask.label) or self.name.replace("_", " ")

    @property
    def choices(self) -> tuple[str, ...]:
        """Return the values of a field whose type is a `Literal`."""
        return get_args(self.type) if get_origin(self.type) is Literal else ()


def value_types(hint: Any) -> list[Any]:
    """Return the types that a value may have, without their annotations and without None."""
    if get_origin(hint) is Annotated:
        return value_types(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [value_type for member in get_args(hint) for value_type in value_types(member)]
    return [] if hint is NoneType else [hint]


@cache
def fields_of(struct: Any) -> dict[str, Field]:
    """Return the fields of a struct class by name, in the order of their declaration."""
    # `typing.get_type_hints` would copy every nested annotation, which slows each start.
    hints = ChainMap(*(get_annotations(base, eval_str=True) for base in struct.__mro__))
    names = struct.__struct_fields__
    # msgspec lists defaults only for the last fields.
    defaults = dict(zip(reversed(names), reversed(struct.__struct_defaults__), strict=False))
    return {name: _field(name, hints[name], defaults.get(name, NODEFAULT)) for name in names}


def _field(name: str, hint: Any, default: Any) -> Field:
    ask, named, fresh = None, None, False
    # The outermost mark comes last, so a field's own help replaces the help of its type.
    for mark in _marks(hint):
        if isinstance(mark, Ask):
            ask = mark
        elif isinstance(mark, Named):
            named = mark.kind
        else:
            fresh = True
    return Field(name, hint, default, ask, named, fresh, value_types(hint)[0])


def _marks(hint: Any) -> Iterator[Any]:
    """Yield every `Ask`, `Named` and `Fresh` in a type annotation, innermost first."""
    for part in get_args(hint):
        if isinstance(part, Ask | Named) or part is Fresh:
            yield part
        else:
            yield from _marks(part)


class SyntaxWord(Struct, frozen=True):
    """One word of a command's syntax. A word that has no field is typed literally."""

    shape: str
    field: Field | None
    optional: bool
    rest: bool  # This place takes all the remaining words.


@cache
def places_of(command: Any) -> tuple[SyntaxWord, ...]:
    """Return the words of a command's syntax, each with the field that has its shape."""
    unplaced = [field for field in fields_of(command).values() if field.ask]
    places = []
    for word in command.usage.syntax.split():
        shape = word.strip("[].")
        placed = next((field for field in unplaced if field.shape == shape), None)
        unplaced = [field for field in unplaced if field is not placed]
        places.append(SyntaxWord(shape, placed, word.startswith("["), "..." in word))
    return tuple(places)
