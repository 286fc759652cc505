"""Defines `Record`: one item of a library file, in the same form whichever tool wrote it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ledger.kit import importing
from ledger.kit.importing import field_names

# The keys with which homebrew says what a feature does.
WRITTEN_KEYS = (
    "steps", "when", "whose", "if", "compulsory", "together", "on_success", "ways", "picks",
    "place", "uses", "per", "sets_uses", "rest",
)  # fmt: skip


class RawFeature(NamedTuple):
    """A feature as its file gives it, before it is validated."""

    name: Any
    text: Any
    form: Any = ""  # action, reaction or passive
    cost: Mapping[str, Any] = {}  # set if the file gives the cost apart from the text
    action_cost: Mapping[str, Any] = {}  # what Foundry charges; used if the text names no cost
    has_action: bool = False  # whether Foundry has a button for it, whatever its form
    always_on: bool = True  # false if the file says that its bonuses do not always apply
    # Which standard feature this is, such as "heavy". "" means none, and None means use `name`.
    standard_key: str | None = None
    stage: int = 0  # for a subclass, its place in `STAGES`
    written: Mapping[str, Any] = {}  # the steps and limit that homebrew gives it


class Record(importing.Record):
    """A record whose `fields` have the keys of the homebrew TOML."""

    features: list[RawFeature] = []
    bonuses: Mapping[str, int] = {}  # the bonuses that the file gives as numbers
    warnings: list[str] = []  # what else the entry has that the record cannot hold
    notes: dict[str, str] = {}  # feature name -> a remark to show after its text
    is_from_srd: bool = False  # its kind was told from its fields, and not stated
    contains: list["Record"] = []  # other entries that its own text holds
    # The keys of Foundry effects that the caller applies itself, and that need no warning.
    applied_elsewhere: Collection[str] = ()

    def feature_texts(self) -> Sequence[Any]:
        return [feature.text for feature in self.features]


def skipped(place: str, name: Any, reason: str) -> Record:
    """Make the record for an entry that is left out."""
    return Record("", place, {"name": name}, skip_reason=reason)


def in_another_layout(place: str, name: Any, unread: Iterable[str]) -> Record:
    """Make the record for an entry that is left out because it has another tool's fields."""
    reason = "it is in another tool's layout"
    if fields := field_names(unread):
        reason += f", with {fields}"
    return Record("", place, {"name": name}, skip_reason=reason, other_layout=True)


def not_kept(kinds: str) -> str:
    """Return the reason for skipping a kind of thing that the library does not store."""
    return f"the library keeps no {kinds}"
