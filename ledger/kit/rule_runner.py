"""Runs a game's rules: validates a command, decides it, and splits off what is secret.

To *admit* a command is to validate it and expand its abbreviated names. To *decide* it is to run
its rule, which gives a *step*: the command with its dice and events. `table` is the game's state.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from ledger.core.commands import Cut, Dispute, Secret
from ledger.core.entry import Part, Step, Unseen
from ledger.core.refusals import Refusal
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Command, Event, declared, tag_of
from ledger.dice.sources import Dice
from ledger.kit.rulebook import Rulebook
from ledger.mechanics import admission, notes, targets
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Turn

T = TypeVar("T", bound=Table)

# The choices for one kind of name: a fixed list, or a function of the state and the command.
Names = Collection[str] | Callable[[Any, Any], Collection[str]]

SHARED_NAMES: dict[str, Names] = {
    "character": lambda table, command: table.characters,
    "countdown": lambda table, command: table.countdowns,
    "kind of countdown": ("manual",),
}


class RuleRunner(Generic[T]):
    """The part of a `Game` that turns commands into events.

    A new command goes through `admit` and then `decide`. A stored command has been admitted
    already, so a correction or `verify` calls only `decide`.
    """

    def __init__(
        self,
        title: str,
        modules: Sequence[ModuleType],
        names: Mapping[str, Names],
        on_demand: Sequence[str],
    ) -> None:
        self.title = title
        self.modules = modules
        self.names = {**SHARED_NAMES, **names}
        self.commands = declared(Command, modules)
        self.events = declared(Event, modules)
        self.rulebook = Rulebook(modules, on_demand)

    def known(self, table: T, kind: str, command: Command | None) -> Collection[str]:
        """Return the names that a field of this kind may hold."""
        names = self.names[kind]
        return names(table, command) if callable(names) else names

    def checked(self, command: Command) -> Command:
        """Validate a command's fields, and convert it to this game's class with the same tag."""
        own_class = self.commands.get(tag_of(command)) if isinstance(command, Command) else None
        if own_class is None or not issubclass(own_class, type(command)):
            raise Refusal(
                f"{type(command).__module__}.{type(command).__name__} is not a command of "
                f"{self.title}.",
                "Use the commands of the game that this campaign plays.",
            )
        return admission.validated(command, own_class)

    def admit(self, table: T, command: Command, typed: bool = False) -> Command:
        """Return a new command as it will be stored: validated, and with its names in full.

        `typed` is whether the faces of real dice came with the command.
        """
        command = self.checked(command).resolve(table, admission.TableMatcher(table, self.known))
        if isinstance(command, Dispute | Cut) and command.who:
            # In these commands, `who` may be a player's name as well as a character's.
            command = replace(command, who=notes.speaker(table, command.who))
        self.rulebook.load_for(type(command))
        for check in self.rulebook.checks.get(type(command), ()):
            for part in [command] if command.at_once else targets.each(command):
                check(table, part, typed)
        return command

    def confirm(self, table: T, command: Command) -> None:
        """Refuse an ambiguous command. A terminal skips this, and takes the likeliest meaning."""
        self.rulebook.load_for(type(command))
        for check in self.rulebook.confirmations.get(type(command), ()):
            check(table, self.admit(table, command))

    def decide(
        self,
        table: T,
        command: Command,
        dice: Dice,
        number: int,
        *,
        note: str = "",
        forgiving: bool = False,
        unseen: Unseen = (),
    ) -> tuple[Step, T]:
        """Run an admitted command's rule. Return the step, and the state after it.

        The things named in `unseen` are hidden from the rule, so that it cannot change them.
        """
        if unseen:
            step, _ = self.decide(
                table.less(unseen), command, dice, number, note=note, forgiving=forgiving
            )
            table = _with_events(table, step.full_events)
            return replace(step, unseen=unseen), table.after_step(number)

        self.rulebook.load_for(type(command))
        rule = self.rulebook.rules.get(type(command))
        if rule is None:
            raise Refusal(
                f"`{tag_of(command)}` is not a step of play.", "Give a command of the game."
            )
        per_target = targets.each(command)
        for part in per_target:
            admission.require_known(table, part, self.known)

        turn = Turn(table, dice, number, forgiving)
        yielded = _Yielded()
        for part in (command,) if command.at_once else per_target:
            self._apply(turn, rule(turn, part), yielded)
        for closing_rule in self.rulebook.closing_rules:
            for event in closing_rule(turn, table):
                self._apply(turn, (event,), yielded)
        dice.finish()
        public, secret = yielded.public, yielded.secret
        if yielded.is_reordered:
            # An entry stores its public events before its secret ones, and is replayed so.
            turn.table = _with_events(table, public + secret)

        public_command = command.public_part(table)
        if table.countdowns or len(per_target) > 1:
            public_command = _narrow_public_part(table, command, public_command, per_target)
        step = Step(number, command, tuple(dice.rolled), tuple(public), note, turn.forgiven)
        if secret or public_command is not command:
            step = _with_hidden_part(step, public_command, tuple(secret))
        return step, turn.table.after_step(number)

    def _apply(self, turn: Turn[T], events: Iterable[Event], yielded: "_Yielded") -> None:
        """Apply each event as a rule yields it, and run its reactions before the rule goes on."""
        for event in events:
            before = turn.table
            turn.table = event.apply(before)
            if event.is_secret(before):
                yielded.secret.append(event)
                yielded.has_secret_changes |= turn.table is not before
            else:
                yielded.public.append(event)
                yielded.is_reordered |= yielded.has_secret_changes
            for reaction in self.rulebook.reactions.get(type(event), ()):
                self._apply(turn, reaction(turn, event), yielded)


class _Yielded:
    """The events of a step so far."""

    def __init__(self) -> None:
        self.public: list[Event] = []
        self.secret: list[Event] = []
        self.has_secret_changes = False
        self.is_reordered = False  # a public event came after a secret one that changed the state


def _with_events(table: T, events: Iterable[Event]) -> T:
    for event in events:
        table = event.apply(table)
    return table


def _with_hidden_part(
    step: Step, public_command: Command | None, secret: tuple[Event, ...]
) -> Step:
    """Move everything in a step that the players may not see to its hidden part."""
    if public_command is step.command:
        return replace(step, hidden=Part(step.n, events=secret))
    hidden = Part(step.n, command=step.command, events=secret, note=step.note)
    if public_command is None:
        hidden = replace(hidden, dice=step.dice)
        return replace(step, command=Secret(bool(step.dice)), dice=(), note="", hidden=hidden)
    return replace(step, command=public_command, note="", hidden=hidden)


def _narrow_public_part(
    table: Table, command: Command, public: Command | None, per_target: Sequence[Command]
) -> Command | None:
    """Return what players may see of a command, given its other targets and secret countdowns.

    `public` is the command's own `public_part`. None means that all of the command is secret.
    """
    if public is None or any(part.public_part(table) is None for part in per_target[1:]):
        return None
    return _without_secret_countdowns(table, command, public) if table.countdowns else public


def _without_secret_countdowns(table: Table, command: Command, public: Command) -> Command | None:
    """Remove the names of secret countdowns, or return None if the command needs one of them."""
    for field, kind in admission.name_fields(type(command)):
        if kind != "countdown":
            continue
        value = getattr(command, field)
        if not value:
            continue
        names = (value,) if isinstance(value, str) else value
        public_names = tuple(name for name in names if not table.countdowns[name].secret)
        if public_names == names:
            continue
        if fields_of(type(command))[field].required:
            return None
        public = replace(public, **{field: None if isinstance(value, str) else public_names})
    return public
