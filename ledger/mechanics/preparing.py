"""Describes the GM's preparation as data, so that a page can draw it for any game.

A *plan* is something that the GM puts together in secret and starts later, such as an encounter. A
*use* is something that the GM can do with a listing of the library, such as to equip a weapon.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value
from ledger.mechanics.library import Listing


class Use(Value):
    """A button on a listing."""

    heading: str  # as in "Equip"
    label: str  # as in "Mira"
    suggest: Suggest | None  # None if it is done already, as when Mira holds that weapon
    detail: str = ""
    who: str = ""  # the character whom it is for
    short: str = ""  # if given, a list has a button with this label beside the listing's name
    warning: str = ""  # if given, the page shows this and asks first, and then goes to the table


class Part(Value):
    """Several of one thing in a plan."""

    name: str
    caption: str
    count: int
    recount: Suggest  # a command whose field `count` is left for the page to fill in
    remove: Suggest


class Budget(Value):
    """What a plan costs, and what it may cost."""

    unit: str  # as in "Battle Points"
    spent: int
    limit: int
    terms: Sequence[str] = ()  # how the limit adds up


class Plan(Value):
    name: str
    parts: Sequence[Part]
    budget: Budget | None
    # These three are offered only once the plan has a part.
    start: Suggest
    rename: Suggest
    discard: Suggest


class Planner(Struct, frozen=True):
    """The kind of plan that a game has. Its functions are called with the game's state."""

    noun: str  # as in "encounter"
    hint: str  # says how to begin one
    names: Callable[[Any], Iterable[str]]  # those of the plans that are staged
    plan: Callable[[Any, str], Plan]  # the plan of this name, which has no parts if it is new


class Preparation(Struct, frozen=True):
    """The value of `PREPARATION` in the module that `Game(preparing=...)` names."""

    # Called with the state, a listing, and the name of the plan that the GM is working on.
    uses: Callable[[Any, Listing[Any], str], Iterable[Use]] = lambda table, listing, plan: ()
    planner: Planner | None = None
