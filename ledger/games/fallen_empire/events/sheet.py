"""Events that add a character or change a sheet."""

from msgspec.structs import replace

from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Bar, Character, Sheet, Table
from ledger.kit import Event, counted, listed, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    sheet: Sheet
    coins: int = 0
    player: str = ""

    def apply(self, table: Table) -> Table:
        bar = (None,) * sum(self.sheet.harm)
        return table.joined_by(
            Character(
                self.who, self.joined, self.player, sheet=self.sheet, harm=bar, coins=self.coins
            )
        )

    def tell(self) -> str:
        sheet = _fields(self.sheet, self.coins, "", (*ABILITIES, "coins", "paths"))
        return f"{self.who} joins the party: {sheet}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    changed: tuple[str, ...]
    sheet: Sheet
    harm: Bar
    coins: int
    player: str

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        marked = {track: min(getattr(old, track), getattr(self.sheet, track)) for track in TRACKS}
        return table.with_character(
            self.who,
            sheet=self.sheet,
            harm=self.harm,
            coins=self.coins,
            player=self.player,
            **marked,
        )

    def tell(self) -> str:
        sheet = _fields(self.sheet, self.coins, self.player, self.changed)
        return f"{self.who}'s sheet now has {sheet}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        if not self.who:
            no_market = values.pop("market") == "no" if "market" in values else table.no_market
            said = dict.fromkeys(table.barred, "no") | values
            barred = tuple(kind for kind, possible in said.items() if possible == "no")
            return replace(table, no_market=no_market, barred=barred)
        old = table.characters[self.who]
        changes = {key: values.pop(key, getattr(old, key)) for key in (*TRACKS, "coins", "points")}
        changes["shaken"] = values.pop("penalty", old.shaken)
        changes["retired"] = values.pop("state", old.state) == "retired"
        return table.with_character(self.who, equipment=old.equipment | values, **changes)


def _fields(sheet: Sheet, coins: int, player: str, fields: tuple[str, ...]) -> str:
    said = {
        **{ability: f"{ability} {getattr(sheet, ability)}" for ability in ABILITIES},
        "coins": counted(coins, "coin"),
        "stress": f"{sheet.stress} boxes of stress",
        "burnout": f"{sheet.burnout} boxes of burnout",
        "harm": f"a harm bar of {'/'.join(map(str, sheet.harm))} boxes",
        "equipment": f"an equipment rating of {sheet.equipment}",
        "paths": f"the paths {listed(sheet.paths)}" if sheet.paths else "",
        "player": f"{player} as player",
    }
    return ", ".join(filter(None, map(said.get, fields)))
