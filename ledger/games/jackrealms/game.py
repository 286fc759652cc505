"""Declares Jackrealms to the ledger, by gathering its commands, events, rules and displays."""

from ledger.games.jackrealms import commands, status
from ledger.games.jackrealms.events import EVENTS
from ledger.games.jackrealms.house_rules import SETTINGS
from ledger.games.jackrealms.offers import offers
from ledger.games.jackrealms.party import Party
from ledger.games.jackrealms.rules import RULES
from ledger.games.jackrealms.rules.activities import OPTIONS_BY_ACTIVITY
from ledger.games.jackrealms.rules.sync import syncable_values
from ledger.games.jackrealms.state import Table
from ledger.kit import Game, downtime, equipment, on_sheet, presence

GAME = Game(
    name="jackrealms",
    title="Jackrealms",
    table=Table,
    modules=(downtime, equipment, commands, presence, *EVENTS, *RULES),
    names={
        "resource": ("effort",),
        "activity": OPTIONS_BY_ACTIVITY,
        "kind of countdown": ("stack", "project"),
        "limb": lambda table, _: table.limbs,
        "value": syncable_values,
        "item": on_sheet(lambda character: character.equipment),
    },
    settings=SETTINGS,
    party=Party,
    panel=status.panel,
    offers=offers,
    everyday={
        "action": "action bet stack cards dealer who",
        "injure": "limb steps who",
        "buy-in": "limbs who",
        "gain": "resource amount who",
        "spend": "resource amount who",
        "gm downtime start": "",
        "gm downtime end": "stack",
    },
)
