"""What a player may do. It is decided on the players' view, so that nothing tells a secret."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ledger.core.advice import Suggest, Terminal
from ledger.core.commands import Bookkeeping, Dispute, OnRecord, Ruling, Strike, Undo
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Fault, Refusal
from ledger.core.usage import PLAYERS
from ledger.core.vocabulary import Command
from ledger.dice.sources import StandIn, Typed
from ledger.engine import corrections
from ledger.engine.log_reader import LogReader
from ledger.engine.play_path import PlayPath
from ledger.engine.submission import DrawTaken, Submission
from ledger.kit.game import Game
from ledger.mechanics import targets
from ledger.mechanics.turn import Reroll

ANY_PLAYER = -1
LOOK_BACK = 256
ASK = "Ask the GM."


def own(table: Any, seat: int) -> list[str]:
    """The characters that a seat plays."""
    names = [name for name, each in table.characters.items() if seat in (ANY_PLAYER, each.joined)]
    if not names and seat != ANY_PLAYER:
        raise Refusal("this seat's character is no longer in the campaign.", ASK)
    return names


def admit(
    reader: LogReader, head: Entry, seat: int, submission: Submission
) -> tuple[Submission, bool]:
    """A player's submission as it will be written, and whether its result rests on a secret."""
    game, table, command = reader.game, reader.moment(head).public, submission.command
    names, aimed = own(table, seat), False
    usage = getattr(command, "usage", None)
    if not (isinstance(command, Strike) or (usage and usage.by == PLAYERS)):
        raise Refusal("only the GM can do that.", ASK)
    if seat != ANY_PLAYER:
        command = game.checked(command).from_seat(table, names)
    command = game.admit(table, command, submission.dice is not None)
    if isinstance(command, Undo | Strike):
        command = _take_back(reader, head, seat, command)
    elif isinstance(command, Reroll):
        aimed = _own_roll(reader, head, command, table, names)
    elif not all(each.allowed(table, names) for each in (command, *targets.each(command))):
        raise Refusal("that is for the GM, or for another character's player.", ASK)
    elif not isinstance(command, OnRecord):
        step = _tried(game, table, command, submission.dice, head.n + 1)
        if step.is_discreet:
            raise Refusal("only the GM keeps secrets.", ASK)
        aimed = step.hidden is not None
    by = submission.by or ("a player" if seat == ANY_PLAYER else names[0])
    return submission._replace(command=command, seat=seat, by=by), aimed


@contextmanager
def discreetly(instead: Refusal) -> Iterator[None]:
    """Work on the GM's view, whose refusals could name a secret."""
    try:
        yield
    except (Fault, DrawTaken):
        raise
    except Refusal:
        raise instead from None


def public_refusal(game: Game[Any], table: Any, submission: Submission) -> Refusal:
    """Why the GM's command was refused, as far as the players' view can say."""
    try:
        if not isinstance(submission.command, Bookkeeping):
            command = game.admit(table, submission.command, submission.dice is not None)
            _tried(game, table, command, submission.dice, 2)
    except Refusal as refusal:
        return refusal
    return Refusal("that is not possible just now.", Terminal("Leave out --players to see why."))


def _tried(
    game: Game[Any], table: Any, command: Command, faces: tuple[int, ...] | None, number: int
) -> Step:
    dice = StandIn() if faces is None else Typed(faces)
    return game.decide(table.guessed(), command, dice, number)[0]


def _own_roll(
    reader: LogReader, head: Entry, command: Reroll, table: Any, names: Collection[str]
) -> bool:
    refusal = Refusal("only your own latest roll can be rolled again, and only at once.", ASK)
    with discreetly(refusal):
        step = corrections.aim(reader, head, command)
    if not command.may_aim(step, names):
        raise refusal
    return bool(step.part)


def _take_back(reader: LogReader, head: Entry, seat: int, asked: Undo | Strike) -> Strike:
    """The refusal is always the same, since its reason could be a secret."""
    steps = islice(PlayPath(reader.journal, head).steps_back(), LOOK_BACK)
    made = ((reader.journal.entry(step.n), step) for step in steps)
    mine = (
        (entry, step) for entry, step in made if entry.seat and seat in (ANY_PLAYER, entry.seat)
    )
    entry, step = next(
        (each for each in mine if not isinstance(each[0].command, OnRecord | Ruling)), (None, None)
    )
    refusal = Refusal(
        "that cannot be taken back from a player's seat.", Suggest(Dispute, "To ask the GM")
    )
    if not (entry and step) or asked not in (Undo(), Strike(entry.n)):
        raise refusal
    if entry.is_roll or entry.command.grave or step.full_command != entry.full_command:
        raise refusal
    with discreetly(refusal):
        if corrections.rule(reader, head, Strike(entry.n), None).revised:
            raise refusal
    return Strike(entry.n)
