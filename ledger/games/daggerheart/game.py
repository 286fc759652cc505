"""Daggerheart, put together."""

from ledger.games.daggerheart import blocks, commands, status
from ledger.games.daggerheart.blocks import TRAITS
from ledger.games.daggerheart.events import EVENTS
from ledger.games.daggerheart.offers import offers
from ledger.games.daggerheart.rules import (
    RULES,
    death,
    features,
    moves,
    resources,
    rolls,
    sheet,
    sync,
)
from ledger.games.daggerheart.state import TRACKS, Table
from ledger.kit import Game, Setting, on_sheet
from ledger.mechanics.library import Shelf
from ledger.mechanics.settings import yes_or_no

GAME = Game(
    name="daggerheart",
    title="Daggerheart",
    revision=2,
    version=2,
    fixes=(death.SCARS_BY_WORDS, sheet.LEVELS_ONLY_RAISE),
    table=Table,
    modules=(commands, *EVENTS, *RULES),
    names={
        "trait": TRAITS,
        "track": TRACKS,
        "resource": resources.RESOURCES,
        "class": sheet.CLASSES,
        "period": features.PERIODS,
        "downtime move": moves.MOVES,
        "thing": on_sheet(lambda character: character.counts),
        "die to reroll": ("hope", "fear", "both"),
        "kind of countdown": rolls.KINDS,
        "adversary": lambda table, _: table.foes,
        "character or adversary": lambda table, _: (
            table.characters | table.foes if table.foes else table.characters
        ),
        "Experience": on_sheet(lambda character: character.sheet.experiences),
        "feature": on_sheet(lambda character: character.features),
        "card": on_sheet(lambda character: character.cards),
        "effect": lambda table, command: features.effects_on(table, command.who),
        "value": lambda table, command: sync.values(table, command.who),
    },
    settings=(
        Setting(
            "massive-damage", False, yes_or_no, "Damage of twice the Severe threshold marks 4 HP."
        ),
    ),
    panel=status.panel,
    facts=status.facts,
    offers=offers,
    shelves={
        "adversary": Shelf(blocks.StatBlock, secret=True),
        "weapon": Shelf(blocks.Weapon),
        "armor": Shelf(blocks.Armor),
        "class": Shelf(blocks.Calling),
        "card": Shelf(blocks.PrintedCard),
    },
)
