"""Checks that a character is able to act, for the other rules to call."""

from ledger.games.fallen_empire.state import Character, Table
from ledger.kit import presence


def require_not_retired(table: Table, who: str) -> Character:
    """Return the character, or refuse if they have retired. They may be away."""
    return presence.require_not_retired(table.characters[who])


def require_present(table: Table, who: str) -> Character:
    """Return the character, or refuse if they are away or have retired."""
    return presence.require_present(table.characters[who])
