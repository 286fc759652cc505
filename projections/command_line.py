"""A stored step, as it could be typed again."""

from ledger.core.commands import Correct, Secret
from ledger.core.entry import Entry, Step
from ledger.core.text import quoted
from ledger.kit.command_line import spelled


def line_of(step: Step) -> str:
    """A step's command, with any faces that were typed in."""
    line = spelled(step.full_command)
    if isinstance(step, Entry) and isinstance(step.command, Correct):
        new = step.revised[0]
        hidden = isinstance(new.full_command, Secret)
        return "" if hidden else line.replace("COMMAND", quoted(line_of(new)), 1)
    if line and {die.origin for die in step.full_dice} == {"typed"}:
        return f"{line} --dice {','.join(str(die.face) for die in step.full_dice)}"
    return line
