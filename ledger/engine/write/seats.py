"""What a player may do. It is decided on the players' view, so that nothing tells a secret."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.core.commands import (
    Approve,
    Bookkeeping,
    Correct,
    Decline,
    Dispute,
    OnRecord,
    Request,
    Ruling,
    Strike,
    Travel,
    Undo,
)
from ledger.core.entry import Entry, Step
from ledger.core.hints import Advice, Give, Suggest, Terminal
from ledger.core.hooks import FillsFromSeat
from ledger.core.refusals import Fault, ForTheGM, Refusal
from ledger.core.text import listed
from ledger.core.usage import PLAYERS, fields_of
from ledger.core.vocabulary import Command
from ledger.dice.sources import StandIn, Typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write import corrections, on_record
from ledger.engine.write.submission import DrawTaken, Submission, require_one_meaning
from ledger.kit.command_line import spelled
from ledger.kit.game import Game
from ledger.mechanics import targets
from ledger.mechanics.turn import Reroll

ANY_PLAYER = -1
LOOK_BACK = 256
ASK = "Ask the GM."
UNEXPLAINED = "that is not possible just now.", Terminal("Leave out --players to see why.")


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
    game, table = reader.game, reader.moment(head).public
    names, aimed = own(table, seat), False
    _require_a_players_command(submission.command)
    command = _admitted(game, table, seat, submission)
    if isinstance(command, Undo | Strike):
        command = _take_back(reader, head, seat, command)
    elif isinstance(command, Decline):
        _require_own_request(reader, head, seat, command)
    elif isinstance(command, Reroll):
        aimed = _own_roll(reader, head, command, names)
    else:
        _require_allowed(table, command, names)
    if not isinstance(command, Bookkeeping):
        step = _tried(game, table, command, submission.dice, head.n + 1)
        if step.is_discreet:
            raise Refusal("only the GM keeps secrets.", ASK)
        aimed = step.hidden is not None
    if submission.confirm:
        require_one_meaning(game, table, submission)
    by = submission.by or ("a player" if seat == ANY_PLAYER else names[0])
    return submission._replace(command=command, seat=seat, by=by), aimed


def _admitted(game: Game[Any], table: Any, seat: int, submission: Submission) -> Command:
    command = game.checked(submission.command)
    if seat > 0 and isinstance(command, FillsFromSeat):
        command = command.from_seat(table, own(table, seat))
    return game.admit(table, command, submission.dice is not None)


def _require_a_players_command(command: Command) -> None:
    """The catalogue marks the commands that are the GM's, and the options of the others."""
    usage = getattr(command, "usage", None)
    if not (isinstance(command, Strike) or (usage and usage.by == PLAYERS)):
        raise ForTheGM("only the GM can do that.")
    given = to_builtins(command)
    fields = fields_of(type(command)).values()
    if levers := [field.flags[0] for field in fields if field.is_gms and field.name in given]:
        raise ForTheGM(f"only the GM can give {listed(levers)}.")


def _require_allowed(table: Any, command: Command, names: Collection[str]) -> None:
    if not all(part.allowed(table, names) for part in (command, *targets.each(command))):
        raise ForTheGM("that is for the GM, or for another character's player.")


def _require_own_request(reader: LogReader, head: Entry, seat: int, command: Decline) -> None:
    asker = reader.journal.entry(on_record.require_open_request(head, command.entry)).seat
    if not asker or seat not in (ANY_PLAYER, asker):
        raise Refusal("only the GM can turn down someone else's request.", ASK)


def as_asked(reader: LogReader, head: Entry, seat: int, submission: Submission) -> Command:
    """A command that a player asks the GM for, if the rules allow it as far as players can tell."""
    game, table = reader.game, reader.moment(head).public
    if getattr(submission.command, "secret", False):
        raise Refusal(
            "only the GM keeps secrets, and a request is public.", "Tell the GM in person."
        )
    command = _admitted(game, table, seat, submission)
    # On guessed numbers, the rules could refuse what the real ones allow.
    if not isinstance(command, Bookkeeping) and table.guessed() == table:
        _tried(game, table, command, submission.dice, head.n + 1)
    return command


def line_for(command: Command, faces: tuple[int, ...] | None) -> str:
    line = spelled(command)
    return f"{line} --dice {','.join(map(str, faces))}" if faces else line


def advice_for(
    game: Game[Any], table: Any, seat: int, submission: Submission, refusal: Refusal
) -> tuple[Advice, ...]:
    """A refusal's advice as a player can follow it. What is the GM's is asked for, or left out."""
    command, advice = submission.command, list[Advice]()

    def ask(why: str, wanted: Command) -> list[Advice]:
        if wanted.usage is None or getattr(wanted, "secret", False) or submission.instead:
            return []
        if isinstance(wanted, Travel | Correct | Approve):
            return []
        return [Suggest(Request, why, line=line_for(wanted, submission.dice))]

    for piece in refusal.advice:
        if isinstance(piece, Give) and any(field.is_gms for field in piece.fields):
            if (
                field := piece.fields[0]
            ).kind == "flag" and field.name in command.__struct_fields__:
                advice += ask(f"Ask the GM,{piece.why}", replace(command, **{field.name: True}))
        elif not isinstance(piece, Suggest) or _may_follow(game, table, seat, piece):
            advice.append(piece)
        elif piece.command is type(command) and (wanted := _whole(piece)):
            advice += ask(f"{piece.why}: ask the GM" if piece.why else "Ask the GM", wanted)
    if isinstance(refusal, ForTheGM):
        advice += ask("Ask the GM", command)
    return tuple(advice) or (ASK,)


