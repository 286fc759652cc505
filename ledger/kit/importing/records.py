"""Defines `Record`: one item of a library file, such as an adversary, before it is validated.

An "entry" here is such an item, and not an entry of the campaign. A valid record becomes a
*listing*, which the library stores. A *shelf* is one kind of listing.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from ledger.core.refusals import Refusal
from ledger.core.text import listed

T = TypeVar("T")
Json = dict[str, Any]

REQUIRED: Any = object()
MOST_FIELDS_NAMED = 20
# If every record of a file is skipped for this reason, the report names only the file.
UNRECOGNIZED = "the library does not recognize its kind or its layout"


class BadField(Refusal):
    """A field that cannot be used. The importer adds the file and the entry to the message."""

    def __init__(self, field: str, cause: str, hint: str = "") -> None:
        super().__init__(f"{field}: {cause}", hint)


class Record(Struct):
    """One entry of a file. A game may subclass this to pass more from its file to its listing."""

    kind: str  # one of the game's shelves, or "" for an entry that the library cannot hold
    place: str  # where it is in its file, as in "entry 3" or "line 4"
    fields: Json  # unvalidated values, under the game's own keys
    labels: dict[str, str] = {}  # key in `fields` -> the file's own name for it, for messages
    fault: BadField | None = None  # an error in this entry, which `--skip-bad` may skip
    skip_reason: str = ""  # why the entry is left out, though the file has no error
    other_layout: bool = False  # whether it is left out because another tool's layout is used
    unread: list[str] = []  # the fields that were not read, but that could hold a rule

    def get(self, key: str, parse: Callable[[Any], T], default: T = REQUIRED) -> T:
        """Parse a field. If it is missing or blank, return the default, or refuse without one."""
        value = self.fields.get(key)
        label = self.labels.get(key, key)
        if value is None or (isinstance(value, str) and not value.strip()):
            if default is REQUIRED:
                raise BadField(label, "it is missing.")
            return default
        return parse_field(label, parse, value)

    def feature_texts(self) -> Sequence[Any]:
        """Return the feature texts that are kept outside `fields`, for the check on size limits."""
        return ()


def parse_field(label: str, parse: Callable[[Any], T], value: Any) -> T:
    """Parse a value, and name its field if it is refused."""
    try:
        return parse(value)
    except Refusal as refusal:
        raise BadField(label, refusal.cause, refusal.hint) from None


def key_of(label: str) -> str:
    """Reduce a label to a key, so that `Hit Points`, `hitPoints` and `hit_points` are the same."""
    # The label is cut first, so that the cache never holds a long text.
    return _key_of(label[:200])


@lru_cache(maxsize=4096)
def _key_of(label: str) -> str:
    return re.sub(r"[\W_]+", "", label.casefold()).replace("armour", "armor")


def field_names(fields: Iterable[str]) -> str:
    """List some fields for a message, each once, and cut a long list short."""
    names = list(dict.fromkeys(fields))
    if len(names) > MOST_FIELDS_NAMED:
        return listed([*names[:MOST_FIELDS_NAMED], "more"])
    return listed(names)
