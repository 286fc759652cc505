"""Rules for stress, burnout, coins and character points."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.tracks import Cleared, Gained, Marked, Spent
from ledger.games.fallen_empire.rules.guards import in_play, present
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Suggest, Turn, decides, limits


@decides(commands.Mark)
def mark(turn: Turn[Table], command: commands.Mark) -> Events:
    fits = min(command.amount, in_play(turn.table, command.who).slots(command.track).free)
    yield Marked(command.who, command.track, fits, command.amount - fits)


@decides(commands.Clear)
def clear(turn: Turn[Table], command: commands.Clear) -> Events:
    yield cleared(turn.table, command.who, command.track, command.amount)


def cleared(table: Table, who: str, track: str, amount: int) -> Cleared:
    return Cleared(who, track, min(amount, in_play(table, who).slots(track).marked))


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gained(turn.table, command.holder(), command.resource, command.amount)


def gained(table: Table, who: str, resource: str, amount: int) -> Gained:
    fits = min(amount, limits.NUMBER - getattr(in_play(table, who), resource))
    return Gained(who, resource, fits, amount - fits)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spent(turn, command.holder(), command.resource, command.amount)


def spent(turn: Turn[Table], who: str, resource: str, amount: int) -> Spent:
    have = getattr(present(turn.table, who), resource)
    cause = f"{who}'s {resource} stand at {have}, and this takes {amount}."
    hint = Suggest(
        commands.Gain, "If the paper says otherwise", who=who, resource=resource, amount=...
    )
    return Spent(who, resource, turn.afford(amount, have, cause, hint))
