"""A command on its way in, and what came of it."""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from ledger.core import limits
from ledger.core.entry import Entry
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Text, Value, Word
from ledger.kit.game import Game
from ledger.kit.lines import Parsed
from ledger.mechanics.admission import checked

GM = "GM"


class NextDraw(NamedTuple):
    """A sealed draw: its seal's entry, its index, the link that it must open, and the cuts."""

    seal: int
    draw: int
    link: str
    cuts: str = ""


class DrawTaken(Refusal):
    """The draw that a roller named is no longer the next."""


class Submission(NamedTuple):
    """A command, with all that comes along with it."""

    command: Command
    dice: tuple[int, ...] | None = None  # the faces of real dice; None lets the ledger roll
    note: str = ""
    by: str = ""  # by default, the GM or the seat's character
    id: str = ""  # a second submission with this id writes nothing, so a retry is safe
    salt: str = ""  # from a player's own device, mixed into sealed dice
    draw: NextDraw | None = None  # the draw that the roller expects to get
    instead: "Submission | None" = None  # for `Correct`: what the entry should have been
    seat: int = 0  # set by the campaign, once it has admitted a player's command
    change: tuple[str, ...] | None = None  # in place of `instead`: the words for what differs
    approves: int = 0  # set by the campaign: the request that this grants
    confirm: bool = False  # refuse a command that could mean two things, and suggest each

    @classmethod
    def of(cls, line: Parsed) -> "Submission":
        instead = line.instead and cls.of(line.instead)
        return cls(
            line.command, line.dice, line.note, id=line.id, instead=instead, change=line.change
        )


class Attachments(Value):
    """A submission's text, so that it is held to its limits as a command's is."""

    note: Text
    by: Word
    id: Word
    salt: Annotated[str, Meta(max_length=limits.NAME)]


def require_within_limits(submission: Submission) -> None:
    checked(
        Attachments(submission.note, submission.by, submission.id, submission.salt), Attachments
    )


def require_one_meaning(game: Game[Any], table: Any, submission: Submission) -> None:
    """Each meaning that the refusal suggests keeps the faces and the note that were given."""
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
    repeated: bool = False  # its id had been used, so this is the earlier entry
    untold: str = ""  # why a dry run shows no result
    public: bool = False  # it came from the players' view
    rehearsed: bool = False  # it is within a larger dry run, so any dice were made up for that
