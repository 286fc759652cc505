"""Projects are the ledger's countdowns, told as bars that fill. What is stored is the same."""

from msgspec.structs import asdict

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Turn, countdowns, counted, decides
from ledger.kit import countdown_events as shared


class SetOut(shared.CountdownAdded, tag="countdown-added"):
    def tell(self) -> str:
        clock = self.clock
        if clock.kind != "project":
            return super().tell()
        ways = (
            self.working and f"rolled as {self.working}",
            "looping" * clock.loop,
            "paused" * clock.paused,
            clock.needs and f"needs {clock.needs}",
        )
        how = f" ({', '.join(filter(None, ways))})" if any(ways) else ""
        return (
            f"The project {self.countdown} has {counted(clock.start, 'box', 'boxes')} to fill{how}."
        )

    def explain(self) -> str:
        sizes = "The GM sets a project's boxes by how hard it is: most have 4 to 8."
        return sizes * (self.clock.kind == "project")


class Advanced(shared.CountdownTicked, tag="countdown-ticked"):
    says = "{countdown} advances by {amount}."


class Placed(shared.CountdownSet, tag="countdown-set"):
    says = "{countdown} now has {value} to go."


class Completed(shared.CountdownFired, tag="countdown-fired"):
    rule = "A project or a countdown is complete at its last box. Any more are lost."

    def tell(self) -> str:
        again = f" It starts again, with {self.restart} to go." if self.restart else ""
        return f"{self.countdown} is complete!{again}"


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
