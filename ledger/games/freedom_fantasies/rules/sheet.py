"""Rules for adding a character and changing a sheet."""

from msgspec.structs import replace

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.sheet import CharacterAdded, SheetChanged
from ledger.games.freedom_fantasies.rules.damage_and_stress import end_story_if_overwhelmed
from ledger.games.freedom_fantasies.state import RESOURCES, Sheet, Table
from ledger.kit import (
    Events,
    Give,
    Refusal,
    Turn,
    characters,
    decides,
    relative_numbers,
    require_new,
)


@decides(commands.Add)
def add_character(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    if command.hp is None:
        raise Refusal(f"{command.name} needs Hit Points.", Give(command, "hp"))
    sheet = _updated_sheet(Sheet(hp=0), command)
    yield CharacterAdded(command.name, sheet, command.player or "", turn.number)


@decides(commands.Set)
def set_sheet(turn: Turn[Table], command: commands.Set) -> Events:
    who = command.who
    character = turn.table.characters[who]
    changed_fields = characters.changed_fields(command)
    if changed_fields:
        sheet = _updated_sheet(character.sheet, command)
        yield SheetChanged(who, sheet, command.player or character.player, tuple(changed_fields))
        # With fewer Hit Points, the Damage that they already have may be too much.
        yield from end_story_if_overwhelmed(turn.table, who)
    yield from characters.rename(turn.table, who, command.name)


def _updated_sheet(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    """Return the sheet with the numbers and the abilities that the command gives."""
    abilities = characters.merge_named_values(sheet.abilities, command.abilities, "ability")
    command = relative_numbers.as_values(command, sheet)
    sheet = characters.with_given_fields(sheet, command, "hp", *RESOURCES)
    return replace(sheet, abilities=abilities)
