"""Adapts a refusal that players will read, so that they can follow it and learn no secret.

A *seat* identifies the player who gave the command (see `seats.py`).
"""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ledger.core.commands import Approve, Bookkeeping, Correct, Request, Travel
from ledger.core.hints import Advice, Give, Suggest
from ledger.core.refusals import ForTheGM, Refusal
from ledger.core.usage import PLAYERS, fields_of
from ledger.core.vocabulary import Command
from ledger.engine.write import requests, seats
from ledger.engine.write.submission import Submission
from ledger.kit.game import Game

# A dummy entry number for a trial whose step is thrown away. Any number but 1 would do.
TRIAL_NUMBER = 2


def advice_for(
    game: Game[Any], table: Any, seat: int, submission: Submission, refusal: Refusal
) -> tuple[Advice, ...]:
    """Return a refusal's advice in a form that a player's seat can follow.

    Advice that only the GM could follow becomes a suggested `request`, or is left out.
    """
    command = submission.command
    advice: list[Advice] = []

    def suggest_request(why: str, wanted: Command) -> None:
        if not submission.instead and _can_be_requested(wanted):
            advice.append(
                Suggest(Request, why, line=requests.requested_line(wanted, submission.dice))
            )

    for piece in refusal.advice:
        if isinstance(piece, Give) and any(field.gm_only for field in piece.fields):
            field = piece.fields[0]
            if field.kind == "flag" and field.name in command.__struct_fields__:
                why = f"Ask the GM, {piece.why}" if piece.why else "Ask the GM"
                suggest_request(why, replace(command, **{field.name: True}))
        elif not isinstance(piece, Suggest) or _seat_may_give(game, table, seat, piece):
            advice.append(piece)
        elif piece.command is type(command) and (wanted := _complete_command(piece)):
            suggest_request(f"{piece.why}: ask the GM" if piece.why else "Ask the GM", wanted)
    if isinstance(refusal, ForTheGM):
        suggest_request("Ask the GM", command)
    return tuple(advice) or (seats.ASK_THE_GM,)


def _can_be_requested(command: Command) -> bool:
    """Return whether it is worth suggesting that a player request this command."""
    if command.usage is None or getattr(command, "secret", False):
        return False
    return not isinstance(command, Travel | Correct | Approve)


def _complete_command(suggestion: Suggest) -> Command | None:
    """Return the command that is suggested, or None if the user has yet to fill something in."""
    if suggestion.given != suggestion.fields:
        return None
    fields = fields_of(suggestion.command)
    given = {name: value for name, value in suggestion.given.items() if name in fields}
    if any(field.required and name not in given for name, field in fields.items()):
        return None
    command: Command = suggestion.command(**given)
    return command


def _seat_may_give(game: Game[Any], table: Any, seat: int, suggestion: Suggest) -> bool:
    """Return whether a seat has permission for a suggested command, whatever the rules then say."""
    if suggestion.command.usage.by != PLAYERS:
        return False
    names = seats.characters_of(table, seat)
    command = _complete_command(suggestion)
    if command is None:
        actor = suggestion.given.get("by") or suggestion.given.get("who")
        return actor in names or actor not in table.characters
    try:
        seats.require_players_command(command)
        if not isinstance(command, Bookkeeping):
            command = seats.admit_command(game, table, seat, Submission(command))
            seats.require_allowed(table, command, names)
    except Refusal as refusal:
        return not isinstance(refusal, ForTheGM)
    return True


def public_refusal(
    game: Game[Any], table: Any, submission: Submission, refusal: Refusal
) -> Refusal:
    """Return what to show in place of a refusal of the GM's command, when players can see it.

    The refusal is safe if the players' state gives the very same one and the command is no secret.
    Otherwise it is replaced by one that gives no reason.
    """
    command = submission.command
    try:
        if not isinstance(command, Bookkeeping) and not _is_secret(game, table, command):
            command = game.admit(table, command, submission.dice is not None)
            seats.try_out(game, table, command, submission.dice, TRIAL_NUMBER)
    except Refusal as public:
        if (public.cause, public.hint) == (refusal.cause, refusal.hint):
            return public
    return Refusal(*seats.UNEXPLAINED)


def _is_secret(game: Game[Any], table: Any, command: Command) -> bool:
    """Return whether players would see less of a command than was typed, even with wrong names."""
    with suppress(Refusal):
        command = game.admit(table, command)
    return command.public_part(table) != command
