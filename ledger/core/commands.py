"""Declares the ledger's own commands, such as `undo` and `dispute`, which every game has.

A *step* is an entry that is part of play, such as a roll. An undo or a dispute is not a step. A
*seat* is the role from which someone acts: the GM, one character's player, or any player. In the
methods, `table` is the game's state and `own` has the names of the player's characters.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ledger.core.hooks import FillsFromSeat
from ledger.core.refusals import BadUsage
from ledger.core.usage import COMMAND, PLAYERS, Ask, Lookup, Section
from ledger.core.vocabulary import Amount, Command, Count, EntryNumber, NewName, Text, Value, Word

# The version of the file format. A release cannot open a campaign with a different version.
FORMAT = 1
# The revision of the rules that all games share: pointers, hidden parts, and shared commands.
# Raise it in any release that changes one of those, or that adds to what is stored.
ENGINE = 3

START, AT_THE_TABLE = Section("Start"), Section("At the table")
TAKE_BACK, DISPUTES = Section("Look back, and take back"), Section("Settle a dispute")
PROOF, COPIES = Section("Proof and secrets"), Section("Import, export and copies")

TargetEntry = Annotated[EntryNumber, Ask("The entry's number.", label="entry")]
BY = Ask("Who it is from.", "--by", "NAME", names="character")


class Create(Command, tag="new"):
    """Create the campaign. This is always entry 1."""

    name: NewName
    game: Word
    format: int
    settings: dict[Word, Word] = {}


class Secret(Command, tag="secret"):
    """The placeholder that players see for a command that is wholly secret."""

    rolled: bool = False  # whether the secret command rolled dice


class Spoken(FillsFromSeat):
    """A command that any player may give, such as a note or a dispute.

    If it has a `who`, that must be the player's own character, or a name that is no character's.
    """

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        who = getattr(self, "who", None)
        return who in own or who not in table.characters

    def from_seat(self, table: Any, own: Collection[str]) -> Self:
        if hasattr(self, "who") and not self.who:
            return replace(self, who=next(iter(own)))
        return self


class Bookkeeping(Command):
    """A command that is about the log rather than the game."""


class Travel(Bookkeeping):
    """An undo, redo or rewind. It returns to the state after an earlier entry, its *base*."""


def _no_number(words: list[str], given: object, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """Refuse any word after `undo`, and explain what a number there could have meant."""
    if not words:
        return iter(())
    number = words[0].removeprefix("#")
    if not number.isdecimal():
        number = "N"
    raise BadUsage(
        f"undo takes no bare number, since that could mean three things: `undo --steps {number}` "
        f"takes back that many steps, `rewind {number}` returns to that entry, and "
        f"`strike {number}` removes that entry alone."
    )


class Undo(Travel, tag="undo"):
    """Take back the latest step. A second undo goes further back.

    From a player's seat, it takes back that seat's latest step, if no later play depends on it.
    """

    usage = TAKE_BACK("undo", "undo", "undo --steps 3", by=PLAYERS, shorthand=_no_number)
    steps: Annotated[Amount, Ask("How many steps to take back.")] = 1


class Redo(Travel, tag="redo"):
    """Bring back what undo took back. It works until a new step is made."""

    usage = TAKE_BACK("redo")


class _ToSession(Value):
    """The option of `rewind` that is not stored, since it is turned into an entry's number."""

    session: Annotated[Count, Ask("Return to just after this session started.")]


