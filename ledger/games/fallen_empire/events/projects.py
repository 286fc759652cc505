"""Events of projects."""

from ledger.games.fallen_empire.state import Table
from ledger.kit import countdown_events, counted
from ledger.kit import countdown_events as shared


class ProjectStarted(countdown_events.CountdownEvent, tag="project-started"):
    """The asset that a project needed was at hand, and is needed no more."""

    says = "Work on {countdown} has started."
    rule = "An asset that a project needs has to be at hand for its first work only."

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, needs="")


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
