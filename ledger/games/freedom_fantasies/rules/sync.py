"""The rule for `sync`."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.sheet import Synced
from ledger.games.freedom_fantasies.state import MOST_STRESS, POOLS, RESOURCES, Table
from ledger.kit import Events, Turn, decides, limits, sync


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return dict.fromkeys(POOLS, sync.UpTo(limits.NUMBER))
    character = table.characters[command.who]
    return {
        "damage": sync.UpTo(2 * character.sheet.hp),
        "stress": sync.UpTo(MOST_STRESS),
        **{name: sync.UpTo(character.limit(name)) for name in ("momentum", *RESOURCES)},
        "short-rest": sync.OneOf(("ready", "used")),
        "state": sync.OneOf(("active", "ended", "retired")),
    }


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    yield Synced(command.who or "", sync.read(command, dials(turn.table, command)))
