"""Declares Freedom Fantasies to the ledger, by gathering its commands, events and rules."""

from ledger.games.freedom_fantasies import commands, reminders, status
from ledger.games.freedom_fantasies.events import EVENTS
from ledger.games.freedom_fantasies.offers import offers
from ledger.games.freedom_fantasies.party import Party
from ledger.games.freedom_fantasies.rules import RULES
from ledger.games.freedom_fantasies.rules.sync import syncable_values
from ledger.games.freedom_fantasies.state import POOLS, RESOURCES, Table
from ledger.kit import Game, Setting, on_sheet, presence, settings

PLAYERS_SETTING = Setting(
    "players",
    None,
    settings.or_none(settings.number(1, 999)),
    "How many people are at the table, including the GM. A long rest gives this much Tension. "
    "With none, the ledger counts the GM, each player named on a sheet, and each character who "
    "has no player.",
)

GAME = Game(
    name="freedom-fantasies",
    title="Freedom Fantasies",
    table=Table,
    modules=(commands, presence, *EVENTS, *RULES, reminders),
    names={
        "track": ("stress",),
        "resource": (*RESOURCES, "momentum", *POOLS),
        "value": syncable_values,
        "ability": on_sheet(lambda character: character.sheet.abilities),
    },
    settings=(PLAYERS_SETTING,),
    party=Party,
    panel=status.panel,
    offers=offers,
    everyday={
        "roll": "ability vs mod adv dis dice who",
        "damage": "amount dice who",
        "heal": "amount dice who",
        "gain": "resource amount who",
        "spend": "resource amount who",
        "mark": "track amount who",
        "clear": "track amount who",
        "gm rest short": "",
        "gm rest long": "",
        "gm rest finish": "for inn",
    },
)
