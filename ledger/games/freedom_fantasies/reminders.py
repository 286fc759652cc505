"""Reminders that follow a command."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.short_rest import undecided
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Outcome, Owed, listed, reminds


@reminds
def left_out_of_the_rest(outcome: Outcome[Table]) -> Iterator[Owed]:
    """Name those who were left out of a short rest only because they had not spoken."""
    command = outcome.step.command
    if not isinstance(command, commands.FinishRest) or outcome.before.rest != "short":
        return
    silent = [name for name in undecided(outcome.before) if name in undecided(outcome.after)]
    if silent and command.among == "willing" and not command.resting:
        has = "have" if silent[1:] else "has"
        yield Owed(
            f"{listed(silent)} {has} not chosen, so the benefit keeps for a later short rest. "
            "An undo opens this one again.",
            (),
        )
