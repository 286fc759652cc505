"""Declares Fallen Empire to the ledger, by gathering its commands, events, rules and displays."""

from collections.abc import Collection

from msgspec.structs import replace

from ledger.games.fallen_empire import commands, reminders, status
from ledger.games.fallen_empire.events import EVENTS
from ledger.games.fallen_empire.house_rules import SETTINGS
from ledger.games.fallen_empire.offers import offers
from ledger.games.fallen_empire.party import Party
from ledger.games.fallen_empire.rules import RULES
from ledger.games.fallen_empire.rules.sync import syncable_values
from ledger.games.fallen_empire.state import (
    ABILITIES,
    ACTIVITIES,
    HARM_LEVELS,
    OUTCOMES,
    RESOURCES,
    TRACKS,
    Character,
    Table,
)
from ledger.kit import Game, downtime, equipment, on_sheet, presence


def _wound_names(character: Character) -> Collection[str]:
    """Return each wound's name once, although several wounds may share a name."""
    return dict.fromkeys(wound for wound in character.harm if wound)


def _item_names(character: Character) -> Collection[str]:
    return dict.fromkeys((*character.equipment, *character.enchanted))


GAME = Game(
    name="fallen-empire",
    title="Fallen Empire",
    table=Table,
    modules=(downtime, equipment, commands, presence, *EVENTS, *RULES, reminders),
    names={
        "ability": ABILITIES,
        "outcome": OUTCOMES,
        "track": TRACKS,
        "resource": RESOURCES,
        "level of harm": HARM_LEVELS,
        "activity": ACTIVITIES,
        "kind of countdown": ("project", "manual"),
        "value": syncable_values,
        "asset": lambda table, _: table.assets,
        "wound": on_sheet(_wound_names),
        "item": on_sheet(_item_names),
        "path": on_sheet(lambda character: character.sheet.paths),
    },
    # `house=True` marks a default as our own choice, not the published game's.
    settings=[replace(setting, house=True) for setting in SETTINGS],
    party=Party,
    panel=status.panel,
    offers=offers,
    everyday={
        "roll": "ability bonus dice who",
        "harm": "level wound who",
        "mark": "track amount who",
        "clear": "track amount who",
        "gain": "resource amount who",
        "spend": "resource amount who",
        "gm downtime start": "no-market upkeep",
        "gm downtime end": "",
        "gm mend": "who wound",
    },
)
