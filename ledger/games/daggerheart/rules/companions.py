"""Animal companions, such as a ranger's.

A companion is not a member of the party. It has only Stress, and at its last Stress it is out of
the scene until some is cleared.
"""

from msgspec.structs import replace

from ledger.games.daggerheart.commands import AddCompanion, RemoveCompanion
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events import gear as events
from ledger.games.daggerheart.rules.guards import require_living, require_targetable
from ledger.games.daggerheart.rules.pending_hits import lapse_hits_involving
from ledger.games.daggerheart.rules.weapons import weapon_dice
from ledger.games.daggerheart.stat_blocks import PHYSICAL
from ledger.games.daggerheart.state import Companion, Table
from ledger.kit import Event, Events, Slots, Turn, characters, decides, require_new, same_as


@decides(AddCompanion)
def add(turn: Turn[Table], command: AddCompanion) -> Events:
    """Add a companion, or change the numbers of one that the character has already."""
    table = turn.table
    owner = command.who
    require_living(table, owner)
    existing_name = same_as(command.name, table.companions_of(owner))
    if existing_name:
        base = table.companions[existing_name]
    else:
        require_new(command.name, table.everyone, "companion")
        base = Companion(owner, evasion=10, stress=Slots(0, 3), damage="d6", types=PHYSICAL)
    stress_slots = command.stress or base.stress.max
    experiences = characters.merge_named_values(base.experiences, command.experiences, "Experience")
    companion = replace(
        base,
        experiences=experiences,
        evasion=base.evasion if command.evasion is None else command.evasion,
        stress=Slots(min(base.stress.marked, stress_slots), stress_slots),
        damage=weapon_dice(command.damage or base.damage),
        types=damage_types(command.type) or base.types,
    )
    yield events.CompanionSet(existing_name or command.name, companion)


@decides(RemoveCompanion)
def remove(turn: Turn[Table], command: RemoveCompanion) -> Events:
    yield from lapse_hits_involving(turn.table, (command.companion,))
    yield events.CompanionLeft(command.companion)


def mark_stress(table: Table, name: str, amount: int) -> Event:
    require_targetable(table, name)
    free = table.companions[name].stress.free
    return events.CompanionMarked(name, min(amount, free), out=amount >= free)


def clear_stress(table: Table, name: str, amount: int | None) -> Event:
    """Clear up to `amount` Stress, or all of it if that is None."""
    marked = table.companions[name].stress.marked
    cleared = marked if amount is None else min(amount, marked)
    return events.CompanionMarked(name, -cleared)


def return_for_a_long_rest(table: Table) -> Events:
    """Bring back the party's companions that are out of the scene, by clearing 1 Stress on each."""
    party = [character.name for character in table.party]
    for name, companion in table.companions.items():
        if companion.owner in party and not companion.stress.free:
            yield clear_stress(table, name, 1)
