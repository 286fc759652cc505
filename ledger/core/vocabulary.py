"""What every game's commands and events are made of."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from types import ModuleType
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from msgspec import Meta, Struct
from msgspec.structs import asdict

from ledger.core import limits
from ledger.core.hints import Suggest
from ledger.core.text import listed
from ledger.core.usage import Fresh, Usage


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """An immutable struct. Defaults are not stored, so they are part of the format."""


class Command(Value, tag_field="do"):
    """Something that the table asks for. Each has a short lower-case tag."""

    # Undoing a roll and making another of its family is a second try. By default, the tag's
    # first word is the family.
    family: ClassVar[str] = ""
    usage: ClassVar[Usage | None] = None  # None for one that only the ledger itself makes
    grave: ClassVar[bool] = False  # a player cannot take it back
    at_once: ClassVar[bool] = False  # its rule takes several targets together, not one by one

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        """Whether whoever plays these characters may give this, if players may at all.

        To say why not, raise `ForTheGM`.
        """
        return getattr(self, "who", None) in own

    def public_part(self, table: Any) -> "Command | None":
        """What players may see of this command: itself, a part of it, or nothing."""
        return self

    def with_library(self, library: Any, table: Any) -> Self:
        """This command with the numbers that the GM's library has for the names in it."""
        return self

    def before_matching(self, table: Any, known: Callable[[str], Collection[str]]) -> Self:
        """This command before its names are matched. `known` gives the names of a kind."""
        return self

    def likely(self, table: Any) -> Collection[str]:
        """The targets to prefer, where what was typed could be several."""
        return ()

    def from_seat(self, table: Any, own: Collection[str]) -> Self:
        """This command with what a player need not say, since their seat says it."""
        return self

    def as_given(self) -> Self:
        """This command with whatever `before_matching` moved put back where people give it."""
        return self

    def after_matching(self, table: Any) -> Self:
        """This command with any names matched that a `Named` field cannot describe."""
        return self

    def correcting(self, old: "Command") -> Self:
        """This command in another's place, with any typed result of that one's that it lacks."""
        return self

    def as_meant(self, then: Any, now: Any, same: "Counterparts") -> Self:
        """This command, which was given on one table, about the same things on another.

        A correction, a merge and a request each decide a command on a table that has changed. One
        that means "the latest" has to say which that was, or raise a refusal if it is gone.
        """
        return self

    def carried(self, there: Any, here: Any, named_here: Callable[[str], str]) -> Self:
        """This command for a merge, kept from whatever only this copy has. It may raise a refusal.

        Unlike a correction, a merge must not let "all" or "the latest" take in something new.
        """
        return self

    def once(self, events: Sequence["Event"]) -> Iterable[tuple[str, str]]:
        """What this step does that would hardly happen twice, as (character or "", what).

        A merge stops to ask when both copies have the same.
        """
        return ()

    def remarks(self) -> Iterable[str]:
        """Sentences for the entry's line, about what was given by hand and no event tells."""
        return ()

    @property
    def calls_a_result(self) -> bool:
        """Whether it takes someone's word for a roll, though none of its events is a roll."""
        return False

    def roller(self, role: str) -> str:
        """Whose die this is, among those that the command rolls. "" is the GM."""
        return getattr(self, "who", None) or ""


class Counterparts(NamedTuple):
    """What a name and an entry's number have become. Only a merge changes them."""

    name: Callable[[str], str] = str
    entry: Callable[[int], int] = int


class Voice(IntEnum):
    """How an event is told. An entry's headline is its first event of the lowest voice."""

    PLAIN = 0
    QUIET = 1  # told only as a headline, since the changed values already say it
    ASIDE = 2  # a consequence, told after the headline


class Blow(NamedTuple):
    """A moment of a fight, for a recap. `by` is "" if it is not known who struck."""

    by: str
    at: tuple[str, ...]
    hp: int = 0  # that it marked
    fell: bool = False


