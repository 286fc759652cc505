"""The rule for `sync`."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.sheet import Synced
from ledger.games.jackrealms.rules.guards import require_no_hand
from ledger.games.jackrealms.state import CONDITIONS, Table
from ledger.kit import Events, Turn, decides, equipment, limits, sync


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return {}
    character = table.characters[command.who]
    own: sync.Dials = {
        **dict.fromkeys(table.limbs, sync.OneOf(CONDITIONS)),
        **dict.fromkeys(("effort", "questions"), sync.UpTo(limits.NUMBER)),
        "state": sync.OneOf(("active", "dead", "retired")),
    }
    # A scrounged item is never kept once it is spent.
    items = {
        item: sync.OneOf(
            (equipment.READY,) if item in character.scrounged else (equipment.READY, "spent")
        )
        for item in character.equipment
    }
    return {**own, **items, **own}


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    who, values = command.who or "", sync.read(command, dials(turn.table, command))
    if "state" in values:
        require_no_hand(turn.table.characters[who])
    yield Synced(who, values)
