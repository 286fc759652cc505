"""How a command is typed and who may give it. Every front end is derived from this."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Protocol,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from msgspec import NODEFAULT

Giver = Literal["gm", "players"]
PLAYERS: Giver = "players"


class Ask(NamedTuple):
    """Marks a command's field as one that people give, and says how.

    A field is an option, `--its-name`, unless the command's syntax gives it a place.
    """

    help: str
    flags: str = ""  # further flags, as in "-m". A long one takes the place of `--its-name`
    shape: str = ""  # what stands for its value, as in "NAME"
    label: str = ""  # what a refusal calls it
    read: Callable[[str], Any] | None = None  # for a value that its type does not explain
    names: str = ""  # the kind of name to offer, where other words are allowed too
    once: bool = False  # a list that comes as one word
    counted: bool = False  # a number that is given by repeating a flag
    gm: bool = False  # only the GM gives it, even in a command that is the players'


class Named(NamedTuple):
    """Marks a command's field as the name of something, matched as people type it."""

    kind: str


class Fresh:
    """Marks a command's field as a name being given, which is tidied before it is stored."""


class Lookup(Protocol):
    """What a shorthand may ask of the campaign."""

    def session_start(self, session: int) -> int: ...

    def secret_countdown(self, name: str) -> int: ...


# Sorts a line's loose words into fields, as (field, word). It is told what options were given.
Shorthand = Callable[[list[str], dict[str, list[str]], Lookup], Iterable[tuple[str, str]]]


class Usage(NamedTuple):
    """`syntax` is as in "death NAME avoid [FACES...]": plain words, and the shapes of fields."""

    section: str
    syntax: str
    examples: tuple[str, ...]
    by: Giver = "gm"  # `Command.allowed` says which of the players
    rolls: bool = False  # it takes the faces of real dice
    shorthand: Shorthand | None = None
    extra: Any = None  # a struct of further options, for the shorthand


class Section(NamedTuple):
    """A heading in the help. Call it for the `usage` of a command that goes under it."""

    title: str

    def __call__(self, syntax: str, *examples: str, **more: Any) -> Usage:
        return Usage(self.title, syntax, examples or (syntax,), **more)


Kind = Literal["flag", "number", "text", "many", "parts", "pairs"]


class Field(NamedTuple):
    """All that is declared about one field of a command."""

    name: str
    hint: Any
    required: bool
    ask: Ask | None
    named: str | None  # the kind of name that it holds
    fresh: bool
    type: Any  # the first that its value may have

    @property
    def kind(self) -> Kind:
        first = self.type
        if get_origin(first) is tuple:
            return "many" if get_args(first)[-1] is ... else "parts"
        if get_origin(first) is dict:
            return "pairs"
        return "flag" if first is bool else "number" if first is int else "text"

    @property
    def is_gms(self) -> bool:
        return bool(self.ask and self.ask.gm)

    @property
    def takes_a_value(self) -> bool:
        return self.kind != "flag" and not (self.ask and self.ask.counted)

    @property
    def repeats(self) -> bool:
        ask = self.ask or Ask("")
        return ask.counted or (self.kind in ("many", "pairs") and not ask.once)

    @property
    def flags(self) -> list[str]:
        given = self.ask.flags.split() if self.ask else []
        own = [] if given and given[0][:2] == "--" else [f"--{self.name.replace('_', '-')}"]
        return own + given

    @property
    def shape(self) -> str:
        usual = {"number": "N", "pairs": "NAME=N"}.get(self.kind, self.name.upper())
        return (self.ask and self.ask.shape) or "|".join(self.choices) or usual

    @property
    def label(self) -> str:
        return (self.ask and self.ask.label) or self.name.replace("_", " ")

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()


def options(hint: Any) -> list[Any]:
    """The types that a value may have, without their marks, and without None."""
    if get_origin(hint) is Annotated:
        return options(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [each for part in get_args(hint) for each in options(part)]
    return [] if hint is NoneType else [hint]


@cache
def fields_of(struct: Any) -> dict[str, Field]:
    hints = get_type_hints(struct, include_extras=True)
    names, defaults = struct.__struct_fields__, struct.__struct_defaults__
    optional = {
        n for n, each in zip(names[::-1], defaults[::-1], strict=False) if each is not NODEFAULT
    }
    found = {}
    for name in names:
        marks = list(_marks(hints[name]))
        ask = next((mark for mark in marks[::-1] if isinstance(mark, Ask)), None)
        named = next((mark.kind for mark in marks[::-1] if isinstance(mark, Named)), None)
        found[name] = Field(
            name,
            hints[name],
            name not in optional,
            ask,
            named,
            Fresh in marks,
            options(hints[name])[0],
        )
    return found


def _marks(hint: Any) -> Iterator[Any]:
    """Inner marks come first, so that a field's own help outranks that of its type."""
    for part in get_args(hint):
        if isinstance(part, Ask | Named) or part is Fresh:
            yield part
        else:
            yield from _marks(part)


class SyntaxWord(NamedTuple):
    """One word of a command's syntax. With no field, it is typed as it stands."""

    shape: str
    field: Field | None
    optional: bool
    rest: bool  # it takes all the words that are left


FACES = "FACES"
# The shape of a place that holds another command, or a part of one.
COMMAND = "COMMAND"
# A field that can name several holds the first, and its partner holds the others.
FURTHER = {"who": "also", "vs": "vs_also"}


@cache
def places_of(command: Any) -> tuple[SyntaxWord, ...]:
    free = [field for field in fields_of(command).values() if field.ask]
    places = []
    for word in command.usage.syntax.split():
        shape = word.strip("[].")
        field = next((each for each in free if each.shape == shape), None)
        free = [each for each in free if each is not field]
        places.append(SyntaxWord(shape, field, word[0] == "[", "..." in word))
    return tuple(places)
