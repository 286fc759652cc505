"""Decides a step on dice that exist already, and compares the result with the stored step.

To *decide* a command is to run its rule on `table`, the game's state. A `pool` is the recorded dice
that a step may use. A *forgiven* step may leave a cost unpaid, or go without a die.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from ledger.core.commands import Bookkeeping
from ledger.core.entry import Die, Entry, Part, Step, Unseen
from ledger.core.refusals import Withheld
from ledger.core.vocabulary import Command
from ledger.dice.sources import NeverRolled, Recorded, RecordedWithoutExtras, Typed
from ledger.engine.log.reader import LogReader
from ledger.engine.log.timeline import evolve
from ledger.engine.write.corrections.secret_notes import keep_note_secret
from ledger.engine.write.on_record import revealed_countdown_events


def decide_on(
    reader: LogReader,
    table: Any,
    command: Command,
    dice: Sequence[Die] | Typed,
    number: int,
    note: str = "",
    forgiving: bool = False,
    *,
    may_omit_dice: bool = True,
    unseen: Unseen = (),
) -> tuple[Step, Any]:
    """Decide a command on recorded or typed dice, and return the step and the state after it.

    If the rule now asks for a die that was never rolled, a `forgiving` step goes without that die
    where it can, unless `may_omit_dice` is false.
    """
    decide = partial(
        reader.game.decide, table, command, note=note, forgiving=forgiving, unseen=unseen
    )
    if isinstance(dice, Typed):
        return decide(dice, number)
    try:
        return decide(Recorded(dice), number)
    except NeverRolled:
        if not (forgiving and may_omit_dice):
            raise
    return decide(RecordedWithoutExtras(dice), number)


def decide_again(
    reader: LogReader,
    table: Any,
    step: Step,
    command: Command,
    pool: Sequence[Die],
    *,
    forgive: bool = False,
    may_omit_dice: bool = True,
) -> tuple[Step, Any]:
    """Return a new version of a stored step, decided on `table`, and the state after it.

    The step keeps its number and its note, and stays forgiven if it was.
    """
    if isinstance(step.command, Bookkeeping):
        # Such an entry has no rule. Its only events publish countdowns that have been revealed.
        events = revealed_countdown_events(reader, table, step.n, step.command)
        new = Step(step.n, step.command, (), events, step.note, hidden=step.hidden)
        return new, evolve(table, step.n, events)
    new, table = decide_on(
        reader,
        table,
        command,
        pool,
        step.n,
        step.full_note,
        forgive or step.forgiven,
        may_omit_dice=may_omit_dice,
        unseen=step.unseen,
    )
    return keep_note_secret(new, step), table


def available_dice(entry: Entry, step: Step) -> Sequence[Die]:
    """Return the dice that a step may use when it is decided again.

    `step` is the current version of `entry`. Its own dice come first. After them come any of the
    entry's original dice that a correction left unused, such as a die for advantage.
    """
    if step is entry:
        return step.full_dice
    unused = list((Counter(entry.full_dice) - Counter(step.full_dice)).elements())
    # A die that was rerolled or typed again was replaced, and must not come back. So for each size
    # of die, keep at most (the original's count - the current version's count) unused dice.
    spare_by_size = Counter(die.sides for die in entry.full_dice)
    spare_by_size -= Counter(die.sides for die in step.full_dice)
    for die in unused[::-1]:
        spare_by_size[die.sides] -= 1
        if spare_by_size[die.sides] < 0:
            unused.remove(die)
    return [*step.full_dice, *unused]


def gives_same_faces(pool: Sequence[Die], wanted: Sequence[Die]) -> bool:
    """Return whether a step that takes the wanted dice from this pool would get the same faces."""
    dice = Recorded(pool)
    try:
        return all(dice.roll(die.role, die.sides) == die.face for die in wanted)
    except NeverRolled:
        return False


def same_facts(one: Step, other: Step) -> bool:
    """Return whether two steps record the same facts. Their notes and salts may differ."""
    return (
        one.events == other.events
        and one.dice == other.dice
        and one.command == other.command
        and one.forgiven == other.forgiven
        and one.unseen == other.unseen
        and (one.hidden is other.hidden or _hidden_facts(one) == _hidden_facts(other))
    )


def _hidden_facts(step: Step) -> tuple[object, ...]:
    part = step.hidden or Part(step.n)
    return part.command, part.dice, part.events


def missing_secret(step: Step) -> Withheld:
    """Return the refusal for a step whose hidden part is missing, as from a players' export."""
    return Withheld(
        f"#{step.n} has a secret that is not in this copy, so it cannot be decided again.",
        "Make the correction in the GM's copy of the campaign.",
    )
