"""A player's request, as a command. Only what the game offers that character can be asked for."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ledger.campaign import Campaign, Submission
from ledger.core import limits
from ledger.core.commands import Cut, Dispute
from ledger.core.envelope import digest, encode
from ledger.core.refusals import Refusal
from ledger.core.text import visible
from ledger.core.vocabulary import Command
from ledger.engine.submission import NextDraw
from ledger.mechanics.panel import Action, Field
from ledger.web.links import Seat
from projections.answer import answer
from projections.changes import in_words

RetryId = Annotated[str, Meta(min_length=8, max_length=64)]
DISPUTE = "dispute"


class Request(Struct, forbid_unknown_fields=True):
    id: RetryId
    action: str
    values: dict[str, list[str]] = {}
    salt: Annotated[str, Meta(max_length=limits.NAME)] = ""
    draw: NextDraw | None = None


def offered(players: Campaign, table: Any, who: str) -> dict[str, Action]:
    """By a key that stays the same for as long as the action is on offer."""
    phrase = Field("phrase", "A phrase of your own", "text", required=True)
    actions = (
        *players.game.actions(table, who),
        Action("Fair play", "Cut the dice", Cut("", who), (phrase,)),
    )
    return {digest(encode((each.label, each.command)))[:12]: each for each in actions}


def act(players: Campaign, seat: Seat, request: Request) -> dict[str, Any]:
    # One seat's id can never stand for another's.
    order_id = f"{seat.key}:{request.id}"
    if entry := players.entry_with_id(order_id):
        done = players.recall(entry.n)._replace(repeated=True)
    else:
        command = _command(players, seat, request)
        done = players.submit(
            Submission(command, by=seat.name, id=order_id, salt=request.salt, draw=request.draw)
        )
    said = answer(players, done)
    (envelope,) = players.reader.journal.envelopes(done.entry.n, done.entry.n)
    return {
        "entry": done.entry.n,
        "text": visible(said.told.text),
        "changes": in_words(said.changes),
        # The entry's exact bytes, for the browser to check its draw and salt against.
        "public": bytes(envelope.public).decode(),
        "hash": envelope.hash,
    }


def _command(players: Campaign, seat: Seat, request: Request) -> Command:
    if request.action == DISPUTE:
        fields = (
            Field("entry", "Entry", "number", required=True),
            Field("reason", "Reason", "text", required=True),
        )
        action: Action | None = Action("", "", Dispute(1, "", seat.name), fields)
    else:
        action = offered(players, players.state(), seat.name).get(request.action)
    if action is None or request.values.keys() - {field.name for field in action.fields}:
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    given = {
        field.name: _value(field, request.values.get(field.name, [])) for field in action.fields
    }
    return replace(
        action.command, **{name: value for name, value in given.items() if value is not None}
    )


def _value(field: Field, typed: list[str]) -> Any:
    typed = [each.strip() for each in typed if each.strip()]
    if not typed:
        if field.required:
            raise Refusal(f"{field.label} is missing.", "Fill it in.")
        return None
    if field.kind in ("choice", "choices") and not set(typed) <= set(field.options):
        raise Refusal(f"that is not one of the choices for {field.label}.", "Choose from the list.")
    if field.kind == "number":
        try:
            return msgspec.convert(typed[0].removeprefix("+"), int, strict=False)
        except msgspec.ValidationError:
            raise Refusal(f"{field.label} must be a whole number.", "Type it in digits.") from None
    if field.kind == "texts":
        return tuple(each.strip() for each in typed[0].split(",") if each.strip())
    return True if field.kind == "flag" else tuple(typed) if field.kind == "choices" else typed[0]
