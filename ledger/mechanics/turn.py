"""What a rule is given, and how a rule is declared."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ledger.core.commands import Correction
from ledger.core.entry import Die, Step
from ledger.core.hints import Advice
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Event
from ledger.dice.sources import Dice
from ledger.mechanics.table import Table

T = TypeVar("T", bound=Table, covariant=True)
F = TypeVar("F", bound=Callable[..., Any])

Events = Iterator[Event]


class Turn(Generic[T]):
    """One command being decided. `table` moves on as each event is yielded."""

    __slots__ = ("dice", "forgiven", "forgiving", "number", "table")

    def __init__(self, table: T, dice: Dice, number: int, forgiving: bool) -> None:
        self.table = table
        self.dice = dice
        self.number = number
        self.forgiving = forgiving
        self.forgiven = False

    def afford(self, cost: int, have: int, cause: str, *advice: Advice) -> int:
        """What is paid of a cost. A correction may forgive the part that is no longer there."""
        if cost <= have:
            return cost
        if not self.forgiving:
            raise Refusal(cause, *advice)
        self.forgiven = True
        return have

    def extra_die(self, role: str, sides: int) -> int | None:
        """Roll a die that the rule can do without, such as one for advantage.

        It is None only where a forgiving correction would give an old roll a die that it never
        had. The roll then stays on the dice that it has.
        """
        return None if self.goes_without(role, sides) else self.dice.roll(role, sides)

    def goes_without(self, role: str, sides: int) -> bool:
        """Whether an `extra_die` is missing, and forgiven."""
        if lacking := self.dice.lacks(role, sides):
            self.forgiven = True
            self.dice.because("")
        return lacking

    def pool(self, role: str, sides: int, count: int, because: str = "") -> tuple[int, ...]:
        """Roll `count` like dice, of which all but the first are an `extra_die`.

        `because` is why there is a last one, as in "Mira is Vulnerable".
        """
        faces = [self.dice.roll(role, sides)]
        for place in range(2, count + 1):
            self.dice.because(because if place == count else "")
            if face := self.extra_die(role, sides):
                faces.append(face)
        return tuple(faces)


class Reroll(Correction):
    """A game's command that replaces dice of a recent step, whose costs stay paid."""

    replaces_dice: ClassVar[bool] = True  # False for one that only adds a die

    def aim(self, steps_back: Iterator[Step]) -> Step:
        """The step to roll again, or a refusal."""
        raise NotImplementedError

    def redraw(self, old: Sequence[Die], dice: Dice) -> list[Die]:
        """The step's dice, with some of them rolled afresh."""
        raise NotImplementedError

    def amended(self, command: Command) -> Command:
        """The step's command as it is decided again."""
        return command

    def may_aim(self, step: Step, own: Collection[str]) -> bool:
        """Whether whoever plays these characters may do this to the step."""
        return step.command.roller("") in own

    def is_paid_for(self, since: Sequence[Step], own: Collection[str]) -> bool:
        """Whether the steps since the one that it is aimed at entitle a player to this."""
        return True

    def headline(self, number: int) -> str:
        """Its words, if it is more than new faces for old."""
        return ""


class Fix(NamedTuple):
    """A case that a revision of the rules decides differently from those before it.

    `covers(table, step)` picks out the older steps, as narrowly as it can. `verify` lets such a
    step differ from today's result, and calls any other difference damage.
    """

    revision: int
    what: str
    covers: Callable[[Any, Step], bool]


def decides(command: type[Command]) -> Callable[[F], F]:
    """Marks `rule(turn, command)`, which yields the command's events or raises a refusal."""
    return _marker("decides", command)


def admits(command: type[Command]) -> Callable[[F], F]:
    """Marks `check(table, command, typed)`, which refuses a slip as a command is entered.

    `typed` is whether faces came with it. Unlike a rule, it does not run for a later decision.
    """
    return _marker("admits", command)


def confirms(command: type[Command]) -> Callable[[F], F]:
    """Marks `check(table, command)`, which refuses to guess where a tap cannot say enough.

    It runs for the page and for Discord. Its refusal suggests each thing that could be meant.
    """
    return _marker("confirms", command)


def closes(rule: F) -> F:
    """Marks `rule(turn, before)`, which yields what follows from any step, once it is decided."""
    return _marker("closes", Command)(rule)


def after(event: type[Event]) -> Callable[[F], F]:
    """Marks `rule(turn)`, which yields what a game adds to a shared event."""
    return _marker("after", event)


def _marker(name: str, kind: type) -> Callable[[F], F]:
    def mark(rule: F) -> F:
        setattr(rule, name, kind)
        return rule

    return mark
