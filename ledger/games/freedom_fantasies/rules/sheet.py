"""The sheet, Damage, Stress and resources."""

from msgspec.structs import replace

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.sheet import CharacterAdded, SheetChanged
from ledger.games.freedom_fantasies.rules.damage_and_stress import _maybe_end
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


def _filled(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    abilities = characters.merged(sheet.abilities, command.abilities, "ability")
    return replace(
        characters.filled(sheet, relative_numbers.as_values(command, sheet), "hp", *RESOURCES),
        abilities=abilities,
    )


@decides(commands.Add)
def add(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    if command.hp is None:
        raise Refusal(f"{command.name} needs Hit Points.", Give(command, "hp"))
    yield CharacterAdded(
        command.name, _filled(Sheet(0), command), command.player or "", turn.number
    )


@decides(commands.Set)
def set_sheet(turn: Turn[Table], command: commands.Set) -> Events:
    who, old = command.who, turn.table.characters[command.who]
    if changed := characters.given(command):
        yield SheetChanged(
            who, _filled(old.sheet, command), command.player or old.player, tuple(changed)
        )
        yield from _maybe_end(turn.table, who)
    yield from characters.rename(turn.table, who, command.name)
