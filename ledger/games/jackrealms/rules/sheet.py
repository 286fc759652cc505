"""Rules for adding a character, renaming them, and saying who plays them."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.sheet import CharacterAdded, PlayerNamed
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Turn, characters, decides, equipment, require_new


@decides(commands.Add)
def add_character(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    items: list[str] = []
    for item in command.items:
        # A second item of the same name gets a number, as in "torch 2".
        items.append(equipment.unused_name(item, items))
    yield CharacterAdded(command.name, turn.number, tuple(items), command.player or "")


@decides(commands.Set)
def set_name_or_player(turn: Turn[Table], command: commands.Set) -> Events:
    changed_fields = characters.changed_fields(command)
    if "player" in changed_fields:
        yield PlayerNamed(command.who, command.player or "")
    yield from characters.rename(turn.table, command.who, command.name)
