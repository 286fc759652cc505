"""Rules for adding a character and changing a sheet."""

from typing import Any

from msgspec.structs import replace

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.sheet import CharacterAdded, SheetChanged
from ledger.games.fallen_empire.rules.harm import resize_harm_bar
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Sheet, Table
from ledger.kit import Events, Turn, characters, decides, relative_numbers, require_new

# The sheet's fields that are maximums. Each takes its default from the setting of the same name.
CAPACITIES = (*TRACKS, "harm", "equipment")


@decides(commands.Add)
def add_character(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    settings: dict[str, Any] = turn.table.settings
    abilities = dict.fromkeys(ABILITIES, settings["ability"])
    capacities = {field: settings[field] for field in CAPACITIES}
    sheet = _updated_sheet(Sheet(**abilities, **capacities), command)
    coins = command.coins if isinstance(command.coins, int) else settings["coins"]
    yield CharacterAdded(command.name, turn.number, sheet, coins, command.player or "")


@decides(commands.Set)
def set_sheet(turn: Turn[Table], command: commands.Set) -> Events:
    character = turn.table.characters[command.who]
    changed_fields = characters.changed_fields(command)
    if changed_fields:
        command = relative_numbers.as_values(command, character.sheet, coins=character.coins)
        sheet = _updated_sheet(character.sheet, command)
        yield SheetChanged(
            character.name,
            tuple(changed_fields),
            sheet,
            harm=resize_harm_bar(character, sheet),
            coins=command.coins if isinstance(command.coins, int) else character.coins,
            player=command.player or character.player,
        )
    yield from characters.rename(turn.table, command.who, command.name)


def _updated_sheet(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    """Return the sheet with the numbers that the command gives, and with its paths added."""
    paths = characters.merge_named_values(
        dict.fromkeys(sheet.paths), dict.fromkeys(command.paths), "path"
    )
    sheet = characters.with_given_fields(sheet, command, *ABILITIES, *CAPACITIES)
    return replace(sheet, paths=tuple(paths))
