"""Companions: never in the party, and out of the scene at their last Stress."""

from ledger.games.daggerheart.commands import AddCompanion, RemoveCompanion
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events import gear as events
from ledger.games.daggerheart.rules.gear import weapon_dice
from ledger.games.daggerheart.rules.guards import living, require_in_reach
from ledger.games.daggerheart.rules.pending_hits import lapse_with
from ledger.games.daggerheart.stat_blocks import PHYSICAL
from ledger.games.daggerheart.state import Companion, Table
from ledger.kit import Events, Slots, Turn, decides, require_new, same_as


@decides(AddCompanion)
def add(turn: Turn[Table], command: AddCompanion) -> Events:
    table, who = turn.table, living(turn.table, command.who).name
    name = same_as(command.name, of(table, who))
    if name is None:
        require_new(command.name, table.everyone, "companion")
    old = table.companions[name] if name else Companion(who, 10, Slots(0, 3), "d6", PHYSICAL)
    size = command.stress or old.stress.max
    new = Companion(
        who,
        old.evasion if command.evasion is None else command.evasion,
        Slots(min(old.stress.marked, size), size),
        weapon_dice(command.damage or old.damage),
        types_of(command.type) or old.types,
    )
    yield events.CompanionSet(name or command.name, new)


@decides(RemoveCompanion)
def remove(turn: Turn[Table], command: RemoveCompanion) -> Events:
    yield from lapse_with(turn.table, (command.companion,))
    yield events.CompanionLeft(command.companion)


def of(table: Table, who: str) -> list[str]:
    return [name for name, each in table.companions.items() if each.owner == who]


def mark(turn: Turn[Table], who: str, amount: int) -> Events:
    require_in_reach(turn.table, who)
    free = turn.table.companions[who].stress.free
    yield events.CompanionMarked(who, min(amount, free), out=amount >= free)


def clear(turn: Turn[Table], who: str, amount: int | None) -> Events:
    marked = turn.table.companions[who].stress.marked
    yield events.CompanionMarked(who, -(marked if amount is None else min(amount, marked)))


def come_back(turn: Turn[Table]) -> Events:
    """At a long rest's start."""
    party = [each.name for each in turn.table.party]
    for name, each in turn.table.companions.items():
        if each.owner in party and not each.stress.free:
            yield from clear(turn, name, 1)
