"""Declares the settings for the numbers that we could not find in the published rules."""

from ledger.games.fallen_empire.state import OUTCOMES
from ledger.kit import Setting, settings

SETTINGS = (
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
    Setting("critical-sixes", 2, settings.number(1, 99), "How many sixes make a critical."),
    Setting(
        "outcomes-from",
        (6, 4, 2),
        settings.numbers(3, 6),
        "The lowest die for a full, a partial and a bad outcome. Anything lower is terrible.",
    ),
    Setting(
        "work-coins",
        None,
        settings.or_none(settings.numbers(5)),
        "The coins that work pays for a critical, full, partial, bad and terrible outcome.",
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
        "The worst outcome that still enchants an item.",
    ),
    Setting(
        "acquire-needs",
        "partial",
        settings.one_of(*OUTCOMES),
        "The worst outcome that still acquires an asset.",
    ),
)
