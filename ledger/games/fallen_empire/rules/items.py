"""Rules for items."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.items import EnchantmentEnded
from ledger.games.fallen_empire.rules.guards import in_play, present
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, equipment


@decides(commands.AddItem)
def add_item(turn: Turn[Table], command: commands.AddItem) -> Events:
    character = in_play(turn.table, command.who)
    equipment.require_lacking(character, command.item)
    if len(character.equipment) >= character.sheet.equipment:
        raise Refusal(
            f"{command.who} has {len(character.equipment)} items on hand, "
            "which is their whole equipment rating.",
            Suggest(commands.DropItem, who=command.who),
            "Or restock in downtime.",
        )
    yield equipment.ItemAdded(command.who, command.item)


@decides(commands.DamageItem)
def damage_item(turn: Turn[Table], command: commands.DamageItem) -> Events:
    who, item = command.who, command.item
    if in_play(turn.table, who).equipment.get(item) != equipment.READY:
        raise Refusal(
            f"{item} is not ready equipment of {who}'s.",
            Suggest(commands.DropItem, who=who, item=item),
        )
    yield equipment.ItemWorn(who, item, "damaged")


@decides(commands.UseItem)
def use_item(turn: Turn[Table], command: commands.UseItem) -> Events:
    who, item = command.who, command.item
    character = present(turn.table, who)
    if item in character.enchanted:
        yield EnchantmentEnded(who, item)
    elif character.equipment[item] == equipment.READY:
        yield equipment.ItemGone(who, item, used=True)
    else:
        raise Refusal(f"{who}'s {item} is damaged.", "A restock in downtime replaces it.")


@decides(commands.DropItem)
def drop_item(turn: Turn[Table], command: commands.DropItem) -> Events:
    if command.item in in_play(turn.table, command.who).equipment:
        yield equipment.ItemGone(command.who, command.item)
    else:
        yield EnchantmentEnded(command.who, command.item, faded=True)
