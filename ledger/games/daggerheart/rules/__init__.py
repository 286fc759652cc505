"""The rules, which turn each command into events or refuse it. There is one module per topic."""

from importlib import import_module

# The modules that declare a rule, a check or a `Fix` (a record of a rule that changed between
# releases). The other modules hold only functions that these call.
# A roll or an attack needs these.
TOPICS = (
    "attacks",
    "companions",
    "features",
    "effects",
    "adversaries",
    "held_dice",
    "pending_hits",
    "resources",
    "rolls",
    "tracks",
)
# These are loaded on demand and in this order, so the most used come first.
RARER_TOPICS = (
    "damage_checks",
    "damage",
    "use",
    "teamwork",
    "scenes",
    "downtime_moves",
    "domain_cards",
    "rests",
    "death",
    "gear",
    "effective_numbers",
    "loot",
    "sheet",
    "sync",
    "advancement",
    "companion_training",
    "feature_update",
)

RULES = [import_module(f"{__name__}.{topic}") for topic in TOPICS]
RARER_RULES = [f"{__name__}.{topic}" for topic in RARER_TOPICS]
