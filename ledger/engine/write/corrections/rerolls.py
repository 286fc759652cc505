"""Carries out a game's `Reroll`, which gives a recent step new dice."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ledger.core.commands import ENGINE, Bookkeeping
from ledger.core.entry import Entry, Step
from ledger.dice.sources import Dice
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write.corrections.redecide import decide_again, missing_secret
from ledger.engine.write.corrections.replay import Policy, Revision, Settle, replay
from ledger.mechanics.turn import Reroll


def reroll(
    reader: LogReader,
    previous: Entry,
    command: Reroll,
    dice: Dice,
    settle: Settle | None = None,
    engine: int = ENGINE,
) -> Revision:
    """Roll a step's dice again, and decide that step and the later ones on the result.

    A refusal would give the new dice away, so a reroll is never refused for how they fell. Later
    costs are forgiven, and later steps that have become impossible are struck.
    """
    target = reroll_target(reader, previous, command)

    def with_new_dice(table: Any, entry: Entry, step: Step) -> tuple[Step, Any]:
        amended = command.amended(step.full_command)
        rehearse = partial(
            reader.game.decide, table, amended, number=step.n, forgiving=True, unseen=step.unseen
        )
        pool = command.dice_for(step.full_dice, dice, rehearse)
        dice.finish()
        return decide_again(reader, table, step, amended, pool, forgive=True)

    policy = Policy(
        forgive=True, under_new_rules=True, is_reroll=True, settle=settle, engine=engine
    )
    revision, impossible = replay(reader, previous, {target.n: with_new_dice}, policy)
    return revision._replace(struck=tuple(impossible))


def reroll_target(reader: LogReader, previous: Entry, command: Reroll) -> Step:
    """Return the step that a reroll would roll again, or refuse if there is none."""

    def steps_back() -> Iterator[Step]:
        for step in PlayPath(reader.journal, previous).steps_back():
            if isinstance(step.command, Bookkeeping):
                continue
            if step.withheld:
                raise missing_secret(step)
            yield step

    return command.aim(steps_back())
