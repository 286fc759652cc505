"""The rules, which turn each command into events or refuse it. There is one module per topic."""

from importlib import import_module

# The modules that declare a rule, a check or a `Fix` (a record of a rule that changed between
# releases). The other modules hold only functions that these call.
TOPICS = (
    "advancement",
    "attacks",
    "domain_cards",
    "companions",
    "companion_training",
    "damage",
    "damage_checks",
    "death",
    "features",
    "feature_update",
    "effects",
    "adversaries",
    "gear",
    "held_dice",
    "loot",
    "downtime_moves",
    "effective_numbers",
    "pending_hits",
    "resources",
    "rests",
    "rolls",
    "sheet",
    "sync",
    "teamwork",
    "tracks",
    "use",
)
RULES = [import_module(f"{__name__}.{topic}") for topic in TOPICS]
