"""The sheet, its tracks, and equipment."""

from typing import Any

from msgspec.structs import replace

from ledger.games.fallen_empire import commands, events
from ledger.games.fallen_empire.rules.guards import in_play, present
from ledger.games.fallen_empire.rules.harm import refitted
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Sheet, Table
from ledger.kit import (
    Events,
    Refusal,
    Suggest,
    Turn,
    characters,
    decides,
    equipment,
    limits,
    relative_numbers,
    require_new,
)


@decides(commands.Add)
def add(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    house: dict[str, Any] = turn.table.settings
    sizes = {field: house[field] for field in (*TRACKS, "harm", "equipment")}
    usual = Sheet(**dict.fromkeys(ABILITIES, house["ability"]), **sizes)
    coins = command.coins if isinstance(command.coins, int) else house["coins"]
    yield events.CharacterAdded(
        command.name, turn.number, _filled(usual, command), coins, command.player or ""
    )


@decides(commands.Set)
def set_sheet(turn: Turn[Table], command: commands.Set) -> Events:
    old = turn.table.characters[command.who]
    if changed := characters.given(command):
        command = relative_numbers.as_values(command, old.sheet, coins=old.coins)
        sheet = _filled(old.sheet, command)
        coins = command.coins if isinstance(command.coins, int) else old.coins
        player = command.player or old.player
        yield events.SheetChanged(
            old.name, tuple(changed), sheet, refitted(old, sheet), coins, player
        )
    yield from characters.rename(turn.table, command.who, command.name)


def _filled(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    paths = characters.merged(dict.fromkeys(sheet.paths), dict.fromkeys(command.paths), "path")
    return replace(
        characters.filled(sheet, command, *ABILITIES, *TRACKS, "harm", "equipment"),
        paths=tuple(paths),
    )


@decides(commands.Mark)
def mark(turn: Turn[Table], command: commands.Mark) -> Events:
    fits = min(command.amount, in_play(turn.table, command.who).slots(command.track).free)
    yield events.Marked(command.who, command.track, fits, command.amount - fits)


@decides(commands.Clear)
def clear(turn: Turn[Table], command: commands.Clear) -> Events:
    yield cleared(turn.table, command.who, command.track, command.amount)


def cleared(table: Table, who: str, track: str, amount: int) -> events.Cleared:
    return events.Cleared(who, track, min(amount, in_play(table, who).slots(track).marked))


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gained(turn.table, command.holder(), command.resource, command.amount)


def gained(table: Table, who: str, resource: str, amount: int) -> events.Gained:
    fits = min(amount, limits.NUMBER - getattr(in_play(table, who), resource))
    return events.Gained(who, resource, fits, amount - fits)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spent(turn, command.holder(), command.resource, command.amount)


def spent(turn: Turn[Table], who: str, resource: str, amount: int) -> events.Spent:
    have = getattr(present(turn.table, who), resource)
    cause = f"{who}'s {resource} stand at {have}, and this takes {amount}."
    hint = Suggest(
        commands.Gain, "If the paper says otherwise", who=who, resource=resource, amount=...
    )
    return events.Spent(who, resource, turn.afford(amount, have, cause, hint))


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
        yield events.EnchantmentEnded(who, item)
    elif character.equipment[item] == equipment.READY:
        yield equipment.ItemGone(who, item, used=True)
    else:
        raise Refusal(f"{who}'s {item} is damaged.", "A restock in downtime replaces it.")


@decides(commands.DropItem)
def drop_item(turn: Turn[Table], command: commands.DropItem) -> Events:
    if command.item in in_play(turn.table, command.who).equipment:
        yield equipment.ItemGone(command.who, command.item)
    else:
        yield events.EnchantmentEnded(command.who, command.item, faded=True)
