"""Events of projects.

A project is stored as an ordinary countdown, which falls to 0, but players see a bar that fills.
So most of these classes keep the tag and the fields of a shared event, and change only its words.
"""

from ledger.games.fallen_empire.state import Table
from ledger.kit import countdown_events, counted


class ProjectAdded(countdown_events.CountdownAdded, tag="countdown-added"):
    def tell(self) -> str:
        if self.clock.kind != "project":
            return super().tell()
        boxes = counted(self.clock.start, "box", "boxes")
        details = []
        if self.working:
            details.append(f"rolled as {self.working}")
        if self.clock.loop:
            details.append("looping")
        if self.clock.paused:
            details.append("paused")
        if self.clock.needs:
            details.append(f"needs {self.clock.needs}")
        in_brackets = f" ({', '.join(details)})" if details else ""
        return f"The project {self.countdown} has {boxes} to fill{in_brackets}."

    def explain(self) -> str:
        if self.clock.kind != "project":
            return ""
        return "The GM sets a project's boxes by how hard it is: most have 4 to 8."


class ProjectAdvanced(countdown_events.CountdownTicked, tag="countdown-ticked"):
    says = "{countdown} advances by {amount}."


class ProjectSet(countdown_events.CountdownSet, tag="countdown-set"):
    says = "{countdown} now has {value} to go."


class ProjectCompleted(countdown_events.CountdownFired, tag="countdown-fired"):
    rule = "A project or a countdown is complete at its last box. Any further progress is lost."

    def tell(self) -> str:
        again = f" It starts again, with {self.restart} to go." if self.restart else ""
        return f"{self.countdown} is complete!{again}"


class ProjectStarted(countdown_events.CountdownEvent, tag="project-started"):
    """Work began on a project that needed an asset. Later work no longer needs the asset."""

    says = "Work on {countdown} has started."
    rule = "A project needs its asset only the first time that someone works on it."

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, needs="")
