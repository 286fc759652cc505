"""How each command is decided, by topic."""

from importlib import import_module

TOPICS = (
    "attacks cards companions damage death features foes gear held moves owed resources rests "
    "rolls sheet sync teamwork tracks"
)
RULES = [import_module(f"{__name__}.{topic}") for topic in TOPICS.split()]
