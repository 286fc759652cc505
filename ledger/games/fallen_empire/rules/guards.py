"""Who is with the party, and the GM's word on a sheet."""

from ledger.games.fallen_empire.state import Character, Table
from ledger.kit import presence


def in_play(table: Table, who: str) -> Character:
    return presence.not_retired(table.characters[who])


def present(table: Table, who: str) -> Character:
    return presence.here(table.characters[who])
