"""The ledger's own commands, which are the same in every game."""

from ledger.core.vocabulary import Amount, Command, EntryNumber, NewName, Text, Word

FORMAT = 1
# The revision of the rules that all games share: pointers, hidden parts, and shared commands.
# It rises in any release that changes one, or that adds to what is stored.
ENGINE = 2


class Create(Command, tag="new"):
    """Entry 1."""

    name: NewName
    game: Word
    format: int
    settings: dict[Word, Word] = {}


class Secret(Command, tag="secret"):
    """Stands in the public part for a command that is wholly hidden."""

    rolled: bool = False


class Bookkeeping(Command):
    """A command that is about the log rather than the game."""


class Travel(Bookkeeping):
    """Returns to the state after an earlier entry, which becomes this entry's base."""


class Undo(Travel, tag="undo"):
    steps: Amount = 1


class Redo(Travel, tag="redo"):
    pass


class Rewind(Travel, tag="rewind"):
    to: EntryNumber


class Correction(Bookkeeping):
    """Changes an earlier step, and decides all later ones again on their recorded dice."""


class Ruling(Correction):
    """A correction that the GM aims at an entry. It settles any dispute on that entry."""

    entry: EntryNumber
    drop: tuple[EntryNumber, ...] = ()
    forgive: bool = False
    under_new_rules: bool = False


class Strike(Ruling, tag="strike"):
    pass


class Correct(Ruling, tag="correct"):
    """The new command is stored as the revised step, where it can stay secret."""


class OnRecord(Bookkeeping):
    """Goes on the record, which undo passes over and never takes back."""


class Dispute(OnRecord, tag="dispute"):
    entry: EntryNumber
    reason: Text
    who: Word = ""


class Uphold(OnRecord, tag="uphold"):
    entry: EntryNumber


class Cut(OnRecord, tag="cut"):
    phrase: Text
    who: Word = ""


class Reseal(OnRecord, tag="reseal"):
    pass


class Reveal(OnRecord, tag="reveal"):
    """`countdown` is filled in by the ledger, when the entry made a secret countdown."""

    entry: EntryNumber
    countdown: Word = ""
    with_note: bool = False
