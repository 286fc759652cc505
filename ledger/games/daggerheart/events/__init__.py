"""What can happen, by topic, and what it does to the state."""

from importlib import import_module

TOPICS = "attacks death effects features adversaries gear rests rolls sheet tracks"
EVENTS = [import_module(f"{__name__}.{topic}") for topic in TOPICS.split()]
