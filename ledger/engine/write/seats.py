"""Decides what a player's seat may do.

A *seat* is the role from which someone acts, as an integer. For one character's player, it is the
number of the entry that added the character. It can also be `ANY_PLAYER`, or 0 for the GM, who is
never checked here.

A refusal could give a secret away, so a player's command is checked and tried on the players' view
of the state. Where the GM's view has to be used, any refusal is replaced by a fixed message.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from msgspec import to_builtins

from ledger.core.commands import (
    Bookkeeping,
    Decline,
    Dispute,
    OnRecord,
    Request,
    Ruling,
    Strike,
    Undo,
)
from ledger.core.entry import Entry, Step
from ledger.core.hints import Suggest, Terminal
from ledger.core.hooks import FillsFromSeat
from ledger.core.refusals import Fault, ForTheGM, Refusal
from ledger.core.text import listed
from ledger.core.usage import PLAYERS, fields_of
from ledger.core.vocabulary import Command
from ledger.dice.sources import PlaceholderDice, Typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write import on_record
from ledger.engine.write.submission import DrawTaken, Submission, require_one_meaning
from ledger.kit.command_line import line_for
from ledger.kit.game import Game
from ledger.mechanics import targets
from ledger.mechanics.turn import Reroll

ANY_PLAYER = -1
# How many steps back to search for a seat's latest one.
MAX_STEPS_SEARCHED = 256
ASK_THE_GM = "Ask the GM."
# The (cause, hint) shown in place of a refusal of the GM's command, when the players can see it and
# the real refusal might give a secret away.
UNEXPLAINED = "that is not possible just now.", Terminal("Leave out --players to see why.")


def characters_of(table: Any, seat: int) -> list[str]:
    """Return the names of the characters that a seat plays, which may be none."""
    return [
        name
        for name, character in table.characters.items()
        if seat in (ANY_PLAYER, character.joined)
    ]


def require_characters(table: Any, seat: int) -> list[str]:
    """Return the names of the characters that a seat plays, or refuse if its character is gone."""
    names = characters_of(table, seat)
    if not names and seat != ANY_PLAYER:
        raise Refusal("this seat's character is no longer in the campaign.", ASK_THE_GM)
    return names


def admit(
    reader: LogReader, head: Entry, seat: int, submission: Submission
) -> tuple[Submission, bool]:
    """Check that a seat may make a submission, or refuse.

    Return the submission as it will be written, and whether its result depends on a secret.
    """
    game, table = reader.game, reader.state_at(head).public
    names = require_characters(table, seat)
    require_players_command(submission.command)
    command = admit_command(game, table, seat, submission)

    depends_on_secret = False
    if isinstance(command, Undo | Strike):
        command = _strike_of_own_step(reader, head, seat, command)
    elif isinstance(command, Decline):
        _require_own_request(reader, head, seat, command)
    elif isinstance(command, Reroll):
        roll = _require_own_roll(reader, head, command, names)
        depends_on_secret = bool(roll.part)
    else:
        require_allowed(table, command, names)

    if not isinstance(command, Bookkeeping):
        step = try_out(game, table, command, submission.dice, head.n + 1)
        if step.is_discreet:
            raise Refusal("only the GM keeps secrets.", ASK_THE_GM)
        depends_on_secret = step.hidden is not None
    if submission.confirm:
        require_one_meaning(game, table, submission)
    by = submission.by or ("a player" if seat == ANY_PLAYER else names[0])
    return submission._replace(command=command, seat=seat, by=by), depends_on_secret


def admit_requested(reader: LogReader, head: Entry, seat: int, submission: Submission) -> Command:
    """Return a command that a player asks the GM for, or refuse if players can tell it is wrong."""
    game, table = reader.game, reader.state_at(head).public
    if getattr(submission.command, "secret", False):
        raise Refusal(
            "only the GM keeps secrets, and a request is public.", "Tell the GM in person."
        )
    command = admit_command(game, table, seat, submission)
    # With placeholders for secret numbers, the rules could refuse what the real numbers allow.
    if not isinstance(command, Bookkeeping) and table.guessed() == table:
        try_out(game, table, command, submission.dice, head.n + 1)
    return command


def admit_command(game: Game[Any], table: Any, seat: int, submission: Submission) -> Command:
    """Validate a player's command, fill in what their seat implies, and resolve its names."""
    command = game.checked(submission.command)
    if seat > 0 and isinstance(command, FillsFromSeat):
        command = command.from_seat(table, require_characters(table, seat))
    return game.admit(table, command, submission.dice is not None)


def try_out(
    game: Game[Any], table: Any, command: Command, faces: tuple[int, ...] | None, number: int
) -> Step:
    """Decide a command on the players' state, with placeholders for secrets and for sealed dice."""
    dice = PlaceholderDice() if faces is None else Typed(faces)
    step, _ = game.decide(table.guessed(), command, dice, number)
    return step


