"""What a game's `@reminds` functions are told about the step that was just made."""

from typing import Generic, TypeVar

from msgspec import Struct

from ledger.core.entry import Step
from ledger.mechanics.library import Library

T = TypeVar("T")


class Outcome(Struct, Generic[T], frozen=True):
    """A step, with the state before and after it. For players, none of this holds a secret."""

    step: Step
    before: T
    after: T
    library: Library
