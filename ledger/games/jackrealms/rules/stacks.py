"""Rules for stacks of chips.

A stack is either an obstacle, which actions wear down, or a project, which takes downtime.
"""

from msgspec.structs import asdict

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.stacks import StackAdded
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, countdowns, decides


@decides(commands.AddStack)
def add_stack(turn: Turn[Table], command: commands.AddStack) -> Events:
    # `begin` yields the generic `CountdownAdded`, but this game reads that tag as `StackAdded`.
    for event in countdowns.begin(turn, command, "stack"):
        yield StackAdded(**asdict(event))


def require_obstacle(table: Table, stack: str | None, who: object = ...) -> None:
    """Refuse if a stack is given and is a project. `who` is only for the refusal's hint."""
    if stack and table.is_project(stack):
        raise Refusal(
            f"{stack} is a project, not an obstacle, and work on it is a downtime activity.",
            Suggest(commands.Activity, who=who, kind="project", project=stack, bet=...),
        )
