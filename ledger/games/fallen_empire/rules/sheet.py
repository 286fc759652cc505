"""The sheet, its tracks, and equipment."""

from typing import Any

from msgspec.structs import replace

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.sheet import CharacterAdded, SheetChanged
from ledger.games.fallen_empire.rules.harm import refitted
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Sheet, Table
from ledger.kit import Events, Turn, characters, decides, relative_numbers, require_new


@decides(commands.Add)
def add(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    house: dict[str, Any] = turn.table.settings
    sizes = {field: house[field] for field in (*TRACKS, "harm", "equipment")}
    usual = Sheet(**dict.fromkeys(ABILITIES, house["ability"]), **sizes)
    coins = command.coins if isinstance(command.coins, int) else house["coins"]
    yield CharacterAdded(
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
        yield SheetChanged(old.name, tuple(changed), sheet, refitted(old, sheet), coins, player)
    yield from characters.rename(turn.table, command.who, command.name)


def _filled(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    paths = characters.merged(dict.fromkeys(sheet.paths), dict.fromkeys(command.paths), "path")
    return replace(
        characters.filled(sheet, command, *ABILITIES, *TRACKS, "harm", "equipment"),
        paths=tuple(paths),
    )
