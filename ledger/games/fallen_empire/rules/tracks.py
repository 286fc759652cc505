"""Rules for stress, burnout, coins and character points.

Stress and burnout stop at their last box, and at 0. Nobody can spend more than they have.
"""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.tracks import Cleared, Gained, Marked, Spent
from ledger.games.fallen_empire.rules.guards import require_not_retired, require_present
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Suggest, Turn, counted, decides, limits


@decides(commands.Mark)
def mark(turn: Turn[Table], command: commands.Mark) -> Events:
    character = require_not_retired(turn.table, command.who)
    marked = min(command.amount, character.slots(command.track).free)
    yield Marked(command.who, command.track, marked, lost=command.amount - marked)


@decides(commands.Clear)
def clear(turn: Turn[Table], command: commands.Clear) -> Events:
    yield clear_track(turn.table, command.who, command.track, command.amount)


def clear_track(table: Table, who: str, track: str, amount: int) -> Cleared:
    marked = require_not_retired(table, who).slots(track).marked
    return Cleared(who, track, min(amount, marked))


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gain_resource(turn.table, command.holder(), command.resource, command.amount)


def gain_resource(table: Table, who: str, resource: str, amount: int) -> Gained:
    current = getattr(require_not_retired(table, who), resource)
    gained = min(amount, limits.NUMBER - current)
    return Gained(who, resource, gained, lost=amount - gained)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spend_resource(turn, command.holder(), command.resource, command.amount)


def spend_resource(turn: Turn[Table], who: str, resource: str, amount: int) -> Spent:
    current = getattr(require_present(turn.table, who), resource)
    cause = f"{who} has {counted(current, resource.removesuffix('s'))}, and this takes {amount}."
    hint = Suggest(
        commands.Gain, "If the paper sheet shows more", who=who, resource=resource, amount=...
    )
    return Spent(who, resource, turn.afford(amount, current, cause, hint))
