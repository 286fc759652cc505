"""Rules for `away` and `retire`. Unlike the shared rules, they refuse once a story has ended."""

from ledger.games.freedom_fantasies.rules.guards import require_in_story
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Turn, decides, presence


@decides(presence.Away)
def go_away(turn: Turn[Table], command: presence.Away) -> Events:
    character = require_in_story(turn.table, command.who)
    yield presence.leave(character)


@decides(presence.Retire)
def retire(turn: Turn[Table], command: presence.Retire) -> Events:
    require_in_story(turn.table, command.who)
    yield presence.Retired(command.who)
