"""Turns a stored step (an entry of play) back into the command line that would repeat it."""

from ledger.core.commands import Correct, Secret
from ledger.core.entry import Entry, Step
from ledger.core.text import quoted
from ledger.core.usage import COMMAND
from ledger.kit.command_line import line_for


def line_of(step: Step) -> str:
    """Return a step's command as a line, with any faces that were typed in.

    The line is "" if nobody can type the command, or if it corrects a step that is hidden.
    """
    line = line_for(step.full_command)
    if isinstance(step, Entry) and isinstance(step.command, Correct):
        replacement = step.revised[0]
        if isinstance(replacement.full_command, Secret):
            return ""
        # The replacement is not a field of `correct`, so the line has a placeholder for it.
        return line.replace(COMMAND, quoted(line_of(replacement)), 1)
    if line and {die.origin for die in step.full_dice} == {"typed"}:
        faces = ",".join(str(die.face) for die in step.full_dice)
        return f"{line} --dice {faces}"
    return line
