"""The ledger's own commands, which are the same in every game."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ledger.core.hooks import FillsFromSeat
from ledger.core.refusals import BadUsage
from ledger.core.usage import COMMAND, PLAYERS, Ask, Lookup, Section
from ledger.core.vocabulary import Amount, Command, Count, EntryNumber, NewName, Text, Value, Word

FORMAT = 1
# The revision of the rules that all games share: pointers, hidden parts, and shared commands.
# It rises in any release that changes one, or that adds to what is stored.
ENGINE = 3

START, AT_THE_TABLE = Section("Start"), Section("At the table")
TAKE_BACK, DISPUTES = Section("Look back, and take back"), Section("Settle a dispute")
PROOF, COPIES = Section("Proof and secrets"), Section("Import, export and copies")

Aim = Annotated[EntryNumber, Ask("The entry's number.", label="entry")]
BY = Ask("Who it is by.", "--by", "NAME", names="character")


class Create(Command, tag="new"):
    """Entry 1."""

    name: NewName
    game: Word
    format: int
    settings: dict[Word, Word] = {}


class Secret(Command, tag="secret"):
    """Stands in the public part for a command that is wholly hidden."""

    rolled: bool = False


class Spoken(FillsFromSeat):
    """Anyone may give it, under their own name or that of someone who is no character."""

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        who = getattr(self, "who", None)
        return who in own or who not in table.characters

    def from_seat(self, table: Any, own: Collection[str]) -> Self:
        return self if getattr(self, "who", True) else replace(self, who=next(iter(own)))


class Bookkeeping(Command):
    """A command that is about the log rather than the game."""


class Travel(Bookkeeping):
    """Returns to the state after an earlier entry, which becomes this entry's base."""


def _no_number(words: list[str], given: object, lookup: Lookup) -> Iterator[tuple[str, str]]:
    for word in words:
        n = word.removeprefix("#") if word.removeprefix("#").isdecimal() else "N"
        raise BadUsage(
            f"undo takes no bare number, since that could mean three things: `undo --steps {n}` "
            f"takes back that many steps, `rewind {n}` returns to that entry, and `strike {n}` "
            "removes that entry alone."
        )
    yield from ()


class Undo(Travel, tag="undo"):
    """Take back the latest step. A second undo goes further back.

    From a player's seat, it takes back that seat's latest step, if nothing rests on it.
    """

    usage = TAKE_BACK("undo", "undo", "undo --steps 3", by=PLAYERS, shorthand=_no_number)
    steps: Annotated[Amount, Ask("How many steps to take back.")] = 1


class Redo(Travel, tag="redo"):
    """Bring back what undo took, until a new step is made."""

    usage = TAKE_BACK("redo")


class _ToSession(Value):
    session: Annotated[Count, Ask("Return to just after this session started.")]


