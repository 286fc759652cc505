"""Rules for resources."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.resources import Gained, Spent
from ledger.games.freedom_fantasies.rules.guards import in_the_story, present
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Suggest, Turn, decides, limits


def _held(table: Table, who: str | None, resource: str) -> tuple[int, int]:
    if who is None:
        return getattr(table, resource), limits.NUMBER
    character = in_the_story(table, who)
    return character.has(resource), character.limit(resource)


def gained(table: Table, who: str | None, resource: str, amount: int) -> Gained:
    have, limit = _held(table, who, resource)
    fits = min(amount, limit - have)
    return Gained(who or "", resource, fits, amount - fits)


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gained(turn.table, command.owner(), command.resource, command.amount)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    who, resource = command.owner(), command.resource
    if who:
        present(turn.table, who)
    have, _ = _held(turn.table, who, resource)
    cause = f"{who or 'the table'} has {have} {resource.title()}, and this takes {command.amount}."
    hint = Suggest(
        commands.Gain, "If the paper says otherwise", who=who, resource=resource, amount=...
    )
    yield Spent(who or "", resource, turn.afford(command.amount, have, cause, hint))
