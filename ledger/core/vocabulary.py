"""Defines the base classes of every game's commands and events, and the types of their fields.

`table` is always the game's state. To *tell* an event is to narrate it as a sentence, and an
entry's *headline* is the sentence that comes first. A *second try* is a roll that is made after the
same character's roll was taken back.
"""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from types import ModuleType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    Protocol,
    Self,
    TypeVar,
    dataclass_transform,
)

from msgspec import Meta, Struct
from msgspec.structs import asdict

from ledger.core import limits
from ledger.core.hints import Suggest
from ledger.core.text import listed
from ledger.core.usage import Fresh, Usage

C = TypeVar("C", bound="Command")


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """An immutable struct. A field at its default is not stored, so a default must never change."""


class Matcher(Protocol):
    """Turns the names that people type into the full names in the state, for `Command.resolve`."""

    def match(self, command: C, prefer: Collection[str] = ()) -> C:
        """Return the command with each `Named` field matched, or refuse.

        Where a typed target could be several names, a name in `prefer` wins.
        """

    def known(self, kind: str, command: "Command") -> Collection[str]:
        """Return the names that a field of this kind may hold."""


class Command(Value, tag_field="do"):
    """An action that the GM or a player asks for. Each command has a short lower-case tag.

    Most commands override none of these methods. Rarer needs have base classes of their own in
    `ledger/core/hooks.py`, which also gives the order in which everything runs.
    """

    usage: ClassVar[Usage | None] = None  # None for a command that only the ledger itself gives
    grave: ClassVar[bool] = False  # whether it is too serious for a player to undo
    at_once: ClassVar[bool] = False  # its rule runs once for all targets, and not once for each
    # A roll that is made after another of the same family was undone is flagged as a second try.
    # The default family is the first word of the tag.
    family: ClassVar[str] = ""

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        """Return whether the player who owns these characters may give this command.

        It is asked only if `usage` has `by=PLAYERS`. To give a reason, raise `ForTheGM`.
        """
        return getattr(self, "who", None) in own

    def public_part(self, table: Any) -> "Command | None":
        """Return what players may see of this command: itself, a copy with less in it, or None."""
        return self

    def remarks(self) -> Iterable[str]:
        """Return sentences for the entry's line, about any option that no event mentions."""
        return ()

    def resolve(self, table: Any, matcher: Matcher) -> Self:
        """Return this command as it will be stored, with its names in full.

        Override this to rewrite or refuse what was typed, before or after `matcher.match`.
        """
        return matcher.match(self)

    def as_given(self) -> Self:
        """Return this stored command as someone would type it, if `resolve` moved any value."""
        return self

    def roller(self, role: str) -> str:
        """Return the character who rolls this command's die with this role, or "" for the GM."""
        return getattr(self, "who", None) or ""

    @property
    def calls_a_result(self) -> bool:
        """Return whether this command states a roll's result, although it has no `RollEvent`."""
        return False


class Voice(IntEnum):
    """How prominently an event is told. The first event with the lowest voice is the headline."""

    PLAIN = 0
    QUIET = 1  # told only if it is the headline, because the changed values already show it
    ASIDE = 2  # a consequence, which is told after the headline


class Blow(Struct, frozen=True):
    """One attack or hit in a fight, for a recap."""

    by: str  # "" if the attacker is not known
    at: tuple[str, ...]  # its targets
    hp: int = 0  # the HP that it marked
    fell: bool = False  # whether it took its target out of the fight


Colour = Literal["", "green", "gold", "purple", "red"]


class CardRow(Struct, frozen=True):
    """One side's playing cards, as they lie on the table."""

    label: str  # whose they are, and what they add up to
    cards: tuple[str, ...]  # as in "K♥". A card that is face down is ""


