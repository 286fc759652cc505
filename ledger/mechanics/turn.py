"""Defines what a rule is given, and the decorators that declare a function to be a rule.

A rule *decides* a command by yielding its events. The command, its dice and its events are a
*step*. A correction changes an earlier step, and then decides the later steps again.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from ledger.core.commands import Correction
from ledger.core.entry import Die, Step
from ledger.core.hints import Advice
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Event, Value
from ledger.dice.sources import Continued, Dice
from ledger.mechanics.table import Table

T = TypeVar("T", bound=Table, covariant=True)
F = TypeVar("F", bound=Callable[..., Any])

Events = Iterator[Event]


class Turn(Generic[T]):
    """What a rule has to work with while it decides one command.

    `table` is the state, and is updated as soon as the rule yields an event. `number` is the number
    of the entry. `forgiving` is true in a correction that was given `--forgive`, and `forgiven`
    records that the rule has made use of that.
    """

    __slots__ = ("dice", "forgiven", "forgiving", "number", "table")

    def __init__(self, table: T, dice: Dice, number: int, forgiving: bool) -> None:
        self.table = table
        self.dice = dice
        self.number = number
        self.forgiving = forgiving
        self.forgiven = False

    def afford(self, cost: int, have: int, cause: str, *advice: Advice) -> int:
        """Return how much of a cost is paid, or refuse with `cause` if there is too little.

        In a forgiving correction, the character pays what they have and the rest is waived.
        """
        if cost <= have:
            return cost
        if not self.forgiving:
            raise Refusal(cause, *advice)
        self.forgiven = True
        return have

    def extra_die(self, role: str, sides: int) -> int | None:
        """Roll a die that the rule can do without, such as a die for advantage.

        In a forgiving correction, return None if the original step never rolled this die. The step
        then keeps the dice that it had.
        """
        return None if self.goes_without(role, sides) else self.dice.roll(role, sides)

    def goes_without(self, role: str, sides: int) -> bool:
        """Return whether a forgiving correction lacks this die, and if so mark it as forgiven."""
        is_missing = self.dice.lacks(role, sides)
        if is_missing:
            self.forgiven = True
            self.dice.because("")
        return is_missing

    def pool(self, role: str, sides: int, count: int, because: str = "") -> tuple[int, ...]:
        """Roll `count` dice of one size. Each die after the first is an `extra_die`.

        `because` gives the reason for the last die, as in "Mira is Vulnerable".
        """
        faces = [self.dice.roll(role, sides)]
        for position in range(2, count + 1):
            self.dice.because(because if position == count else "")
            if face := self.extra_die(role, sides):
                faces.append(face)
        return tuple(faces)


class Reroll(Correction):
    """The base of a game's command that changes the dice of a recent step.

    It needs no rule. The ledger decides the earlier step again on the new dice, and any costs that
    have been paid since stay paid.
    """

    replaces_dice: ClassVar[bool] = True  # False for a command that only adds a die
    # The step keeps its dice, and any more that its amended rule asks for are rolled now.
    adds_dice: ClassVar[bool] = False

    def aim(self, steps_back: Iterator[Step]) -> Step:
        """Return the step to roll again, given the steps from the latest backwards, or refuse."""
        raise NotImplementedError

    def redraw(self, old: Sequence[Die], dice: Dice) -> list[Die]:
        """Return the step's dice, with some of them rolled again from `dice`."""
        raise NotImplementedError

    def amended(self, command: Command) -> Command:
        """Return the earlier step's command, with any change that it needs for the new dice."""
        return command

    def dice_for(
        self, old: Sequence[Die], dice: Dice, rehearse: Callable[[Dice], object]
    ) -> list[Die]:
        """Return all the dice for the step. `rehearse` runs its amended rule on some dice."""
        if self.adds_dice:
            rehearse(Continued(old, dice))
        return self.redraw(old, dice)

    def may_aim(self, step: Step, own: Collection[str]) -> bool:
        """Return whether the player who owns these characters may reroll this step."""
        return step.command.roller("") in own

    def is_paid_for(self, since: Sequence[Step], own: Collection[str]) -> bool:
        """Return whether the player has paid for this reroll in the steps since the roll."""
        return True

    def headline(self, number: int) -> str:
        """Return the sentence for a reroll of entry `number`, or "" for the usual one."""
        return ""


class Fix(Struct, frozen=True):
    """A case that one revision of the rules decides differently from the revisions before it.

    Declare it as a constant beside the rule. `covers(table, step)` returns whether an older step is
    such a case, and should be as narrow as possible. `verify` lets a step that is covered differ
    from today's result, and reports any other difference as damage.
    """

    revision: int
    what: str
    covers: Callable[[Any, Step], bool]


class Duty(Value):
    """What a decorator below says about a function. A function keeps these in its `duties`."""

    decorator: Literal["decides", "admits", "confirms", "after", "closes", "reminds"]
    subject: type  # the command or the event that the function is for


def decides(command: type[Command]) -> Callable[[F], F]:
    """Declare `rule(turn, command)`, which yields the command's events or raises a refusal.

    A game has one rule for each command. Its own rule replaces that of a shared mechanic.
    """
    return _decorator(Duty("decides", command))


def admits(command: type[Command]) -> Callable[[F], F]:
    """Declare `check(table, command, typed)`, which refuses a likely mistake in new input.

    `typed` is whether the faces of real dice came with the command. Unlike a rule, the check does
    not run again when a correction or `verify` decides a stored step again.
    """
    return _decorator(Duty("admits", command))


def confirms(command: type[Command]) -> Callable[[F], F]:
    """Declare `check(table, command)`, which refuses a command that could mean several things.

    It runs only for the page and Discord, where a tap is vaguer than a typed line. Its refusal
    suggests a command for each meaning.
    """
    return _decorator(Duty("confirms", command))


def after(event: type[Event]) -> Callable[[F], F]:
    """Declare the reaction `rule(turn, event)`, which yields the events that follow from an event.

    It runs as soon as an event of exactly this class has been applied. An event may have several
    reactions. They run in the order of the game's `modules`, and from the top of each module down.
    """
    return _decorator(Duty("after", event))


def closes(rule: F) -> F:
    """Declare `rule(turn, before)`, which yields further events at the end of every step.

    `before` is the state as it was before the step.
    """
    return _decorator(Duty("closes", Command))(rule)


def reminds(function: F) -> F:
    """Declare `reminders(outcome)`, which yields an `Owed` for each reminder to show in a reply.

    Reminders are for rules that the players must apply by hand. They are never stored.
    """
    return _decorator(Duty("reminds", Command))(function)


def _decorator(duty: Duty) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        vars(function).setdefault("duties", []).append(duty)
        return function

    return decorate
