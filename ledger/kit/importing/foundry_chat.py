"""The base class for what a game's system adds to the chat logs of Foundry VTT."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from ledger.kit.importing.records import Json


class FoundryRoll(NamedTuple):
    key: str  # tells it from the other rolls of its message, in every export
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

    # Titles that say nothing about a roll. They are used only if it has no other.
    generic_titles: Sequence[str] = ("Roll",)
    # The letters that may follow a die in the text export, as in `1d6x`, with the role of each.
    die_suffixes: Mapping[str, str] = {}
    # What the report adds about every text export.
    text_export_note = ""

    def title(self, message: Json) -> Any:
        """Return a message's title, which may be HTML."""
        return message.get("flavor")

    def rolls(
        self, message: Json, title: str, attached: list[FoundryRoll]
    ) -> Iterable[FoundryRoll]:
        """Return a message's rolls, given those that are in the place where Foundry keeps them."""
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
