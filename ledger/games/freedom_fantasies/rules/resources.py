"""Rules for gaining and spending a character's resources and Momentum, Supplies, and Tension.

A gain stops at the limit, and nobody can spend more than there is. In these functions `who` is None
for Supplies and Tension, which belong to no character.
"""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.resources import Gained, Spent
from ledger.games.freedom_fantasies.rules.guards import require_in_story, require_present
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Suggest, Turn, decides, limits


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gain_resource(turn.table, command.owner(), command.resource, command.amount)


def gain_resource(table: Table, who: str | None, resource: str, amount: int) -> Gained:
    if who is None:
        room = limits.NUMBER - getattr(table, resource)
    else:
        character = require_in_story(table, who)
        room = character.limit(resource) - character.remaining(resource)
    gained = min(amount, room)
    return Gained(who or "", resource, gained, lost=amount - gained)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    who = command.owner()
    resource = command.resource
    if who is None:
        available = getattr(turn.table, resource)
    else:
        available = require_present(turn.table, who).remaining(resource)
    cause = (
        f"{who or 'the table'} has {available} {resource.title()}, and this takes {command.amount}."
    )
    hint = Suggest(
        commands.Gain, "If the paper sheet shows more", who=who, resource=resource, amount=...
    )
    yield Spent(who or "", resource, turn.afford(command.amount, available, cause, hint))
