"""Events that add a character, change a sheet, or set values to match the paper sheet."""

from msgspec.structs import replace

from ledger.games.fallen_empire.state import (
    ABILITIES,
    RESOURCES,
    TRACKS,
    Character,
    HarmBar,
    Sheet,
    Table,
)
from ledger.kit import Event, counted, listed, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int  # the number of this entry
    sheet: Sheet
    coins: int = 0
    player: str = ""

    def apply(self, table: Table) -> Table:
        empty_bar = (None,) * sum(self.sheet.harm)
        character = Character(
            self.who, self.joined, self.player, sheet=self.sheet, harm=empty_bar, coins=self.coins
        )
        return table.joined_by(character)

    def tell(self) -> str:
        fields = (*ABILITIES, "coins", "paths")
        values = _describe_fields(fields, self.sheet, self.coins, self.player)
        return f"{self.who} joins the party: {values}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    changed: tuple[str, ...]  # the names of the fields that the command gave
    sheet: Sheet
    harm: HarmBar  # the wounds, placed in the new sheet's boxes
    coins: int
    player: str

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        # A track that shrinks loses the marks that no longer fit.
        marked = {
            track: min(getattr(character, track), getattr(self.sheet, track)) for track in TRACKS
        }
        return table.with_character(
            self.who,
            sheet=self.sheet,
            harm=self.harm,
            coins=self.coins,
            player=self.player,
            **marked,
        )

    def tell(self) -> str:
        values = _describe_fields(self.changed, self.sheet, self.coins, self.player)
        return f"{self.who}'s sheet now has {values}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        return self._apply_to_character(table) if self.who else self._apply_to_table(table)

    def _apply_to_table(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        if "market" in values:
            table = replace(table, no_market=values.pop("market") == "no")
        # The remaining keys are activities.
        availability = dict.fromkeys(table.barred, "no") | values
        barred = tuple(kind for kind, answer in availability.items() if answer == "no")
        return replace(table, barred=barred)

    def _apply_to_character(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        character = table.characters[self.who]
        changes = {key: values.pop(key, getattr(character, key)) for key in (*TRACKS, *RESOURCES)}
        changes["shaken"] = values.pop("penalty", character.shaken)
        changes["retired"] = values.pop("state", character.state) == "retired"
        # The remaining keys are items.
        return table.with_character(self.who, equipment=character.equipment | values, **changes)


def _describe_fields(fields: tuple[str, ...], sheet: Sheet, coins: int, player: str) -> str:
    """Return the values of these fields in words, as in "physical 2, 3 coins"."""
    phrases = {
        **{ability: f"{ability} {getattr(sheet, ability)}" for ability in ABILITIES},
        "coins": counted(coins, "coin"),
        "stress": f"{sheet.stress} boxes of stress",
        "burnout": f"{sheet.burnout} boxes of burnout",
        "harm": f"a harm bar of {'/'.join(map(str, sheet.harm))} boxes",
        "equipment": f"an equipment rating of {sheet.equipment}",
        "player": f"{player} as player",
    }
    if sheet.paths:
        phrases["paths"] = f"the paths {listed(sheet.paths)}"
    return ", ".join(phrases[field] for field in fields if field in phrases)
