"""Checks that a correction gave each revised step only dice that were rolled for that step.

"Corrections" in docs/format.md gives the rule.
"""

from collections import Counter
from contextlib import suppress

from ledger.core.commands import Correct, Secret
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Refusal
from ledger.dice.sources import Recorded
from ledger.engine.log.reader import LogReader
from ledger.engine.write import corrections
from ledger.mechanics.turn import Reroll


def has_own_dice(reader: LogReader, correction: Entry, step: Step, now: Entry) -> bool | None:
    """Return whether a revised step kept its own dice, or None if those are secret as of `now`."""
    command = correction.command
    origins = {die.origin for die in step.full_dice}
    is_target = step.n == correction.revised[0].n
    if not origins or has_carried_dice(correction, step):
        return True
    if is_target and isinstance(command, Correct) and origins in ({"typed"}, {"imported"}):
        return True  # A `correct` may give new faces, which nobody claims to be sealed.

    original = reader.journal.entry(step.n)
    replaced = reader.version(step.n, reader.journal.entry(correction.n - 1)) or original
    if original.withheld or replaced.withheld:
        reveals = [*reader.reveals(step.n, now.n - 1), now]
        if original.withheld:
            original = reader.opened(original, reveals)
        if replaced.withheld:
            replaced = reader.opened(replaced, reveals)
    if _is_still_secret(original) or _is_still_secret(replaced):
        # The versions in between stay secret, so only the faces can be traced, and not their roles.
        if "sealed" not in origins:
            return True
        if original.withheld:
            return None
        return _sealed_faces(step) <= _sealed_faces(original)

    pool = corrections.available_dice(original, replaced)
    if is_target and isinstance(command, Reroll):
        if command.adds_dice:
            pool = [*replaced.full_dice, *correction.dice]
        else:
            pool = command.redraw(replaced.full_dice, Recorded(correction.dice))
    dice = Recorded(pool)
    with suppress(Refusal):
        for die in step.full_dice:
            dice.roll(die.role, die.sides)
    return tuple(dice.rolled) == step.full_dice


def has_carried_dice(correction: Entry, step: Step) -> bool:
    """Return whether this is the target of a `correct` that a merge carried with its own faces."""
    is_target = isinstance(correction.command, Correct) and step.n == correction.revised[0].n
    origins = {die.origin for die in step.full_dice}
    return is_target and correction.carried is not None and origins == {"carried"}


def _is_still_secret(step: Step) -> bool:
    return step.withheld and isinstance(step.command, Secret)


def _sealed_faces(step: Step) -> Counter[tuple[int, int]]:
    return Counter((die.sides, die.face) for die in step.full_dice if die.origin == "sealed")
