"""Rules for characters who go away, come back or retire."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.rules.guards import alive, require_no_hand
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Turn, decides, presence


@decides(commands.Away)
def away(turn: Turn[Table], command: commands.Away) -> Events:
    yield presence.leave(require_no_hand(alive(turn.table, command.who)))


@decides(commands.Back)
def back(turn: Turn[Table], command: commands.Back) -> Events:
    return presence.back(turn, command)


@decides(commands.Retire)
def retire(turn: Turn[Table], command: commands.Retire) -> Events:
    yield presence.Retired(require_no_hand(alive(turn.table, command.who)).name)
