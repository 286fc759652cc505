"""The rule for `sync`."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.sheet import Synced
from ledger.games.fallen_empire.state import ACTIVITIES, TRACKS, Table
from ledger.kit import Events, Turn, decides, equipment, limits, sync


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return dict.fromkeys(("market", *ACTIVITIES), sync.OneOf(("yes", "no")))
    character = table.characters[command.who]
    own: sync.Dials = {
        **{track: sync.UpTo(character.slots(track).max) for track in TRACKS},
        **dict.fromkeys(("coins", "points"), sync.UpTo(limits.NUMBER)),
        "penalty": sync.UpTo(99),
        "state": sync.OneOf(("active", "retired")),
    }
    return {
        **own,
        **dict.fromkeys(character.equipment, sync.OneOf((equipment.READY, "damaged"))),
        **own,
    }


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    yield Synced(command.who or "", sync.read(command, dials(turn.table, command)))
