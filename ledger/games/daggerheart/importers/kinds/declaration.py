"""What each file in this package declares about its kind."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.importers.unread_fields import Fields
from ledger.kit import Value
from ledger.kit.importing import Json


class SrdLayout(NamedTuple):
    """Where the community SRD and DaggerForge keep a kind's fields."""

    # An entry is of this kind if it has a key from each of these groups, as `key_of` spells them.
    identifying_keys: Sequence[set[str]]
    # field -> the file's keys that may hold it. Where there are two, the first is the SRD's.
    keys: dict[str, tuple[str, ...]]
    # Reads whatever `keys` cannot describe.
    finish: Callable[[Record, Fields], None] | None = None
    # If given, every key of the entry has to match, since the identifying keys are common words.
    only_keys: re.Pattern[str] | None = None


class FoundryLayout(NamedTuple):
    """Where a Foundry document keeps a kind's fields."""

    document_type: str  # as `key_of` spells it
    paths: dict[str, str]  # the dotted path of each field, under `system`
    finish: Callable[[Record, Json], None]  # reads whatever `paths` cannot describe


def _no_warnings(record: Record, numbers: Any) -> Iterable[str]:
    return ()


class Kind(NamedTuple):
    numbers: Callable[[Record, list[Feature]], Value]  # validates a record from any layout
    homebrew_keys: Sequence[str]  # besides `name`, `description` and `features`
    srd: SrdLayout | None = None
    foundry: FoundryLayout | None = None
    pays_in: Sequence[str] = ()  # the resources that `use` can charge for its features
    # Returns warnings about values that are missing from the record, or that could not be kept.
    warnings: Callable[[Record, Any], Iterable[str]] = _no_warnings
