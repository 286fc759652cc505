"""Defines what an entry brings with it from the other copy, besides its command.

The entry writer uses these parts to decide a carried step. The step keeps its old dice, takes the
names that things have in this copy, and touches only what it touched in the other copy.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.core.entry import Carried, Die, Step
from ledger.core.usage import OTHER_TARGETS
from ledger.core.vocabulary import Command
from ledger.engine.log.snapshots import StateAt
from ledger.engine.merge.step_words import mentioned_words, new_words
from ledger.kit.game import Game
from ledger.mechanics.admission import name_fields


class CarriedParts(NamedTuple):
    """The parts of a carried entry that are not in its `Submission`.

    They are kept apart so that only a merge can write dice that were not rolled in this copy.
    """

    carried: Carried | None = None  # where the entry came from, or None if it opens the merge
    dice: tuple[Die, ...] = ()
    forgiving: bool = False  # whether the step may leave a cost unpaid or omit a die
    secret_note: bool = False  # hide the note of the carried step, or of a correction's new step
    secret_reason: bool = False  # hide the note of a ruling, or of an entry on the record
    names: Mapping[str, str] = {}  # name there -> name here, as when Rat1 became Rat3
    touched: Collection[str] = ()  # what the step touched there, under the names that it has here

    @property
    def carried_dice(self) -> tuple[Die, ...]:
        """Return the dice with the origin "carried", since no seal in this copy proves them."""
        return tuple(replace(die, origin="carried") for die in self.dice)

    def decide_narrowly(
        self, decide: Callable[..., tuple[Step, Any]], before: StateAt
    ) -> tuple[Step, Any]:
        """Decide the step so that it touches nothing here that it did not touch there.

        A roll, for example, must not tick a countdown that only this copy has. The step is first
        decided as usual. If things that it did not touch there may have affected the result, it is
        decided again with those things hidden (`unseen`). The second result is used if its events
        differ.
        """
        step, table = decide()
        if new_words(step):
            # A step that adds a name must see all the others, to keep the new one distinct.
            return step, table

        allowed = {*self.touched, *before.table.engaged()}
        other_names = sorted(before.public.named() - allowed)
        other_secrets = {
            name: countdown.secret
            for name, countdown in before.table.countdowns.items()
            if countdown.secret and name not in allowed
        }
        # A character can matter without being mentioned, as by counting toward the party's size.
        may_matter = mentioned_words(step) | before.table.characters.keys()
        if may_matter.isdisjoint((*other_names, *other_secrets)):
            return step, table

        # `unseen` is public, so a secret countdown is listed by entry number, not by name.
        narrow_step, narrow_table = decide(unseen=(*other_names, *other_secrets.values()))
        if narrow_step.full_events == step.full_events:
            return step, table
        return narrow_step, narrow_table

    def as_named_here(self, game: Game[Any], table: Any, command: Command) -> Command:
        """Return the command with each name in it changed to the name that this copy uses."""
        current_names = {
            former_name: name
            for name, character in table.characters.items()
            for former_name in character.formerly
        }

        def translate(name: Any, known: Collection[str]) -> Any:
            if not isinstance(name, str):
                return name
            if self.names.get(name) in known:
                return self.names[name]
            if name not in known and current_names.get(name) in known:
                return current_names[name]
            return name

        for field, kind in name_fields(type(command)):
            value = getattr(command, field)
            if not kind or not value or isinstance(value, dict):
                continue
            known = game.known(table, kind, command)
            if isinstance(value, tuple):
                names = tuple(translate(name, known) for name in value)
                command = replace(command, **{field: names})
            else:
                names = (translate(value, known),)
                command = replace(command, **{field: names[0]})
            if other_targets := getattr(command, OTHER_TARGETS.get(field, ""), ()):
                other_targets = tuple(translate(name, known) for name in other_targets)
                command = replace(command, **{OTHER_TARGETS[field]: other_targets})
            if any(isinstance(name, str) and name not in known for name in names):
                # A later field may name something on this unknown character's sheet, which cannot
                # be looked up. The rule will refuse the command anyway.
                break
        return command