def _whole(suggest: Suggest) -> Command | None:
    """The command that a suggestion makes, unless it leaves something to be filled in."""
    fields = fields_of(suggest.command)
    given = {name: value for name, value in suggest.given.items() if name in fields}
    lacking = any(field.required and name not in given for name, field in fields.items())
    return None if lacking or suggest.given != suggest.fields else suggest.command(**given)


def _may_follow(game: Game[Any], table: Any, seat: int, suggest: Suggest) -> bool:
    if suggest.command.usage.by != PLAYERS:
        return False
    names = [name for name, each in table.characters.items() if seat in (ANY_PLAYER, each.joined)]
    if (command := _whole(suggest)) is None:
        actor = suggest.given.get("by") or suggest.given.get("who")
        return actor in names or actor not in table.characters
    try:
        _require_a_players_command(command)
        if not isinstance(command, Bookkeeping):
            _require_allowed(table, _admitted(game, table, seat, Submission(command)), names)
    except Refusal as refusal:
        return not isinstance(refusal, ForTheGM)
    return True


@contextmanager
def discreetly(instead: Refusal) -> Iterator[None]:
    """Work on the GM's view, whose refusals could name a secret."""
    try:
        yield
    except (Fault, DrawTaken):
        raise
    except Refusal:
        raise instead from None


def public_refusal(
    game: Game[Any], table: Any, submission: Submission, refusal: Refusal
) -> Refusal:
    """The GM's refusal, if the players' view gives the very same one and it quotes no secret."""
    command = submission.command
    try:
        if not isinstance(command, Bookkeeping) and not _is_secret(game, table, command):
            command = game.admit(table, command, submission.dice is not None)
            _tried(game, table, command, submission.dice, 2)
    except Refusal as public:
        if (public.cause, public.hint) == (refusal.cause, refusal.hint):
            return public
    return Refusal(*UNEXPLAINED)


def _is_secret(game: Game[Any], table: Any, command: Command) -> bool:
    """Whether the players would see less of a command than was typed, whoever it is about."""
    with suppress(Refusal):
        command = game.admit(table, command)
    return command.public_part(table) != command


def _tried(
    game: Game[Any], table: Any, command: Command, faces: tuple[int, ...] | None, number: int
) -> Step:
    dice = StandIn() if faces is None else Typed(faces)
    return game.decide(table.guessed(), command, dice, number)[0]


def _own_roll(reader: LogReader, head: Entry, command: Reroll, names: Collection[str]) -> bool:
    cause = "only your own latest roll can be rolled again, and only at once."
    with discreetly(Refusal(cause, ASK)):
        step = corrections.aim(reader, head, command)
    if not command.may_aim(step, names):
        raise ForTheGM(cause)
    later = PlayPath(reader.journal, head).steps(step.n + 1, head.n)
    if not command.is_paid_for([since for _, since in later], names):
        raise ForTheGM("no feature has paid for this reroll.", "Use the feature first.")
    return bool(step.part)


def latest_own(reader: LogReader, head: Entry, seat: int) -> tuple[Entry, Step] | None:
    """The latest step in force that this seat made, with the entry that made it."""
    for step in islice(PlayPath(reader.journal, head).steps_back(), LOOK_BACK):
        entry = reader.journal.entry(step.n)
        is_own = entry.seat and seat in (ANY_PLAYER, entry.seat)
        if is_own and not isinstance(entry.command, OnRecord | Ruling):
            return entry, step
    return None


def _take_back(reader: LogReader, head: Entry, seat: int, asked: Undo | Strike) -> Strike:
    """The refusal is always the same, since its reason could be a secret."""
    entry, step = latest_own(reader, head, seat) or (None, None)
    number = asked.entry if isinstance(asked, Strike) else entry.n if entry else 0
    is_a_step = 1 < number <= head.n and not isinstance(
        reader.journal.entry(number).command, Bookkeeping
    )
    refusal = Refusal(
        "that cannot be taken back from a player's seat.",
        Suggest(Request, f"Ask the GM to take back #{number}", line=f"strike {number}")
        if is_a_step
        else Suggest(Dispute, "To ask the GM"),
    )
    if not (entry and step) or asked not in (Undo(), Strike(entry.n)):
        raise refusal
    # What rests on a secret stays, or a player could try an adversary out and leave no trace.
    is_final = entry.is_roll or entry.part or entry.command.grave
    if is_final or step.full_command != entry.full_command:
        raise refusal
    with discreetly(refusal):
        if corrections.rule(reader, head, Strike(entry.n), None).revised:
            raise refusal
    return Strike(entry.n)
