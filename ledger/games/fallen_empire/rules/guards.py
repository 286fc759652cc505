"""Who is with the party, and the GM's word on a sheet."""

from ledger.core import limits
from ledger.games.fallen_empire import commands, events
from ledger.games.fallen_empire.state import ACTIVITIES, TRACKS, Character, Table
from ledger.kit import Events, Turn, decides
from ledger.mechanics import presence, sync
from ledger.mechanics.equipment import READY
from ledger.mechanics.sync import OneOf, UpTo


def in_play(table: Table, who: str) -> Character:
    return presence.not_retired(table.characters[who])


def present(table: Table, who: str) -> Character:
    return presence.here(table.characters[who])


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return dict.fromkeys(("market", *ACTIVITIES), OneOf(("yes", "no")))
    character = table.characters[command.who]
    own: sync.Dials = {
        **{track: UpTo(character.slots(track).max) for track in TRACKS},
        **dict.fromkeys(("coins", "points"), UpTo(limits.NUMBER)),
        "penalty": UpTo(99),
        "state": OneOf(("active", "retired")),
    }
    return {**own, **dict.fromkeys(character.equipment, OneOf((READY, "damaged"))), **own}


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    yield events.Synced(command.who or "", sync.read(command, dials(turn.table, command)))
