"""The base class for reading Foundry VTT chat logs. A *system* is Foundry's plug-in for a game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from ledger.kit.importing.records import Json


class FoundryRoll(NamedTuple):
    key: str  # unique among the rolls of one message, and the same in every export
    title: str
    data: Json  # Foundry's own Roll object


def decode_roll(stored: Any) -> Json:
    """Return a roll that Foundry has stored either as an object or as a string of JSON."""
    roll: Json = msgspec.json.decode(stored) if isinstance(stored, str) else stored
    return roll


class FoundryChat:
    """Reads Foundry's plain rolls. Override whatever the game's system does differently.

    A die's role is the name that the game's rules give it, and is empty for an ordinary die.
    """

    # Titles that say nothing about a roll. They are used only if the roll has no other title.
    generic_titles: Sequence[str] = ("Roll",)
    # A die's suffix in the text export, such as the x of `1d6x` -> that die's role.
    die_suffixes: Mapping[str, str] = {}
    # A note that the import's report shows for every text export.
    text_export_note = ""

    def title(self, message: Json) -> Any:
        """Return a message's title, which may be HTML."""
        return message.get("flavor")

    def rolls(
        self, message: Json, title: str, attached: list[FoundryRoll]
    ) -> Iterable[FoundryRoll]:
        """Return a message's rolls. `attached` has the rolls from Foundry's standard location."""
        return attached

    def role(self, roll: Json, die: Json, position: int) -> str:
        """Return the role of a term of dice in a JSON log. Its position counts from 0."""
        return ""

    def is_critical(self, roll: Json) -> bool:
        """Return whether a roll is a critical success whatever its dice show."""
        return False

    def leading_roles(self, terms: Sequence[str]) -> Sequence[str]:
        """Return the roles of the first dice in the text export, given terms such as `1d12`."""
        return ()
