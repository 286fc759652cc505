"""Events that add a character or change a sheet."""

from msgspec.structs import asdict, replace

from ledger.games.freedom_fantasies.state import RESOURCES, Character, Sheet, Table
from ledger.kit import Event, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    sheet: Sheet
    player: str
    joined: int

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))

    def tell(self) -> str:
        fields = tuple(field for field, value in asdict(self.sheet).items() if value)
        return f"{self.who} joins the party: {_fields(self.sheet, '', fields)}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    sheet: Sheet
    player: str
    changed: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, sheet=self.sheet, player=self.player)

    def tell(self) -> str:
        return f"{self.who}'s sheet now has {_fields(self.sheet, self.player, self.changed)}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        if not self.who:
            return replace(table, **values)
        old = table.characters[self.who]
        spent = {name: old.limit(name) - values.pop(name) for name in RESOURCES if name in values}
        if state := values.pop("state", None):
            values |= {"ended": state == "ended", "retired": state == "retired"}
        if benefit := values.pop("short-rest", None):
            values["short_rest_ready"] = benefit == "ready"
        return table.with_character(self.who, spent=old.spent | spent, **values)


def _fields(sheet: Sheet, player: str, fields: tuple[str, ...]) -> str:
    said = {
        resource: f"a limit of {getattr(sheet, resource)} {resource.title()}"
        for resource in RESOURCES
    }
    said["abilities"] = ", ".join(f"{name} {bonus:+}" for name, bonus in sheet.abilities.items())
    said |= {"hp": f"{sheet.hp} Hit Points", "player": f"{player} as player"}
    return ", ".join(said[field] for field in fields)