class Event(Value, tag_field="is"):
    """A fact with its result. Replay applies events and never decides again."""

    # Its words, with {fields} filled in. One that needs more than that overrides `tell`.
    says: ClassVar[str | None] = None
    rule: ClassVar[str] = ""  # the rule behind it, for an audit
    milestone: ClassVar[bool] = False  # kept by `replay --brief`
    is_roll: ClassVar[bool] = False
    landmark: ClassVar[str] = ""  # "fight", "rest", "fall" or "death": a turn in a session's story

    def apply(self, table: Any) -> Any:
        """The state after this event."""
        return table

    def tell(self) -> str:
        """This fact in the game's own words, or "" if it needs none."""
        values = asdict(self).items()
        words = {name: listed(each) if isinstance(each, tuple) else each for name, each in values}
        return (self.says or "").format_map(words)

    def explain(self) -> str:
        return self.rule

    def suggests(self) -> tuple[Suggest, ...]:
        """Commands that may follow, each with why. The answer shows them once."""
        return ()

    def is_secret(self, table: Any) -> bool:
        """Whether this goes in the hidden part. A secret event may change only secret things."""
        return False

    def new_words(self) -> tuple[str, ...]:
        """The GM's own words in this, which may have been meant as a secret: a text, or new names.

        Players' screens stop showing them once the step is taken back.
        """
        return ()

    def voice(self) -> Voice:
        return Voice.PLAIN

    def facts(self) -> dict[str, Any]:
        """Keys for the JSON answer, such as `total` and `outcome`."""
        return {}

    def blow(self) -> Blow | None:
        """Its part in a fight, if it has one."""
        return None


class Quiet(Event):
    def voice(self) -> Voice:
        return Voice.QUIET


class Aside(Event):
    def voice(self) -> Voice:
        return Voice.ASIDE


class RollEvent(Event):
    """The result of a roll or a hand, as statistics and exports see it. `who` is "" for the GM."""

    is_roll = True
    who: str

    def sort(self) -> str:
        """What sets this roll apart from others of its command, so that it is not their retry."""
        return ""

    def aim(self) -> tuple[str, ...]:
        """What was rolled, and at whom. Only a roll with the same aim is shown as a second try."""
        return ()

    def tallies(self) -> dict[str, str]:
        """What this roll counts toward in `stats`, as heading: row."""
        return {}


Word = Annotated[str, Meta(max_length=limits.NAME)]
NewName = Annotated[Word, Fresh]
Text = Annotated[str, Meta(max_length=limits.TEXT)]
Amount = Annotated[int, Meta(ge=1, le=limits.NUMBER)]
Count = Annotated[int, Meta(ge=0, le=limits.NUMBER)]
Modifier = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
EntryNumber = Annotated[int, Meta(ge=1, le=2**53)]

V = TypeVar("V", bound=Value)


def tag_of(value: Value | type[Value]) -> str:
    return str(value.__struct_config__.tag)


def is_shared(declaration: Any) -> bool:
    """Return whether a class or a function is the ledger's own, as opposed to a game's."""
    module: str = declaration.__module__
    return module.startswith(("ledger.core.", "ledger.mechanics."))


def tagged(base: type[V], modules: Iterable[ModuleType]) -> Iterator[tuple[str, type[V]]]:
    """Yield the subclasses of `base` that these modules define or import, each with its tag.

    A class that was given no tag, such as a base class, is skipped. msgspec tags such a class with
    its own name, which is never in lower case.
    """
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, type) and issubclass(value, base):
                tag = tag_of(value)
                if tag.islower():
                    yield tag, value


def declared(base: type[V], modules: Iterable[ModuleType]) -> dict[str, type[V]]:
    """Return the commands or the events in these modules, by tag.

    A game's own class replaces a shared class with the same tag.
    """
    classes: dict[str, type[V]] = {}
    for tag, struct in tagged(base, modules):
        if tag not in classes or not is_shared(struct):
            classes[tag] = struct
    return classes
