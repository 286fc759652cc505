"""How each command is decided, by topic."""

from importlib import import_module

TOPICS = (
    "attacks domain_cards companions damage death features adversaries gear held_dice "
    "downtime_moves effective_numbers pending_hits resources rests rolls sheet sync teamwork tracks"
)
RULES = [import_module(f"{__name__}.{topic}") for topic in TOPICS.split()]
