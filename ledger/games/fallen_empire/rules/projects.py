"""Rules for projects."""

from msgspec.structs import asdict

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.projects import Advanced, Completed, Placed, SetOut
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Turn, countdowns, decides

RETOLD = {each.__mro__[1]: each for each in (SetOut, Advanced, Placed, Completed)}


def retold(events: Events) -> Events:
    """Every rule that moves a countdown goes through this, as its events are read back so."""
    for event in events:
        yield RETOLD[type(event)](**asdict(event)) if type(event) in RETOLD else event


@decides(commands.AddCountdown)
def set_out(turn: Turn[Table], command: commands.AddCountdown) -> Events:
    return retold(countdowns.begin(turn, command, "project", command.needs or ""))


@decides(countdowns.TickCountdown)
def advance(turn: Turn[Table], command: countdowns.TickCountdown) -> Events:
    return retold(countdowns.tick_by_hand(turn, command))


@decides(countdowns.SetCountdown)
def place(turn: Turn[Table], command: countdowns.SetCountdown) -> Events:
    return retold(countdowns.set_value(turn, command))
