"""The rule for `sync`, with which the GM sets values to match the paper sheets."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.sheet import Synced
from ledger.games.fallen_empire.state import ACTIVITIES, RESOURCES, TRACKS, Table
from ledger.kit import Events, Turn, decides, equipment, limits, sync


@decides(commands.Sync)
def sync_values(turn: Turn[Table], command: commands.Sync) -> Events:
    values = sync.read(command, syncable_values(turn.table, command))
    yield Synced(command.who or "", values)


def syncable_values(table: Table, command: commands.Sync) -> sync.AllowedValues:
    """Return the keys that this `sync` may set, each with the values that it allows."""
    if command.who is None:
        return dict.fromkeys(("market", *ACTIVITIES), sync.OneOf(("yes", "no")))
    character = table.characters[command.who]
    allowed: dict[str, sync.UpTo | sync.OneOf] = {
        **{track: sync.UpTo(character.slots(track).max) for track in TRACKS},
        **dict.fromkeys(RESOURCES, sync.UpTo(limits.NUMBER)),
        "penalty": sync.UpTo(99),
        "state": sync.OneOf(("active", "retired")),
    }
    for item in character.equipment:
        # An item that is called "coins" must not hide the character's coins.
        allowed.setdefault(item, sync.OneOf((equipment.READY, "damaged")))
    return allowed