def _entry_or_session(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    sessions = given.pop("session", [])
    if len(words + sessions) != 1 or not (words + sessions)[0].removeprefix("#").isdecimal():
        raise BadUsage("give the number of an entry or of a --session, and only one of them.")
    yield "to", words[0] if words else str(lookup.session_start(int(sessions[0].lstrip("#")[:15])))


class Rewind(Travel, tag="rewind"):
    """Return to the state after an entry. One undo cancels it."""

    usage = TAKE_BACK(
        "rewind [N]",
        "rewind 41",
        "rewind --session 3",
        shorthand=_entry_or_session,
        extra=_ToSession,
    )
    to: Aim


class Correction(Bookkeeping):
    """Changes an earlier step, and decides all later ones again on their recorded dice."""


class Ruling(Correction):
    """A correction that the GM aims at an entry. It settles any dispute on that entry."""

    entry: Aim
    drop: Annotated[tuple[EntryNumber, ...], Ask("Strike this later entry too.", shape="M")] = ()
    forgive: Annotated[bool, Ask("Keep later play that is now short of a cost or a die.")] = False
    under_new_rules: Annotated[
        bool, Ask("Go on even if a rule has been fixed since.", "--yes -y")
    ] = False


class Strike(Ruling, tag="strike"):
    """As if an entry had never happened, with all later play kept."""

    usage = DISPUTES("strike N", "strike 41 --dry-run")


class Correct(Ruling, tag="correct"):
    """As if an entry had been another command. Its dice stay, unless new ones are given.

    Give the whole command, or only what differs: an option, `--no-` and an option to take it off,
    a name, an amount, or a signed number to add.
    """

    # The new command is stored as the revised step, where it can stay secret.
    usage = DISPUTES("correct N COMMAND...", 'correct 41 "dice 2d6+1"', "correct 41 +2", rolls=True)


class Merge(Bookkeeping, tag="merge"):
    """Opens a merge. What it carries over from another copy follows, joined to it."""

    usage = None
    source: Word
    parted: EntryNumber  # the last entry that the two copies share
    left: tuple[Word, ...] = ()  # the identities of the entries that it was told to drop


class OnRecord(Bookkeeping):
    """Goes on the record, which undo passes over and never takes back."""


class Dispute(OnRecord, Spoken, tag="dispute"):
    """Put an objection on record. Play goes on."""

    usage = DISPUTES("dispute N REASON...", 'dispute 41 "the rope gave +2" --by mira', by=PLAYERS)
    entry: Aim
    reason: Annotated[Text, Ask("What is wrong with it.")]
    who: Annotated[Word, BY] = ""


class Uphold(OnRecord, tag="uphold"):
    """Settle a dispute: the entry stands."""

    usage = DISPUTES("uphold N", "uphold 41")
    entry: Aim


class Request(OnRecord, Spoken, tag="request"):
    """Ask the GM for a command that a player may not give. Nothing changes until it is approved."""

    usage = DISPUTES("request COMMAND...", "request reroll fear", by=PLAYERS)
    line: Annotated[Text, Ask("The command, as it is typed.", shape=COMMAND, label="command")]
    who: Word = ""  # filled in by the seat
    about: Count = 0  # filled in: the entry that it is about, as the latest roll is for a reroll


AimAtRequest = Annotated[EntryNumber, Ask("The request's number.", label="request")]


class Approve(Bookkeeping, tag="approve"):
    """Give the command that a player asked for. With one request open, it needs no number."""

    # It is never stored. The entry holds the command that was asked for, and `approves`.
    usage = DISPUTES("approve [N]", "approve", "approve 41")
    entry: AimAtRequest | None = None


class Decline(OnRecord, tag="decline"):
    """Turn down a player's request. From a player's seat, it withdraws their own."""

    usage = DISPUTES("decline [N]", "decline", "decline 41", by=PLAYERS)
    entry: AimAtRequest | None = None


class Cut(OnRecord, Spoken, tag="cut"):
    """Mix a player's phrase into all later sealed dice."""

    usage = PROOF("cut PHRASE...", 'cut "purple otter" --by mira', by=PLAYERS)
    phrase: Annotated[Text, Ask("Any few words of your own.")]
    who: Annotated[Word, BY] = ""


class Reseal(OnRecord, tag="reseal"):
    """Abandon the seal on the dice for a fresh one, on the record."""

    usage = PROOF("reseal")


def _entry_or_countdown(
    words: list[str], given: object, lookup: Lookup
) -> Iterator[tuple[str, str]]:
    if typed := " ".join(words):
        is_number = typed.strip().lstrip("#-").isdecimal()
        yield "entry", typed if is_number else str(lookup.secret_countdown(typed))


class Reveal(OnRecord, tag="reveal"):
    """Make a secret entry or countdown public, for good. A dry run shows what would be."""

    usage = PROOF("reveal N|COUNTDOWN", "reveal 41", "reveal blight", shorthand=_entry_or_countdown)
    entry: Annotated[EntryNumber, Ask("The entry's number.", "", "N|COUNTDOWN", names="countdown")]
    countdown: Word = ""  # filled in by the ledger, when the entry made a secret countdown
    with_note: Annotated[bool, Ask("Publish the entry's note as well.")] = False
