"""Freedom Fantasies, put together."""

from ledger.games.freedom_fantasies import commands, reminders, status
from ledger.games.freedom_fantasies.events import EVENTS
from ledger.games.freedom_fantasies.offers import offers
from ledger.games.freedom_fantasies.party import Party
from ledger.games.freedom_fantasies.rules import RULES
from ledger.games.freedom_fantasies.rules.sync import dials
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
    modules=(commands, presence, *EVENTS, *RULES, reminders),
    names={
        "track": ("stress",),
        "resource": (*RESOURCES, "momentum", *POOLS),
        "value": dials,
        "ability": on_sheet(lambda each: each.sheet.abilities),
    },
    settings=(Setting("players", None, settings.or_none(settings.number(1, 999)), PLAYERS),),
    party=Party,
    panel=status.panel,
    offers=offers,
)
