"""Rules for items.

An item is ready until it is spent, and downtime can make it ready again. A scrounged item is gone
for good once it is spent. Where a character has "torch" and "torch 2", the name "torch" means
whichever of them the command can use.
"""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.items import ItemReadied, ScroungedItemSpent
from ledger.games.jackrealms.rules.guards import require_living, require_present
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, equipment


@decides(commands.AddItem)
def add_item(turn: Turn[Table], command: commands.AddItem) -> Events:
    character = require_living(turn.table, command.who)
    yield equipment.ItemAdded(command.who, equipment.unused_name(command.item, character.equipment))


@decides(commands.SpendItem)
def spend_item(turn: Turn[Table], command: commands.SpendItem) -> Events:
    who = command.who
    character = require_present(turn.table, who)
    item = equipment.choose_copy(character, command.item, ready=True)
    if character.equipment[item] != equipment.READY:
        raise Refusal(
            f"{who}'s {item} is spent already.",
            "Resting or scrounging in downtime makes it ready again.",
            Suggest(commands.Sync, "On the dealer's word", who=who, values={item: equipment.READY}),
        )
    if item in character.scrounged:
        yield ScroungedItemSpent(who, item)
    else:
        yield equipment.ItemWorn(who, item, "spent")


def ready_item(table: Table, who: str, item: str) -> ItemReadied:
    """Return the event that makes a spent item ready, or refuse if it is not spent."""
    character = require_present(table, who)
    item = equipment.choose_copy(character, item, ready=False)
    if item not in character.spent_items:
        raise Refusal(f"{who}'s {item} is not spent.", "Choose another item.")
    return ItemReadied(who, item)
