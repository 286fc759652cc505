"""Replays the steps from a changed one onwards, to find which of them come out differently.

Two states advance side by side. The *old* state follows the steps as they are stored, and the *new*
state follows them as they are decided again. The old one shows what a command such as "the latest
hit" meant, and whether a fix to a rule would have changed a step even without this correction.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ledger.core.commands import ENGINE, Bookkeeping, Correction, Ruling
from ledger.core.entry import Entry, Step
from ledger.core.hints import Give
from ledger.core.hooks import Counterparts, KeepsMeaning
from ledger.core.refusals import Fault, Refusal, RulesChanged, Withheld
from ledger.core.text import numbered
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance, evolve
from ledger.engine.write.corrections.redecide import (
    available_dice,
    decide_again,
    missing_secret,
    same_facts,
)

# A function that makes a step's new version. It takes the state before the step, the step's entry
# and its current version. It returns the new version and the state after it.
Replacement = Callable[[Any, Entry, Step], tuple[Step, Any]]
# step number -> its replacement, or None to strike (remove) the step
Changes = Mapping[int, Replacement | None]
# A hook that lets `verify` accept a stored step which an older rule produced. It takes the state
# before the step, the step's old version, and the version that today's rules produce. It returns
# the version to use. As the third argument or the result, None means that the step is impossible.
Settle = Callable[[Any, Step, Step | None], Step | None]


class Policy:
    """How a replay treats the steps after the changed one.

    `engine` is the engine revision to behave like. It is an older one only when `verify` checks a
    correction that an earlier release made, and every difference between revisions is in here.
    """

    def __init__(
        self,
        *,
        forgive: bool,
        under_new_rules: bool,
        is_reroll: bool = False,
        settle: Settle | None = None,
        engine: int = ENGINE,
    ) -> None:
        self.forgive = forgive
        self.under_new_rules = under_new_rules
        self.settle = settle
        # In engine 1, a reroll struck any later roll that came to need one more die.
        self.may_omit_dice = engine >= 2 or not is_reroll
        # In engines 1 and 2, a command about "the latest" hit, say, applied to whichever was latest
        # after the correction. Later engines keep its original target.
        self.keeps_meaning = engine >= 3


class Revision(NamedTuple):
    """The result of a correction. A step that comes out the same is not listed, or stored again."""

    revised: tuple[Step, ...]  # the new versions
    struck: tuple[int, ...]
    moment: StateAt  # the state after the correction


def replay(
    reader: LogReader, previous: Entry, changes: Changes, policy: Policy
) -> tuple[Revision, dict[int, str]]:
    """Apply changes to the steps up to `previous`, and decide all the later steps again.

    Return the revision, and a dict of step number -> why that step has become impossible. The
    revision's state leaves those steps out, but it does not list them as struck.
    """
    path = PlayPath(reader.journal, previous)
    first = min(changes)
    run = _Replay(reader, changes, policy, reader.timeline.state_at(path, first - 1))
    for entry, step in path.steps(first, previous.n):
        # The path already gives each step in the version that earlier corrections made.
        if not isinstance(step.command, Correction):
            run.take(entry, step)
    if run.changed_by_new_rules:
        raise RulesChanged(
            f"the rules have been fixed since {numbered(run.changed_by_new_rules)}, "
            "so this would change those too.",
            Give(Ruling, "under_new_rules", why="to go on under today's rules"),
            "A dry run shows what would change.",
        )
    return Revision(tuple(run.revised), tuple(run.struck), run.new_state), run.impossible


class _Replay:
    """The two states of a replay, and what it has found so far."""

    def __init__(self, reader: LogReader, changes: Changes, policy: Policy, start: StateAt) -> None:
        self._reader = reader
        self._changes = changes
        self._policy = policy
        self._old_table = start.table
        self.new_state = start
        self.revised: list[Step] = []
        self.struck: list[int] = []
        self.impossible: dict[int, str] = {}
        self.changed_by_new_rules: list[int] = []

    def take(self, entry: Entry, step: Step) -> None:
        """Advance both states past the next step."""
        old_table = self._old_table
        is_changed = step.n in self._changes
        _require_its_secrets(old_table, step)
        checks_rules = not (is_changed or self._policy.under_new_rules)
        if checks_rules and _differs_under_todays_rules(self._reader, old_table, step):
            self.changed_by_new_rules.append(step.n)
        self._old_table = evolve(old_table, step.n, step.full_events)

        if is_changed and self._changes[step.n] is None:
            self.struck.append(step.n)
        elif result := self._new_version(entry, step, old_table):
            new, table = result
            if is_changed or not same_facts(new, step):
                self.revised.append(new)
            self.new_state = advance(self.new_state, new, table)

    def _new_version(self, entry: Entry, step: Step, old_table: Any) -> tuple[Step, Any] | None:
        """Return a step's new version and the state after it, or record why it is impossible.

        The state is None for a version that `settle` chose, whose events have yet to be applied.
        """
        settle, replacement = self._policy.settle, self._changes.get(step.n)
        new: Step | None = None
        try:
            if replacement:
                new, table = replacement(self.new_state.table, entry, step)
            else:
                new, table = self._decide_later_step(entry, step, old_table)
        except Fault:
            raise
        except Refusal as refusal:
            # If the replacement command is refused, the whole correction is refused, unless
            # `settle` may still accept the stored version.
            if replacement and (not settle or isinstance(refusal, Withheld)):
                raise
            cause = refusal.cause
        if settle:
            settled = settle(self.new_state.table, step, new)
            if settled is not new:
                new, table = settled, None
                cause = "an older rule did not allow it."
        if new is None:
            self.impossible[step.n] = cause
            return None
        return new, table

    def _decide_later_step(self, entry: Entry, step: Step, old_table: Any) -> tuple[Step, Any]:
        """Decide a step again on the new state, so that it means what it meant on the old one."""
        policy, table = self._policy, self.new_state.table
        command = step.full_command
        if policy.keeps_meaning and isinstance(command, KeepsMeaning):
            command = command.as_meant(old_table, table, Counterparts())
        return decide_again(
            self._reader,
            table,
            step,
            command,
            available_dice(entry, step),
            forgive=policy.forgive,
            may_omit_dice=policy.may_omit_dice,
        )


def _require_its_secrets(table: Any, step: Step) -> None:
    """Refuse if deciding a step again needs a secret that this copy lacks."""
    if isinstance(step.command, Bookkeeping):
        # Its events publish secret countdowns, which only the GM's state has beforehand.
        countdowns = (getattr(event, "countdown", "") for event in step.events)
        is_lacking = any(name not in table.countdowns for name in countdowns)
    else:
        is_lacking = step.withheld
    if is_lacking:
        raise missing_secret(step)


def _differs_under_todays_rules(reader: LogReader, table: Any, step: Step) -> bool:
    """Return whether a step comes out differently even on its own old state and dice."""
    try:
        today, _ = decide_again(reader, table, step, step.full_command, step.full_dice)
    except Fault:
        raise
    except Refusal:
        return True
    return not same_facts(today, step)
