"""Defines *walkthroughs*: a few steps of choices that come to some commands, such as a level-up.

A game writes one as a plain function, its *script*, which asks each step of a `Walk` in turn. The
script is run from its start with all the answers so far, and is stopped at the first step that has
none. So nothing is kept between steps, and nothing is written until the script reaches its end.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from ledger.core.entry import Entry
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import listed
from ledger.core.usage import Lookup
from ledger.core.vocabulary import Command, Value
from ledger.dice.sources import PlaceholderDice
from ledger.kit.game import Game
from ledger.mechanics.library import Library, Listing
from ledger.mechanics.table import Table

T = TypeVar("T", bound=Table)

# a step's key -> the values that were picked, or the text of each box. None at all means "later".
Answers = Mapping[str, Sequence[str]]


class Choice(Value):
    value: str
    label: str = ""  # if it is not the value
    figures: str = ""  # one line of numbers, such as "Evasion 11 · HP 6"
    texts: Sequence[tuple[str, str]] = ()  # paragraphs to read, each after a heading or ""
    group: str = ""  # the heading that it is listed under
    suggested: bool = False

    @property
    def name(self) -> str:
        return self.label or self.value


class Box(Value):
    """Something to type or, if it has `options`, to pick from a short list."""

    label: str
    hint: str = ""
    required: bool = True
    options: Sequence[str] = ()
    is_number: bool = False


class Step(Value):
    """One screen, which has either `choices` or `boxes`."""

    topic: str  # a word or two, such as "Class"
    title: str
    choices: Sequence[Choice] = ()
    picks: Sequence[int] = (1,)  # each number of choices that is allowed
    boxes: Sequence[Box] = ()
    help: str = ""
    can_wait: bool = False  # it may be left for later


class Row(Value):
    label: str
    value: str
    was: str = ""  # the value before, if it changes


class Summary(Value):
    """The last screen, which previews the result."""

    title: str
    button: str  # the label of the button that writes it
    caption: str = ""
    figures: Sequence[Row] = ()  # short numbers, which are drawn large
    lines: Sequence[Row] = ()


class Walkthrough(Value):
    key: str  # names it in an address
    label: str
    script: Callable[["Walk[Any]"], Summary]
    detail: str = ""
    is_due: bool = False  # choices are waiting


class Asked(Value):
    """A step that a script has reached."""

    key: str
    step: Step
    answer: Sequence[str] | None  # None if it has none yet
    notes: Sequence[str] = ()


class Source(Lookup, Protocol):
    """What a walk reads from a campaign."""

    game: Game[Any]

    def state(self) -> Any: ...

    def entry(self) -> Entry: ...

    def library(self) -> Library: ...


class _Unanswered(Exception):
    """Stops a script at a step."""


class Walk(Generic[T]):
    """One run of a script. `table` is the state as it will be after the commands so far."""

    def __init__(self, campaign: Source, answers: Answers, *, stop_at: int = 0) -> None:
        """With `stop_at`, the walk stops at that step even if it has an answer. The first is 1."""
        self.campaign = campaign
        self.table: T = campaign.state()
        self.library = campaign.library()
        # Decoding a whole shelf is slow, and many steps may ask for the same one.
        self.listings: Callable[[str], Sequence[Listing[Any]]] = cache(self.library.listings)
        self.asked: list[Asked] = []
        self.commands: list[Command] = []
        self.notes: list[str] = []  # for the summary
        self.refusal: Refusal | None = None  # why the last step's answer will not do
        self._answers = answers
        self._stop_at = stop_at
        self._next_entry = campaign.entry().n + 1
        self._notes_for_next_step: list[str] = []

    def run(self, script: Callable[["Walk[T]"], Summary]) -> Summary | None:
        """Return the summary, or None if the last of `asked` still needs a good answer."""
        try:
            return script(self)
        except _Unanswered:
            return None
        except Refusal as refusal:
            if isinstance(refusal, Fault) or not self.asked:
                raise
            self.refusal = refusal
            return None

    def ask(self, step: Step) -> Sequence[str]:
        """Return the values picked or the text of each box, or nothing if it is left for later.

        If the script raises a `Refusal` before its next step, this step is shown again with it.
        """
        key = self.key_for(step)
        answer = self._answers.get(key)
        if answer is not None and not _could_answer(step, answer):
            answer = None  # An earlier answer, or the campaign, has changed since it was given.
        self.asked.append(Asked(key, step, answer, self._notes_for_next_step))
        self._notes_for_next_step = []
        if answer is None or len(self.asked) == self._stop_at:
            raise _Unanswered
        if answer:
            _require_complete(step, answer)
        return [" ".join(text.split()) for text in answer] if step.boxes else answer

    def key_for(self, step: Step) -> str:
        """Return the key that the next step's answer has, such as "advancement.2"."""
        topic = step.topic.lower().replace(" ", "-")
        earlier = sum(asked.key.rpartition(".")[0] == topic for asked in self.asked)
        return f"{topic}.{earlier + 1}"

    def pick(self, step: Step) -> str:
        """Ask a step that takes one value. Return that value, or "" if it is left for later."""
        return next(iter(self.ask(step)), "")

    def mention(self, note: str, *, in_summary: bool = True) -> None:
        """Show a sentence with the next step and, unless told not to, again with the summary."""
        if note in self.notes:
            return
        self._notes_for_next_step.append(note)
        if in_summary:
            self.notes.append(note)

    def do(self, command: Command) -> None:
        """Add a command to those that the walk comes to, or refuse as the rules would."""
        command, self.table = self._decide(command)
        self.commands.append(command)

    def tried(self, command: Command) -> T | None:
        """Return the state that a command would lead to, or None if the rules refuse it."""
        with suppress(Refusal):
            return self._decide(command)[1]
        return None

    def fill_in(self, command: type[Command], title: str, *fields: str) -> Command:
        """Ask for a command's fields as one form, and return the command. By default, for all."""
        from ledger.kit import form_steps

        return form_steps.fill_in(self, command, title, fields)

    def _decide(self, command: Command) -> tuple[Command, T]:
        game = self.campaign.game
        command = game.admit(self.table, game.with_library(self.table, command, self.library))
        number = self._next_entry + len(self.commands)
        return command, game.decide(self.table, command, PlaceholderDice(), number)[1]


def _could_answer(step: Step, answer: Sequence[str]) -> bool:
    if not answer:
        return step.can_wait
    if step.boxes:
        return len(answer) == len(step.boxes) and all(
            text in ("", *box.options)
            for box, text in zip(step.boxes, answer, strict=True)
            if box.options
        )
    return len(answer) == len({choice.value for choice in step.choices}.intersection(answer))


def _require_complete(step: Step, answer: Sequence[str]) -> None:
    for box, text in zip(step.boxes, answer, strict=False):
        if box.required and not text.strip():
            raise Refusal(f"{box.label} is blank.", "Fill it in.")
    if step.choices and len(answer) not in step.picks:
        raise Refusal(f"you chose {len(answer)}.", f"Choose {listed(step.picks, 'or')}.")
