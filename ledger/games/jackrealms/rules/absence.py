"""Rules for `away`, `back` and `retire`. Nobody can leave in the middle of a hand."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.rules.guards import require_living, require_no_hand
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Turn, decides, presence


@decides(commands.Away)
def go_away(turn: Turn[Table], command: commands.Away) -> Events:
    character = require_living(turn.table, command.who)
    require_no_hand(character)
    yield presence.leave(character)


@decides(commands.Back)
def come_back(turn: Turn[Table], command: commands.Back) -> Events:
    return presence.back(turn, command)


@decides(commands.Retire)
def retire(turn: Turn[Table], command: commands.Retire) -> Events:
    character = require_living(turn.table, command.who)
    require_no_hand(character)
    yield presence.Retired(character.name)
