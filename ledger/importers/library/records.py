"""One entry of a library file, as every reader hands it over."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ledger.core.refusals import Refusal

T = TypeVar("T")
Json = dict[str, Any]

NEEDED: Any = object()


class BadField(Refusal):
    """A field that cannot be used. Whoever catches this adds the file and the entry."""

    def __init__(self, field: str, cause: str, hint: str = "") -> None:
        super().__init__(f"{field}: {cause}", hint)


class Feature(NamedTuple):
    name: Any
    text: Any
    form: Any = ""  # action, reaction or passive
    cost: Mapping[str, Any] = {}  # if the file gives it apart from the text


class Record(NamedTuple):
    """`fields` go by the keys of our own TOML, and `labels` are the file's words for them."""

    kind: str
    place: str  # as in "entry 3" or "line 4"
    fields: Json
    labels: Mapping[str, str] = {}
    features: Sequence[Feature] = ()
    bonuses: Mapping[str, int] = {}  # those that the file gives as numbers
    fault: BadField | None = None
    unfit: str = ""  # why it is left out, though nothing is wrong with the file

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
    return re.sub(r"[\W_]+", "", label.casefold()).replace("armour", "armor")


def picked(entry: Json, keys: Mapping[str, str]) -> tuple[Json, dict[str, str]]:
    """A record's fields and labels. `keys` gives the file's key for each of ours."""
    spelled = {key_of(label): label for label in entry}
    labels = {ours: spelled.get(key_of(theirs), theirs) for ours, theirs in keys.items()}
    return {ours: entry.get(label) for ours, label in labels.items()}, labels


def tables(value: Any, label: str) -> list[Json]:
    if not isinstance(value or [], list) or not all(isinstance(each, dict) for each in value or ()):
        raise BadField(label, "it is not a list of things with a name and a text.")
    return [{key_of(key): part for key, part in each.items()} for each in value or ()]
