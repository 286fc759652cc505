"""Events that add a character, change a sheet, or set values to match the paper sheet."""

from msgspec.structs import asdict, replace

from ledger.games.freedom_fantasies.state import RESOURCES, Character, Sheet, Table
from ledger.kit import Event, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    sheet: Sheet
    player: str
    joined: int  # the number of this entry

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))

    def tell(self) -> str:
        fields = tuple(field for field, value in asdict(self.sheet).items() if value)
        return f"{self.who} joins the party: {_describe_fields(fields, self.sheet, self.player)}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    sheet: Sheet
    player: str
    changed: tuple[str, ...]  # the names of the fields that the command gave

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, sheet=self.sheet, player=self.player)

    def tell(self) -> str:
        values = _describe_fields(self.changed, self.sheet, self.player)
        return f"{self.who}'s sheet now has {values}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        changes: sync.Values = dict(self.values)
        if not self.who:
            return replace(table, **changes)

        # Most keys are the names of a character's fields. The others are translated here.
        character = table.characters[self.who]
        spent = dict(character.spent)
        for resource in RESOURCES:
            if resource in changes:
                spent[resource] = character.limit(resource) - changes.pop(resource)
        if "state" in changes:
            state = changes.pop("state")
            changes["ended"] = state == "ended"
            changes["retired"] = state == "retired"
        if "short-rest" in changes:
            changes["short_rest_ready"] = changes.pop("short-rest") == "ready"
        return table.with_character(self.who, spent=spent, **changes)


def _describe_fields(fields: tuple[str, ...], sheet: Sheet, player: str) -> str:
    """Return the values of these fields in words, as in "8 Hit Points, fight +2"."""
    phrases = {
        "hp": f"{sheet.hp} Hit Points",
        "abilities": ", ".join(f"{name} {bonus:+}" for name, bonus in sheet.abilities.items()),
        "player": f"{player} as player",
    }
    for resource in RESOURCES:
        phrases[resource] = f"a limit of {getattr(sheet, resource)} {resource.title()}"
    return ", ".join(phrases[field] for field in fields)
