"""Fallen Empire, put together."""

from ledger.games.fallen_empire import commands, status
from ledger.games.fallen_empire.events import EVENTS
from ledger.games.fallen_empire.house_rules import HOUSE
from ledger.games.fallen_empire.offers import offers
from ledger.games.fallen_empire.party import Party
from ledger.games.fallen_empire.rules import RULES
from ledger.games.fallen_empire.rules.sync import dials
from ledger.games.fallen_empire.state import ABILITIES, ACTIVITIES, LEVELS, OUTCOMES, TRACKS, Table
from ledger.kit import Game, downtime, equipment, on_sheet, presence

GAME = Game(
    name="fallen-empire",
    title="Fallen Empire",
    table=Table,
    modules=(downtime, equipment, commands, presence, *EVENTS, *RULES),
    names={
        "ability": ABILITIES,
        "outcome": OUTCOMES,
        "track": TRACKS,
        "resource": ("coins", "points"),
        "level of harm": LEVELS,
        "activity": ACTIVITIES,
        "kind of countdown": ("project", "manual"),
        "value": dials,
        "asset": lambda table, _: table.assets,
        "wound": on_sheet(lambda each: dict.fromkeys(filter(None, each.harm))),
        "item": on_sheet(lambda each: dict.fromkeys((*each.equipment, *each.enchanted))),
        "path": on_sheet(lambda each: each.sheet.paths),
    },
    settings=[setting._replace(house=True) for setting in HOUSE],
    party=Party,
    panel=status.panel,
    offers=offers,
)
