"""Rules for items.

A character has as many items on hand as their equipment rating allows, damaged ones included.
Enchanted items are kept apart from those, and can be used once.
"""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.items import EnchantmentEnded
from ledger.games.fallen_empire.rules.guards import require_not_retired, require_present
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides, equipment


@decides(commands.AddItem)
def add_item(turn: Turn[Table], command: commands.AddItem) -> Events:
    character = require_not_retired(turn.table, command.who)
    equipment.require_new_item(character, command.item)
    if len(character.equipment) >= character.sheet.equipment:
        raise Refusal(
            f"{command.who} has {counted(len(character.equipment), 'item')} on hand, "
            "which fills their whole equipment rating.",
            Suggest(commands.DropItem, who=command.who),
            "Or restock in downtime.",
        )
    yield equipment.ItemAdded(command.who, command.item)


@decides(commands.DamageItem)
def damage_item(turn: Turn[Table], command: commands.DamageItem) -> Events:
    who, item = command.who, command.item
    character = require_not_retired(turn.table, who)
    if character.equipment.get(item) != equipment.READY:
        if item in character.equipment:
            cause = f"{who}'s {item} is damaged already."
        else:
            cause = f"{who}'s {item} is an enchanted item, and only equipment can be damaged."
        raise Refusal(cause, Suggest(commands.DropItem, who=who, item=item))
    yield equipment.ItemWorn(who, item, "damaged")


@decides(commands.UseItem)
def use_item(turn: Turn[Table], command: commands.UseItem) -> Events:
    who, item = command.who, command.item
    character = require_present(turn.table, who)
    if item in character.enchanted:
        yield EnchantmentEnded(who, item)
    elif character.equipment[item] == equipment.READY:
        yield equipment.ItemGone(who, item, used=True)
    else:
        raise Refusal(f"{who}'s {item} is damaged.", "A restock in downtime replaces it.")


@decides(commands.DropItem)
def drop_item(turn: Turn[Table], command: commands.DropItem) -> Events:
    character = require_not_retired(turn.table, command.who)
    if command.item in character.equipment:
        yield equipment.ItemGone(command.who, command.item)
    else:
        yield EnchantmentEnded(command.who, command.item, faded=True)
