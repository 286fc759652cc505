"""Runs a command's rule without writing anything, so that a form can say what it would do.

A rehearsal sees only what its seat sees, and never the ledger's next roll.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from ledger.campaign import Campaign, History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Die, Step
from ledger.core.hooks import FillsFromSeat
from ledger.core.refusals import Withheld
from ledger.core.vocabulary import Command, Value, Voice
from ledger.dice.sources import Dice, PlaceholderDice, Recorded, Typed
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Reroll
from projections.changes import SESSION, UNDER_WAY, Change, changes
from projections.narration import events_to_tell, merged_sentences

# Runs one command's rule on the given dice, and returns its step and the state after it.
RunRule = Callable[[Dice], tuple[Step, Any]]


class Rehearsal(Value):
    """What a command would do, as far as that is known before its dice are rolled."""

    dice: tuple[Die, ...] = ()  # those that it takes; only their roles and sizes mean anything
    sentences: tuple[str, ...] = ()  # for a roll, only what is paid beforehand
    changes: tuple[Change, ...] = ()


class _FacesSoFar(Typed):
    """The real dice that have been entered. The rule runs on placeholders for the others."""

    def finish(self) -> None:
        pass


def rehearse(
    view: Campaign, command: Command, faces: Sequence[int] = (), character: str | None = None
) -> Rehearsal:
    """Rehearse a command of the GM's or of a character's player, or raise its refusal.

    `faces` matter because one die can call for another, as when it explodes.
    """
    history = view.history()
    table = history.table()
    command = view.with_library(command)
    if character and isinstance(command, FillsFromSeat):
        command = command.from_seat(table, [character])
    command = view.game.admit(table, command, bool(faces))
    before = table.guessed() if view.players else table
    run_rule = rule_runner(history, before, command)
    if run_rule is None:
        return Rehearsal()
    dice = _FacesSoFar(faces) if faces else PlaceholderDice()
    try:
        step, after = run_rule(dice)
    except Withheld:
        return Rehearsal()
    if isinstance(command, Reroll):
        return Rehearsal(tuple(dice.rolled))
    if dice.rolled:
        return Rehearsal(tuple(dice.rolled), _paid_beforehand(step))
    if view.players and step.hidden:
        # The result came from placeholders for the GM's secret numbers.
        return Rehearsal()
    told = [event for event in events_to_tell(step) if event.voice() != Voice.QUIET]
    all_changes = changes(view.game, before, after)
    # The sentences already tell of the session and of what is under way.
    changed = (change for change in all_changes if change.label not in (SESSION, UNDER_WAY))
    return Rehearsal((), tuple(merged_sentences(told)), tuple(changed))


def _paid_beforehand(step: Step) -> tuple[str, ...]:
    if not any(event.is_roll for event in step.events):
        return ()
    return tuple(merged_sentences(takewhile(lambda event: not event.is_roll, step.events)))


def rule_runner(history: History, table: Table, command: Command) -> RunRule | None:
    """Return a function that runs a command on any dice, or None if the command has no rule."""
    if isinstance(command, Reroll):
        return _reroll_runner(history, table, command)
    if isinstance(command, Bookkeeping):
        return None
    next_number = history.newest.n + 1
    return lambda dice: history.game.decide(table, command, dice, next_number)


def _reroll_runner(history: History, table: Table, reroll: Reroll) -> RunRule:
    """Return a function that decides an earlier roll again, with some of its dice redrawn."""
    steps_back = map(history.in_force, history.entries_back(1, history.newest.n, undone=False))
    roll = reroll.aim(
        step for step in steps_back if step and not isinstance(step.command, Bookkeeping)
    )
    before_roll = next(history.replayed_steps(roll.n, roll.n)).before

    amended = reroll.amended(roll.full_command)
    decide = partial(history.game.decide, before_roll, amended, number=roll.n, forgiving=True)

    def run_rule(dice: Dice) -> tuple[Step, Table]:
        step, _ = decide(Recorded(reroll.dice_for(roll.full_dice, dice, decide)))
        # What a reroll would change depends on the steps since the roll too. So the state is
        # returned as it is, and no changes are listed.
        return step, table

    return run_rule
