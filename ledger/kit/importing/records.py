"""One entry of a library file, as every reader hands it over."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from ledger.core.refusals import Refusal

T = TypeVar("T")
Json = dict[str, Any]

NEEDED: Any = object()
UNKNOWN_ENTRY = "it is no adversary, weapon, armor, class or card in a layout that can be read"
OTHER_LAYOUT = "it is in another tool's layout"


class BadField(Refusal):
    """A field that cannot be used. Whoever catches this adds the file and the entry."""

    def __init__(self, field: str, cause: str, hint: str = "") -> None:
        super().__init__(f"{field}: {cause}", hint)


class Feature(NamedTuple):
    name: Any
    text: Any
    form: Any = ""  # action, reaction or passive
    cost: Mapping[str, Any] = {}  # if the file gives it apart from the text
    action_cost: Mapping[str, Any] = {}  # what another tool charges, for a text that names no cost
    has_action: bool = False  # another tool has a button for it, whatever its form
    standing: bool = True  # false if the file says that its bonuses are not always on
    standard: str | None = None  # the standard feature that it is, if its name does not tell


class Record(NamedTuple):
    """`fields` go by the keys of our own TOML, and `labels` are the file's words for them."""

    kind: str  # "" for an entry that the library cannot hold, or cannot read
    place: str  # as in "entry 3" or "line 4"
    fields: Json
    labels: Mapping[str, str] = {}
    features: Sequence[Feature] = ()
    bonuses: Mapping[str, int] = {}  # those that the file gives as numbers
    fault: BadField | None = None
    unfit: str = ""  # why it is left out, though nothing is wrong with the file
    unread: Sequence[str] = ()  # the file's fields that were left, though they could hold a rule
    warnings: Sequence[str] = ()  # whatever else of the entry is not in the record

    def get(self, key: str, read: Callable[[Any], T], default: T = NEEDED) -> T:
        value, label = self.fields.get(key), self.labels.get(key, key)
        if value is None or (isinstance(value, str) and not value.strip()):
            if default is NEEDED:
                raise BadField(label, "it is missing.")
            return default
        return checked(label, read, value)


def checked(label: str, read: Callable[[Any], T], value: Any) -> T:
    try:
        return read(value)
    except Refusal as refusal:
        raise BadField(label, refusal.cause, refusal.hint) from None


def key_of(label: str) -> str:
    """`Motives and Tactics`, `motivesAndTactics` and `motives_and_tactics` are one key."""
    return _key_of(label[:200])


@lru_cache(maxsize=4096)
def _key_of(label: str) -> str:
    return re.sub(r"[\W_]+", "", label.casefold()).replace("armour", "armor")


def not_kept(kinds: str) -> str:
    return f"the library keeps no {kinds}"
