"""The rule for `sync`, with which the GM sets values to match the paper sheets."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.sheet import Synced
from ledger.games.freedom_fantasies.state import MAX_STRESS, POOLS, RESOURCES, Table
from ledger.kit import Events, Turn, decides, limits, sync


@decides(commands.Sync)
def sync_values(turn: Turn[Table], command: commands.Sync) -> Events:
    values = sync.read(command, syncable_values(turn.table, command))
    yield Synced(command.who or "", values)


def syncable_values(table: Table, command: commands.Sync) -> sync.AllowedValues:
    """Return the keys that this `sync` may set, each with the values that it allows."""
    if command.who is None:
        return dict.fromkeys(POOLS, sync.UpTo(limits.NUMBER))
    character = table.characters[command.who]
    return {
        "damage": sync.UpTo(2 * character.sheet.hp),
        "stress": sync.UpTo(MAX_STRESS),
        **{name: sync.UpTo(character.limit(name)) for name in ("momentum", *RESOURCES)},
        "short-rest": sync.OneOf(("ready", "used")),
        "state": sync.OneOf(("active", "ended", "retired")),
    }
