"""How each command is decided, by topic."""

from importlib import import_module

TOPICS = "cards damage death features foes moves resources rests rolls sheet sync teamwork tracks"
RULES = [import_module(f"{__name__}.{topic}") for topic in TOPICS.split()]