def _entry_or_session(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Parse where `rewind` goes: to an entry, or to the entry that started a session."""
    numbers = words + given.pop("session", [])
    if len(numbers) != 1 or not numbers[0].removeprefix("#").isdecimal():
        raise BadUsage("give either an entry's number, or --session and a session's number.")
    if words:
        yield "to", words[0]
    else:
        # The digits are cut short, since `int` raises an error for a very long number.
        session = int(numbers[0].removeprefix("#")[:15])
        yield "to", str(lookup.session_start(session))


class Rewind(Travel, tag="rewind"):
    """Return to the state after an entry. One undo cancels it."""

    usage = TAKE_BACK(
        "rewind [N]",
        "rewind 41",
        "rewind --session 3",
        shorthand=_entry_or_session,
        extra=_ToSession,
    )
    to: TargetEntry


class Correction(Bookkeeping):
    """A command that changes an earlier step. Later steps are decided again on their own dice."""


class Ruling(Correction):
    """A correction of an entry that the GM names. It settles any dispute about that entry."""

    entry: TargetEntry
    drop: Annotated[tuple[EntryNumber, ...], Ask("Strike this later entry too.", shape="M")] = ()
    forgive: Annotated[bool, Ask("Keep later steps that now cannot pay a cost or lack a die.")] = (
        False
    )
    under_new_rules: Annotated[
        bool, Ask("Go on even if a rule has been fixed since.", "--yes -y")
    ] = False


class Strike(Ruling, tag="strike"):
    """Remove an entry as if it had never happened, and keep all later play."""

    usage = DISPUTES("strike N", "strike 41 --dry-run")


class Correct(Ruling, tag="correct"):
    """Replace an entry's command with another. Its dice stay, unless new ones are given.

    Give the whole command, or only what differs: an option, a name, an amount, or a signed number
    to add. To take an option off, start it with `--no-`.
    """

    # The new command is not a field. It is stored in the revised step, where it can stay secret.
    usage = DISPUTES("correct N COMMAND...", 'correct 41 "dice 2d6+1"', "correct 41 +2", rolls=True)


class Merge(Bookkeeping, tag="merge"):
    """The entry that opens a merge. The entries that are carried from the other copy follow it."""

    usage = None
    source: Word  # the other copy's name
    parted: EntryNumber  # the last entry that the two copies share
    left: tuple[Word, ...] = ()  # the identities of the entries that the GM chose to drop


class OnRecord(Bookkeeping):
    """A command that goes on the record. An undo skips it, and never takes it back."""


class Dispute(OnRecord, Spoken, tag="dispute"):
    """Put an objection on record. Play goes on."""

    usage = DISPUTES("dispute N REASON...", 'dispute 41 "the rope gave +2" --by mira', by=PLAYERS)
    entry: TargetEntry
    reason: Annotated[Text, Ask("What is wrong with it.")]
    who: Annotated[Word, BY] = ""


class Uphold(OnRecord, tag="uphold"):
    """Settle a dispute: the entry stands."""

    usage = DISPUTES("uphold N", "uphold 41")
    entry: TargetEntry


class Request(OnRecord, Spoken, tag="request"):
    """Ask the GM for a command that a player may not give. Nothing changes until it is approved."""

    usage = DISPUTES("request COMMAND...", "request reroll fear", by=PLAYERS)
    line: Annotated[Text, Ask("The command, as it is typed.", shape=COMMAND, label="command")]
    who: Word = ""  # filled in by the ledger: the character whose player asks
    about: Count = 0  # filled in by the ledger: the entry that it is about, as for a reroll


TargetRequest = Annotated[EntryNumber, Ask("The request's number.", label="request")]


class Approve(Bookkeeping, tag="approve"):
    """Give the command that a player asked for. With one request open, it needs no number."""

    # This command is never stored. The entry has the requested command, and `approves` is set.
    usage = DISPUTES("approve [N]", "approve", "approve 41")
    entry: TargetRequest | None = None


class Decline(OnRecord, tag="decline"):
    """Turn down a player's request. From a player's seat, it withdraws their own."""

    usage = DISPUTES("decline [N]", "decline", "decline 41", by=PLAYERS)
    entry: TargetRequest | None = None


class Cut(OnRecord, Spoken, tag="cut"):
    """Mix a player's phrase into all later sealed dice."""

    usage = PROOF("cut PHRASE...", 'cut "purple otter" --by mira', by=PLAYERS)
    phrase: Annotated[Text, Ask("Any few words of your own.")]
    who: Annotated[Word, BY] = ""


class Reseal(OnRecord, tag="reseal"):
    """Replace the seal on the dice with a fresh one. This goes on the record."""

    usage = PROOF("reseal")


def _entry_or_countdown(
    words: list[str], given: object, lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Parse what `reveal` is of: an entry, or the entry that made a secret countdown."""
    typed = " ".join(words)
    if typed.strip().lstrip("#-").isdecimal():
        yield "entry", typed
    elif typed:
        yield "entry", str(lookup.secret_countdown(typed))


class Reveal(OnRecord, tag="reveal"):
    """Make a secret entry or countdown public, for good. A dry run shows it to you first."""

    usage = PROOF("reveal N|COUNTDOWN", "reveal 41", "reveal blight", shorthand=_entry_or_countdown)
    entry: Annotated[EntryNumber, Ask("The entry's number.", "", "N|COUNTDOWN", names="countdown")]
    countdown: Word = ""  # filled in by the ledger, when the entry made a secret countdown
    with_note: Annotated[bool, Ask("Publish the entry's note as well.")] = False
