"""Rules for adding and moving projects. They reuse the shared rules for countdowns.

A character's work on a project is a downtime activity, so its rule is in `activities.py`.
"""

from msgspec.structs import asdict

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.projects import (
    ProjectAdded,
    ProjectAdvanced,
    ProjectCompleted,
    ProjectSet,
)
from ledger.games.fallen_empire.state import Table
from ledger.kit import Event, Events, Turn, countdown_events, countdowns, decides

PROJECT_EVENTS: dict[type[Event], type[Event]] = {
    countdown_events.CountdownAdded: ProjectAdded,
    countdown_events.CountdownTicked: ProjectAdvanced,
    countdown_events.CountdownSet: ProjectSet,
    countdown_events.CountdownFired: ProjectCompleted,
}


def as_project_events(events: Events) -> Events:
    """Replace each shared countdown event with this game's class for the same tag.

    A stored event is read back as this game's class, and it has to equal the event that the rule
    made. So every rule that moves a countdown must pass its events through this function.
    """
    for event in events:
        project_class = PROJECT_EVENTS.get(type(event))
        yield project_class(**asdict(event)) if project_class else event


@decides(commands.AddCountdown)
def add_project(turn: Turn[Table], command: commands.AddCountdown) -> Events:
    return as_project_events(countdowns.begin(turn, command, "project", command.needs or ""))


@decides(countdowns.TickCountdown)
def advance_project(turn: Turn[Table], command: countdowns.TickCountdown) -> Events:
    return as_project_events(countdowns.tick_by_hand(turn, command))


@decides(countdowns.SetCountdown)
def set_project(turn: Turn[Table], command: countdowns.SetCountdown) -> Events:
    return as_project_events(countdowns.set_value(turn, command))
