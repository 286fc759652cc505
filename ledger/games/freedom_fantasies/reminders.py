"""Adds reminders to the answer to a Freedom Fantasies command."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.short_rest import undecided_characters
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Outcome, Owed, listed, reminds


@reminds
def name_those_left_out_of_a_short_rest(outcome: Outcome[Table]) -> Iterator[Owed]:
    """Name the characters who missed a short rest's benefit only because they made no choice."""
    command = outcome.step.command
    if not isinstance(command, commands.FinishRest) or outcome.before.rest != "short":
        return
    if command.resting or command.among != "willing":
        return  # the GM said who gets the benefit, so nobody was overlooked
    still_undecided = undecided_characters(outcome.after)
    left_out = [name for name in undecided_characters(outcome.before) if name in still_undecided]
    if left_out:
        verb = "has" if len(left_out) == 1 else "have"
        yield Owed(
            f"{listed(left_out)} {verb} not chosen, so they keep the benefit for a later short "
            "rest. An undo reopens this rest.",
            (),
        )
