"""Rules for stacks of chips."""

from msgspec.structs import asdict

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.stacks import StackSetOut
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, countdowns, decides


def require_obstacle(table: Table, stack: str | None, who: object = ...) -> None:
    if stack and table.is_project(stack):
        raise Refusal(
            f"{stack} is a project, not an obstacle, and work on it is a downtime activity.",
            Suggest(commands.Activity, who=who, kind="project", project=stack, bet=...),
        )


@decides(commands.AddStack)
def add_stack(turn: Turn[Table], command: commands.AddStack) -> Events:
    for added in countdowns.begin(turn, command, "stack"):
        yield StackSetOut(**asdict(added))