@contextmanager
def refusals_replaced_by(instead: Refusal) -> Iterator[None]:
    """Raise `instead` for any refusal in the block, which uses the GM's view and its secrets."""
    try:
        yield
    except (Fault, DrawTaken):
        raise
    except Refusal:
        raise instead from None


def require_players_command(command: Command) -> None:
    """Refuse a command that is only for the GM, or that has an option which is."""
    usage = getattr(command, "usage", None)
    is_for_players = usage is not None and usage.by == PLAYERS
    # A player may strike the one step that they could undo, which `admit` goes on to check.
    if not (is_for_players or isinstance(command, Strike)):
        raise ForTheGM("only the GM can do that.")
    given = to_builtins(command)  # This leaves out the fields that have their defaults.
    fields = fields_of(type(command)).values()
    if gm_options := [field.flags[0] for field in fields if field.gm_only and field.name in given]:
        raise ForTheGM(f"only the GM can give {listed(gm_options)}.")


def require_allowed(table: Any, command: Command, names: Collection[str]) -> None:
    """Refuse unless the player of these characters may give the command, for all its targets."""
    if not all(part.allowed(table, names) for part in (command, *targets.each(command))):
        raise ForTheGM("that is for the GM, or for another character's player.")


def _require_own_request(reader: LogReader, head: Entry, seat: int, command: Decline) -> None:
    request = reader.journal.entry(on_record.require_open_request(head, command.entry))
    if not _was_made_by(request, seat):
        raise Refusal("only the GM can turn down someone else's request.", ASK_THE_GM)


def _require_own_roll(
    reader: LogReader, head: Entry, command: Reroll, names: Collection[str]
) -> Step:
    """Return the roll that a player's reroll is of, or refuse if they may not roll it again."""
    from ledger.engine.write import corrections

    cause = "only your own latest roll can be rolled again, and only before play moves on."
    with refusals_replaced_by(Refusal(cause, ASK_THE_GM)):
        roll = corrections.reroll_target(reader, head, command)
    if not command.may_aim(roll, names):
        raise ForTheGM(cause)
    later_steps = [step for _, step in PlayPath(reader.journal, head).steps(roll.n + 1, head.n)]
    if not command.is_paid_for(later_steps, names):
        raise ForTheGM("no feature has paid for this reroll.", "Use the feature first.")
    return roll


def _was_made_by(entry: Entry, seat: int) -> bool:
    """Return whether an entry came from this seat. `ANY_PLAYER` owns what any player made."""
    return entry.seat != 0 and seat in (ANY_PLAYER, entry.seat)


def strike_of_latest(reader: LogReader, head: Entry, seat: int) -> Strike | None:
    """Return the strike of a seat's latest step in force, and of the rest of its batch."""
    steps = islice(PlayPath(reader.journal, head).steps_back(), MAX_STEPS_SEARCHED)
    for step in steps:
        entry = reader.journal.entry(step.n)
        if _was_made_by(entry, seat) and not isinstance(entry.command, OnRecord | Ruling):
            while entry.joined:
                entry = reader.journal.entry(entry.n - 1)
            in_force = PlayPath(reader.journal, head).steps(entry.n, step.n)
            first, *rest = (each.n for _, each in in_force)
            return Strike(first, tuple(rest))
    return None


def _strike_of_own_step(reader: LogReader, head: Entry, seat: int, asked: Undo | Strike) -> Strike:
    """Turn a player's undo into a strike of their latest step, so that others' later play stays.

    Every refusal here is the same, since its real reason could be a secret.
    """
    strike = strike_of_latest(reader, head, seat)
    refusal = _take_back_refusal(reader, head, asked if isinstance(asked, Strike) else strike)
    if strike is None or asked not in (Undo(), strike):
        raise refusal
    if any(_is_final(reader, head, number) for number in (strike.entry, *strike.drop)):
        raise refusal
    from ledger.engine.write import corrections

    with refusals_replaced_by(refusal):
        changes_later_steps = bool(corrections.apply_ruling(reader, head, strike, None).revised)
    if changes_later_steps:
        raise refusal
    return strike


def _is_final(reader: LogReader, head: Entry, number: int) -> bool:
    """Return whether only the GM can take back a player's step."""
    entry = reader.journal.entry(number)
    was_corrected = (reader.version(number, head) or entry).full_command != entry.full_command
    # A player cannot take back a step with a hidden part, or they could probe an adversary's secret
    # numbers and leave no trace.
    return bool(entry.is_roll or entry.part or entry.command.grave or was_corrected)


def _take_back_refusal(reader: LogReader, head: Entry, strike: Strike | None) -> Refusal:
    advice = Suggest(Dispute, "To ask the GM")
    if strike and 1 < strike.entry <= head.n:
        number = strike.entry
        if not isinstance(reader.journal.entry(number).command, Bookkeeping):
            line = line_for(Strike(number, strike.drop))
            advice = Suggest(Request, f"Ask the GM to take back #{number}", line=line)
    return Refusal("that cannot be taken back from a player's seat.", advice)
