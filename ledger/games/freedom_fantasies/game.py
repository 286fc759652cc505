"""Freedom Fantasies, put together."""

from ledger.games.freedom_fantasies import commands, events, status
from ledger.games.freedom_fantasies.party import Party
from ledger.games.freedom_fantasies.rules import guards, rests, rolls, sheet
from ledger.games.freedom_fantasies.state import POOLS, RESOURCES, Table
from ledger.kit import Game, Setting, on_sheet, presence, settings

PLAYERS = (
    "Everyone at the table, the GM included: the Tension that a long rest gives. "
    "With none, it counts the GM, each player named on a sheet, and each character without one."
)

GAME = Game(
    name="freedom-fantasies",
    title="Freedom Fantasies",
    table=Table,
    modules=(commands, presence, events, rests, rolls, sheet, guards, status),
    names={
        "track": ("stress",),
        "resource": (*RESOURCES, "momentum", *POOLS),
        "value": guards.dials,
        "ability": on_sheet(lambda each: each.sheet.abilities),
    },
    settings=(Setting("players", None, settings.or_none(settings.number(1, 999)), PLAYERS),),
    party=Party,
    panel=status.panel,
    offers=status.offers,
)
