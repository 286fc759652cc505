"""What a game has to say that is no part of any entry."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.core.entry import Step
from ledger.mechanics.library import Library
from ledger.mechanics.panel import Underway

T = TypeVar("T")


class Outcome(NamedTuple, Generic[T]):
    """A step that was just made. For players, none of this holds a secret."""

    step: Step
    before: T
    after: T
    library: Library


class Seen(NamedTuple):
    sections: tuple[Underway, ...]
    facts: dict[str, Any]  # for `--json`


class View(NamedTuple):
    """Typed like a command, as in `encounter list`, but it only looks."""

    words: str
    help: str
    look: Callable[[Any], Seen]
