"""The events: what each one does to the state, and how it is told. There is one module per topic.

Tags, field names and defaults are stored in campaigns, so they never change. Class names are not.
"""

from importlib import import_module

TOPICS = (
    "attacks",
    "build",
    "death",
    "effects",
    "features",
    "adversaries",
    "gear",
    "loot",
    "rests",
    "rolls",
    "scene",
    "sheet",
    "tracks",
    "uses",
)
EVENTS = [import_module(f"{__name__}.{topic}") for topic in TOPICS]
