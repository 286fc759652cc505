"""Events for stacks of chips."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.state import PROJECT_SIZES
from ledger.kit import Suggest, countdown_events


class StackSetOut(countdown_events.CountdownAdded, tag="countdown-added"):
    def explain(self) -> str:
        return f"The dealer gives a project {PROJECT_SIZES}." * (self.clock.kind == "project")

    def suggests(self) -> tuple[Suggest, ...]:
        why = f"A project has {PROJECT_SIZES}. To work on it"
        work = Suggest(commands.Activity, why, kind="project", project=self.countdown, bet=...)
        return (work,) if self.clock.kind == "project" else ()


class StackPlayed(countdown_events.WorkBegun, tag="work-begun"):
    says = "It is played against {countdown}."
