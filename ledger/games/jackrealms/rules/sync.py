"""The rule for `sync`, with which the dealer (the GM) sets values to match a paper sheet."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.sheet import Synced
from ledger.games.jackrealms.rules.guards import require_no_hand
from ledger.games.jackrealms.state import CONDITIONS, Table
from ledger.kit import Events, Turn, decides, equipment, limits, sync


@decides(commands.Sync)
def sync_values(turn: Turn[Table], command: commands.Sync) -> Events:
    who = command.who or ""
    values = sync.read(command, syncable_values(turn.table, command))
    if "state" in values:
        require_no_hand(turn.table.characters[who])
    yield Synced(who, values)


def syncable_values(table: Table, command: commands.Sync) -> sync.AllowedValues:
    """Return the keys that this `sync` may set, each with the values that it allows."""
    if command.who is None:
        return {}
    character = table.characters[command.who]
    allowed: dict[str, sync.UpTo | sync.OneOf] = {
        **dict.fromkeys(table.limbs, sync.OneOf(CONDITIONS)),
        **dict.fromkeys(("effort", "questions"), sync.UpTo(limits.NUMBER)),
        "state": sync.OneOf(("active", "dead", "retired")),
    }
    for item in character.equipment:
        # A scrounged item is removed when it is spent, so its only state is "ready".
        states = [equipment.READY] if item in character.scrounged else [equipment.READY, "spent"]
        # An item that is called "effort" must not hide the character's effort.
        allowed.setdefault(item, sync.OneOf(states))
    return allowed
