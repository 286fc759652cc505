"""Rules for characters who go away or retire."""

from ledger.games.freedom_fantasies.rules.guards import in_the_story
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Turn, decides, presence


@decides(presence.Away)
def away(turn: Turn[Table], command: presence.Away) -> Events:
    yield presence.leave(in_the_story(turn.table, command.who))


@decides(presence.Retire)
def retire(turn: Turn[Table], command: presence.Retire) -> Events:
    yield presence.Retired(in_the_story(turn.table, command.who).name)
