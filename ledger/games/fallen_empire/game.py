"""Fallen Empire, put together."""

from ledger.games.fallen_empire import commands, events, projects, status
from ledger.games.fallen_empire.party import Party
from ledger.games.fallen_empire.rules import assets, downtime, guards, harm, rolls, sheet
from ledger.games.fallen_empire.state import ABILITIES, ACTIVITIES, LEVELS, OUTCOMES, TRACKS, Table
from ledger.kit import Game, Setting, equipment, on_sheet, presence, settings
from ledger.kit import downtime as rounds

HOUSE = (
    Setting("ability", 1, settings.number(0, 5), "A new character's rating in each ability."),
    Setting("coins", 0, settings.number(0), "A new character's coins."),
    Setting("stress", 9, settings.number(0, 99), "A new character's boxes of stress."),
    Setting("burnout", 9, settings.number(0, 99), "A new character's boxes of burnout."),
    Setting(
        "harm",
        (2, 2, 1),
        settings.numbers(3, 99),
        "A new character's boxes of lesser, moderate and severe harm.",
    ),
    Setting("equipment", 5, settings.number(0, 99), "A new character's equipment rating."),
    Setting("critical-sixes", 2, settings.number(1, 99), "The sixes that make a critical."),
    Setting(
        "outcomes-from",
        (6, 4, 2),
        settings.numbers(3, 6),
        "The lowest die for a full, a partial and a bad outcome. Below is terrible.",
    ),
    Setting(
        "work-coins",
        None,
        settings.or_none(settings.numbers(5)),
        "What work pays: critical, full, partial, bad, terrible.",
    ),
    Setting(
        "terrible-boxes",
        0,
        settings.number(0, 99),
        "The boxes that a terrible roll fills on a project.",
    ),
    Setting(
        "enchant-needs",
        "partial",
        settings.one_of(*OUTCOMES),
        "The least outcome that enchants an item.",
    ),
    Setting(
        "acquire-needs",
        "partial",
        settings.one_of(*OUTCOMES),
        "The least outcome that acquires an asset.",
    ),
)

RULES = (assets, downtime, harm, rolls, sheet, guards)

GAME = Game(
    name="fallen-empire",
    title="Fallen Empire",
    table=Table,
    modules=(rounds, equipment, commands, presence, events, projects, *RULES),
    names={
        "ability": ABILITIES,
        "outcome": OUTCOMES,
        "track": TRACKS,
        "resource": ("coins", "points"),
        "level of harm": LEVELS,
        "activity": ACTIVITIES,
        "kind of countdown": ("project", "manual"),
        "value": guards.dials,
        "asset": lambda table, _: table.assets,
        "wound": on_sheet(lambda each: dict.fromkeys(filter(None, each.harm))),
        "item": on_sheet(lambda each: dict.fromkeys((*each.equipment, *each.enchanted))),
        "path": on_sheet(lambda each: each.sheet.paths),
    },
    settings=[setting._replace(house=True) for setting in HOUSE],
    party=Party,
    panel=status.panel,
    offers=status.offers,
)
