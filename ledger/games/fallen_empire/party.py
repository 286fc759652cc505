"""Defines `Party`, a typed summary of the current state of a Fallen Empire game."""

from typing import Any, Self

from ledger import kit
from ledger.games.fallen_empire.state import HARM_LEVELS, Character, Table
from ledger.kit import Facts, Slots, cached_by_identity
from ledger.kit import downtime as shared_downtime


class CharacterFacts(Facts):
    not_in_json = ("name", "joined", "player", "present", "alerts", "harm_levels")

    name: str
    joined: int  # the entry that added them
    player: str
    physical: int
    mental: int
    social: int
    magical: int
    stress: Slots
    burnout: Slots
    state: str
    away: bool
    present: bool
    alerts: tuple[str, ...]  # "retired" or "away", where either applies
    coins: int
    points: int
    harm: list[str | None]  # the wound in each box of the harm bar, from left to right
    harm_levels: list[str]  # the level of each of those boxes
    harm_boxes: dict[str, int]  # level of harm -> its number of boxes
    next_roll_penalty: int  # the dice that new lesser harms take off the next roll
    equipment: dict[str, str]  # item -> "ready" or "damaged"
    equipment_rating: int
    enchanted: tuple[str, ...]
    paths: tuple[str, ...]

    def boxes(self, level: str) -> list[str | None]:
        """Return the wound in each box of this level of harm, or None for an empty box."""
        boxes = zip(self.harm, self.harm_levels, strict=True)
        return [wound for wound, box_level in boxes if box_level == level]

    def wounds(self, level: str) -> list[str]:
        return [wound for wound in self.boxes(level) if wound is not None]

    def as_json(self) -> dict[str, Any]:
        sorted_lists = {"enchanted": sorted(self.enchanted), "paths": sorted(self.paths)}
        return super().as_json() | sorted_lists


class Party(kit.Party):
    """The characters, their assets, and any downtime that is under way."""

    not_in_json = (*kit.Party.not_in_json, "markets", "healers")

    downtime: shared_downtime.DowntimeFacts | None
    assets: list[str]
    markets: tuple[str, ...]  # the assets that serve as a market
    healers: tuple[str, ...]  # the assets that serve as a healer
    market: bool  # whether the place has a market, or the party has acquired one
    healer: bool  # whether the party has acquired a healer
    ruled_out: list[str]  # the activities that the GM has ruled out in this downtime
    characters: dict[str, CharacterFacts]

    @classmethod
    def of(cls, table: Table) -> Self:
        downtime = shared_downtime.facts(table, table.party)
        return cls(
            downtime=downtime,
            rests=shared_downtime.rests(table, downtime),
            assets=list(table.assets),
            markets=table.markets,
            healers=table.healers,
            market=table.has_market,
            healer=bool(table.healers),
            ruled_out=list(table.barred),
            characters={
                name: _character_facts(member) for name, member in table.characters.items()
            },
        )


@cached_by_identity(size=128)
def _character_facts(character: Character) -> CharacterFacts:
    sheet = character.sheet
    return CharacterFacts(
        name=character.name,
        joined=character.joined,
        player=character.player,
        physical=sheet.physical,
        mental=sheet.mental,
        social=sheet.social,
        magical=sheet.magical,
        stress=character.slots("stress"),
        burnout=character.slots("burnout"),
        state=character.state,
        away=character.away,
        present=character.present,
        alerts=character.alerts,
        coins=character.coins,
        points=character.points,
        harm=list(character.harm),
        harm_levels=sheet.box_levels,
        harm_boxes=dict(zip(HARM_LEVELS, sheet.harm, strict=True)),
        next_roll_penalty=character.shaken,
        equipment=character.equipment,
        equipment_rating=sheet.equipment,
        enchanted=character.enchanted,
        paths=sheet.paths,
    )
