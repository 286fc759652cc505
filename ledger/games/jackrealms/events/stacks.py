"""Events for stacks of chips. A stack is a countdown, so these reword the shared events."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.state import PROJECT_SIZE_ADVICE
from ledger.kit import Suggest, countdown_events


class StackAdded(countdown_events.CountdownAdded, tag="countdown-added"):
    def explain(self) -> str:
        if self.clock.kind != "project":
            return ""
        return f"The dealer gives a project {PROJECT_SIZE_ADVICE}."

    def suggests(self) -> tuple[Suggest, ...]:
        if self.clock.kind != "project":
            return ()
        why = f"A project has {PROJECT_SIZE_ADVICE}. To work on it"
        return (Suggest(commands.Activity, why, kind="project", project=self.countdown, bet=...),)


class PlayedAgainstStack(countdown_events.WorkBegun, tag="work-begun"):
    """A hand is being played against a stack, which will lose chips if the hand wins."""

    says = "It is played against {countdown}."


class StackLeft(countdown_events.WorkEnded, tag="work-ended"):
    """A hand against a stack is over. The hand's own result says all that there is to say."""

    says = ""
