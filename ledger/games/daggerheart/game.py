"""Daggerheart, put together."""

from collections.abc import Collection
from typing import Any

from ledger.games.daggerheart import commands, encounters, reminders, stat_blocks, status
from ledger.games.daggerheart.character import CONDITIONS
from ledger.games.daggerheart.events import EVENTS
from ledger.games.daggerheart.offers import offers
from ledger.games.daggerheart.party import Party
from ledger.games.daggerheart.rules import (
    RULES,
    conditions,
    downtime_moves,
    features,
    minions,
    resources,
    rolls,
    sheet,
    sync,
    weapons,
)
from ledger.games.daggerheart.shelves import SHELVES
from ledger.games.daggerheart.state import TRACKS, Table
from ledger.kit import Game, Setting, on_sheet, presence, settings


def _traits(table: Table, command: Any) -> Collection[str]:
    """A roll may be a Spellcast roll, though `s` alone is Strength."""
    typed = (getattr(command, "trait", None) or "").lower()
    return (*stat_blocks.TRAITS, *[stat_blocks.SPELLCAST] * typed.startswith("sp"))


def _actor(command: Any) -> Any:
    return getattr(command, "actor", command.who)


def _classes(table: Table, command: Any) -> Collection[str]:
    return (command.calling,) if getattr(command, "printed", None) else sheet.CLASSES


GAME = Game(
    name="daggerheart",
    title="Daggerheart",
    table=Table,
    modules=(commands, presence, *EVENTS, *RULES, reminders, encounters),
    names={
        "trait": _traits,
        "track": TRACKS,
        "resource": resources.RESOURCES,
        "class": _classes,
        "period": features.PERIODS,
        "downtime move": downtime_moves.MOVES,
        "condition": CONDITIONS,
        "role": stat_blocks.ROLES,
        "type of damage": ("physical", "magic", "both"),
        "thing": on_sheet(lambda character: character.counts),
        "die to reroll": ("hope", "fear", "both"),
        "kind of countdown": rolls.KINDS,
        "adversary": lambda table, _: table.foes,
        "minion": lambda table, _: (*table.foes, minions.NONE),
        "companion": lambda table, _: table.companions,
        "character or adversary": lambda table, _: table.characters | table.foes,
        "target": lambda table, _: table.everyone,
        "encounter": lambda table, _: table.encounters,
        "staged adversary": lambda table, command: [
            each.name for each in table.encounters[command.encounter]
        ],
        "Experience": lambda table, command: (
            who.sheet.experiences if (who := table.characters.get(_actor(command))) else ()
        ),
        "weapon": lambda table, command: weapons.choices(table, _actor(command)),
        "piece of gear": on_sheet(lambda character: character.weapons | character.worn),
        "held die": on_sheet(lambda character: character.dice),
        "feature": lambda table, command: features.features_of(table, command.who),
        "card": on_sheet(lambda character: character.cards),
        "effect": lambda table, command: conditions.effects_on(table, command.who),
        "value": lambda table, command: sync.values(table, command.who),
    },
    settings=(
        Setting(
            "massive-damage",
            False,
            settings.yes_or_no,
            "Damage of twice the Severe threshold marks 4 HP.",
        ),
    ),
    party=Party,
    panel=status.panel,
    offers=offers,
    shelves=SHELVES,
    importers="ledger.games.daggerheart.importers",
)
