"""Defines what a front end submits to a campaign, and the result that it gets back."""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from ledger.core import limits
from ledger.core.entry import Entry
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Text, Value, Word
from ledger.kit.game import Game
from ledger.kit.lines import Parsed
from ledger.mechanics.admission import validated

GM = "GM"


class NextDraw(NamedTuple):
    """Identifies a sealed draw before it is used. See "Sealed dice" in docs/format.md."""

    seal: int  # the entry that published its seal
    draw: int  # its index within that seal
    link: str  # the published hash that it will have to match
    cuts: str = ""  # the hash of the players' cuts so far


class DrawTaken(Refusal):
    """Someone else rolled, or cut the dice, before the roller could use the expected draw."""


class Submission(NamedTuple):
    """A command, together with its dice, its note and everything else that is given with it."""

    command: Command
    dice: tuple[int, ...] | None = None  # the faces of real dice; None lets the ledger roll
    note: str = ""
    by: str = ""  # who entered it; by default, the GM or the seat's character
    id: str = ""  # a second submission with this id writes nothing, so a retry is safe
    salt: str = ""  # random text from a player's own device, which is mixed into sealed dice
    draw: NextDraw | None = None  # the draw that the roller expects to get
    instead: "Submission | None" = None  # for `Correct`: what the entry should have been
    seat: int = 0  # the player's seat, which only the engine sets
    change: tuple[str, ...] | None = None  # in place of `instead`: the words for what differs
    approves: int = 0  # the request that this grants, which only the engine sets
    confirm: bool = False  # refuse a command that could mean two things, and suggest both

    @classmethod
    def of(cls, line: Parsed) -> "Submission":
        """Return the submission for a parsed line."""
        instead = cls.of(line.instead) if line.instead else None
        return cls(
            line.command, line.dice, line.note, id=line.id, instead=instead, change=line.change
        )


class Attachments(Value):
    """The text that comes with a command, as a struct so that it can be validated like one."""

    note: Text
    by: Word
    id: Word
    salt: Annotated[str, Meta(max_length=limits.NAME)]


def require_within_limits(submission: Submission) -> None:
    """Refuse a submission whose note, author, id or salt is too long, or is not valid text."""
    texts = (submission.note, submission.by, submission.id, submission.salt)
    if texts != ("", "", "", ""):
        validated(Attachments(*texts), Attachments)


def require_one_meaning(game: Game[Any], table: Any, submission: Submission) -> None:
    """Refuse an ambiguous command. Each suggested meaning keeps the given faces and note."""
    try:
        game.confirm(table, submission.command)
    except Refusal as refusal:
        extras = {"dice": ",".join(map(str, submission.dice or ())), "note": submission.note}
        for suggest in refusal.next:
            suggest.fields |= {name: text for name, text in extras.items() if text}
        raise


class Done(NamedTuple):
    """An entry, with the state before and after it."""

    entry: Entry
    before: Any
    after: Any
    dry_run: bool = False
    repeated: bool = False  # this was a retry, so `entry` is the first try's entry
    untold: str = ""  # why a dry run shows no result
    public: bool = False  # it has only what the players may see
    rehearsed: bool = (
        False  # it is part of a larger dry run, so any dice that it rolled are made up
    )
