"""Has the `note` and `dice` commands, which are recorded but do not change the state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ledger.core.commands import AT_THE_TABLE, BY, Spoken
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Ask, Lookup
from ledger.core.vocabulary import Command, Event, Matcher, NewName, RollEvent, Score, Text
from ledger.dice.notation import Notation, parse_with_note
from ledger.dice.pasted import is_bot_command, without_bot_command
from ledger.mechanics.names import match, prefix_matches, same_as
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Events, Turn, decides

Hidden = Annotated[bool, Ask("Keep it from the players until it is revealed.", "-s")]


class Note(Spoken, tag="note"):
    """Write a line of the story."""

    usage = AT_THE_TABLE("note TEXT...", 'note "The ferryman wants no coin."', by=PLAYERS)
    text: Annotated[Text, Ask("What to write.")]
    secret: Hidden = False

    def public_part(self, table: Table) -> Command | None:
        return None if self.secret else self


def _dice_and_note(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Split the words after `dice` into the dice expression and a note."""
    text = " ".join(words)
    if not text:
        return
    try:
        written = parse_with_note(text)
    except Refusal:
        # The rule will say what is wrong.
        yield "expression", text
        return
    yield "expression", text[: written.note_start]
    if written.note:
        yield "note", "; ".join([written.note, *given.pop("note", ())])


class RollDice(Spoken, tag="dice"):
    """Roll any dice, such as 2d6+3, d%, 4d6dl1, 2d20kh1, d6!, 2d6ro1, 4dF or (1d8+2)*2.

    Words after the dice are its note.
    """

    usage = AT_THE_TABLE(
        "dice DICE...",
        "dice 2d6+3 --by mira",
        "dice 1d20+6 dex save",
        by=PLAYERS,
        rolls=True,
        shorthand=_dice_and_note,
    )
    expression: Annotated[Notation, Ask("The dice, as in 2d6+3.", shape="DICE", title="Dice")]
    who: Annotated[NewName | None, BY] = None
    secret: Hidden = False

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        roll = matcher.match(self)
        if roll.who:
            roll = replace(roll, who=speaker(table, roll.who))
        if is_bot_command(self.expression.lstrip()):
            return replace(roll, expression=without_bot_command(self.expression).strip())
        return roll

    def public_part(self, table: Table) -> Command | None:
        return None if self.secret else self


class Noted(Event, tag="noted"):
    says = "Note: {text}"
    milestone = True
    text: str
    secret: bool = False

    def is_secret(self, table: Table) -> bool:
        return self.secret

    def new_words(self) -> tuple[str, ...]:
        return (self.text,)


class DiceRolled(RollEvent, tag="dice-rolled"):
    rule = "A free roll adds up its kept dice and its numbers, and changes no track."
    expression: str
    working: str  # the faces and numbers that were added up
    total: int
    secret: bool = False

    def is_secret(self, table: Table) -> bool:
        return self.secret

    def facts(self) -> dict[str, Any]:
        return {"total": self.total}

    def score(self) -> Score:
        working = "" if self.working == str(self.total) else self.working
        return Score(f"{self.who or 'The GM'} rolls {self.expression}", self.total, working=working)

    def tell(self) -> str:
        shown = self.total if self.working == str(self.total) else f"{self.working} = {self.total}"
        return f"{self.who or 'The GM'} rolls {self.expression}: {shown}."


def speaker(table: Table, typed: str) -> str:
    """Return the full name of the character or player who is meant, or else the name as typed.

    A player's full name wins over a prefix of a character's name. Any other name is allowed too,
    since it may belong to someone whom the party has met.
    """
    players = [character.player for character in table.characters.values()]
    if player := same_as(typed, players):
        return same_as(typed, table.characters) or player
    if prefix_matches(typed, table.characters):
        return match(typed, table.characters, "character")
    return typed


@decides(Note)
def note(turn: Turn[Table], command: Note) -> Events:
    if not command.text.strip():
        raise Refusal("the note is empty.", Suggest(Note))
    yield Noted(command.text, command.secret)


@decides(RollDice)
def roll_dice(turn: Turn[Table], command: RollDice) -> Events:
    expression, bare_text, *_ = parse_with_note(command.expression)
    if not expression.terms:
        raise Refusal(
            f"{command.expression!r} has no dice in it.", Suggest(RollDice, expression="2d6+3")
        )
    total, working = expression.roll(turn.dice)
    words = command.expression.split()
    # Plain notation is tidied, so "2D6 + 3" is shown as "2d6+3". Text with labels keeps its spaces.
    is_plain = words == bare_text.split()
    shown = "".join(words).lower() if is_plain else " ".join(words)
    yield DiceRolled(command.who or "", shown, working, total, command.secret)
