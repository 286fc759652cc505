"""Rules for items."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.items import ItemReadied, ScroungedItemSpent
from ledger.games.jackrealms.rules.guards import alive, present
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, equipment


def readied(table: Table, who: str, item: str) -> ItemReadied:
    character = present(table, who)
    item = equipment.one_like(character, item, ready=False)
    if character.equipment.get(item, equipment.READY) == equipment.READY:
        raise Refusal(f"{who}'s {item} is not spent.", "Choose another.")
    return ItemReadied(who, item)


@decides(commands.AddItem)
def add_item(turn: Turn[Table], command: commands.AddItem) -> Events:
    held = alive(turn.table, command.who).equipment
    yield equipment.ItemAdded(command.who, equipment.another(command.item, held))


@decides(commands.SpendItem)
def spend_item(turn: Turn[Table], command: commands.SpendItem) -> Events:
    who, character = command.who, present(turn.table, command.who)
    item = equipment.one_like(character, command.item, ready=True)
    if character.equipment[item] != equipment.READY:
        raise Refusal(
            f"{who}'s {item} is spent already.",
            "Rest or scrounge in downtime readies it.",
            Suggest(commands.Sync, "On the dealer's word", who=who, values={item: equipment.READY}),
        )
    yield (
        ScroungedItemSpent(who, item)
        if item in character.scrounged
        else equipment.ItemWorn(who, item, "spent")
    )