class Score(Struct, frozen=True):
    """A roll or some damage as a result card shows it, on the page and in Discord."""

    title: str  # who did what, as in "Mira rolls Agility"
    total: int | str | None  # the large figure
    outcome: str = ""  # as in "Success with Hope"
    colour: Colour = ""
    working: str = ""  # the small print: the sum, and anything else that the sentence says
    rows: tuple[CardRow, ...] = ()  # a page draws these cards, so `working` has to name them too


class Event(Value, tag_field="is"):
    """A fact, together with its result. A replay applies events, and never runs a rule again."""

    # Its sentence, in which {field} stands for a field. Override `tell` if that is not enough.
    says: ClassVar[str | None] = None
    rule: ClassVar[str] = ""  # the rule behind it, which an audit shows
    milestone: ClassVar[bool] = False  # `replay --brief` keeps it
    is_roll: ClassVar[bool] = False
    # What a recap marks it as: "fight", "rest", "fall", "death", "retirement", "level" or "loot".
    landmark: ClassVar[str] = ""

    def apply(self, table: Any) -> Any:
        """Return the state after this event."""
        return table

    def tell(self) -> str:
        """Return this event as a sentence in the game's words, or "" if it needs none."""
        words = {
            name: listed(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
        }
        return (self.says or "").format_map(words)

    def for_a_recap(self) -> str:
        """Return this milestone's sentence without its bookkeeping, or "" if it is all that."""
        return self.tell()

    def explain(self) -> str:
        """Return the rule behind this event, for an audit."""
        return self.rule

    def suggests(self) -> tuple[Suggest, ...]:
        """Return commands that may follow, each with its reason. Only the answer shows them."""
        return ()

    def is_secret(self, table: Any) -> bool:
        """Return whether players must not see this event. If so, it may change only secrets."""
        return False

    def new_words(self) -> tuple[str, ...]:
        """Return any free text or new names in this event.

        The GM may have meant them to be secret, so the players' screens stop showing them if the
        step is undone.
        """
        return ()

    def voice(self) -> Voice:
        return Voice.PLAIN

    def facts(self) -> dict[str, Any]:
        """Return extra keys for the JSON answer, such as `total` and `outcome`."""
        return {}

    def score(self) -> Score | None:
        """Return this event as a result card shows it, in place of its sentence."""
        return None

    def blow(self) -> Blow | None:
        """Return this event's part in a fight, if it has one."""
        return None


class Quiet(Event):
    """An event that is told only if its entry has nothing else to tell."""

    def voice(self) -> Voice:
        return Voice.QUIET


class Aside(Event):
    """An event that is told after its entry's headline, as a consequence."""

    def voice(self) -> Voice:
        return Voice.ASIDE


class RollEvent(Event):
    """The result of a roll or a hand of cards. Statistics and exports count these."""

    is_roll = True
    who: str  # "" for the GM

    def score(self) -> Score | None:
        return Score(self.who or "The GM", self.facts().get("total"), working=self.tell())

    def sort(self) -> str:
        """Return the kind of roll, if a command makes several kinds, such as reactions.

        A roll is never a second try at a roll of another kind.
        """
        return ""

    def aim(self) -> tuple[str, ...]:
        """Return what was rolled and at whom. A second try needs the same aim as the first."""
        return ()

    def tallies(self) -> dict[str, str]:
        """Return where `stats` counts this roll: section heading -> row label."""
        return {}


# The types of commands' fields. Their limits are checked before a rule runs.
Word = Annotated[str, Meta(max_length=limits.NAME)]
NewName = Annotated[Word, Fresh]
Text = Annotated[str, Meta(max_length=limits.TEXT)]
Amount = Annotated[int, Meta(ge=1, le=limits.NUMBER)]
Count = Annotated[int, Meta(ge=0, le=limits.NUMBER)]
Modifier = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
EntryNumber = Annotated[int, Meta(ge=1, le=2**53)]

V = TypeVar("V", bound=Value)


def tag_of(value: Value | type[Value]) -> str:
    """Return the tag under which a command or an event is stored."""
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
