"""Hits that wait for their damage. None goes without a word."""

from collections.abc import Callable, Collection

from ledger.games.daggerheart.commands import Attack, Damage, DropHit
from ledger.games.daggerheart.events.adversaries import FoesLeft
from ledger.games.daggerheart.events.attacks import (
    HitDropped,
    HitLanded,
    HitLapsed,
    HitSettled,
)
from ledger.games.daggerheart.events.gear import CompanionLeft
from ledger.games.daggerheart.state import Owing, Pending, Table
from ledger.kit import (
    Events,
    Fix,
    Refusal,
    Step,
    Suggest,
    Turn,
    closes,
    decides,
    listed,
    targets_of,
)


def owe(table: Table, by: str, owing: Owing) -> HitLanded:
    return HitLanded(by, owing, adds=by in table.owed)


def place_of(table: Table, by: str, place: int) -> int:
    """A hit's place as an event stores it: 0 for its attacker's latest."""
    return 0 if place == len(table.owed[by]) else place


def waiting_hit(table: Table, command: Damage | DropHit) -> Pending:
    """The hit that a command means."""
    targets = targets_of(command)
    if hit := table.latest_hit(targets, command.by, command.hit):
        return hit
    which = f" by {command.by}" if command.by else ""
    which += f" to {listed(targets)}" if targets else ""
    which += f" for hit {command.hit}" if command.hit else ""
    deal = Suggest(Damage, "To deal some", who=targets[0] if targets else ..., amount=...)
    raise Refusal(
        f"no damage is owed{which}.",
        "A hit leaves it owed, if the attacker's damage is known.",
        deal if isinstance(command, Damage) else "",
    )


@decides(DropHit)
def drop(turn: Turn[Table], command: DropHit) -> Events:
    hit = waiting_hit(turn.table, command)
    targets = targets_of(command) or hit.owing.targets
    yield HitDropped(hit.by, targets, place_of(turn.table, hit.by, hit.place))


def lapse(table: Table, ends: Callable[[str, str], bool]) -> Events:
    """End each hit on each target for which `ends(attacker, target)` is true."""
    for by, hits in table.owed.items():
        # From the latest back, so that no hit's place changes before it is reached.
        for place, hit in reversed(list(enumerate(hits, 1))):
            if targets := tuple(name for name in hit.owing.targets if ends(by, name)):
                yield HitLapsed(by, targets, place)


def lapse_all(table: Table) -> Events:
    return lapse(table, lambda by, target: True)


def lapse_with(table: Table, leaving: Collection[str]) -> Events:
    """End the hits by and on those who are about to leave the scene."""
    return lapse(table, lambda by, target: by in leaving or target in leaving)


def armor_may_save(table: Table, name: str) -> bool:
    """Whether someone has fallen to a hit that an Armor Slot could still lessen."""
    character = table.characters.get(name)
    if character is None or character.state != "dying" or character.split:
        return False
    return bool(character.hit and not character.hit.direct and character.slots("armor").free)


@closes
def lapse_on_the_fallen(turn: Turn[Table], before: Table) -> Events:
    return _on_the_fallen(before, turn.table) if turn.table.owed else iter(())


def _on_the_fallen(before: Table, after: Table) -> Events:
    """A fall is final once armor can no longer undo it. Until then, other hits keep waiting."""

    def has_fallen(by: str, name: str) -> bool:
        if armor_may_save(after, name):
            return False
        if armor_may_save(before, name) and name in after.characters:
            used_armor = after.characters[name].armor > before.characters[name].armor
            return not (used_armor and after.can_be_hit(name))
        return before.can_be_hit(name) and not after.can_be_hit(name)

    return lapse(after, has_fallen)


def _attacked_again(table: Table, step: Step) -> bool:
    command = step.full_command
    if isinstance(command, Attack):
        return command.by in table.owed
    return any(isinstance(event, HitLanded) and event.by in table.owed for event in step.events)


def _lapsed_in_silence(table: Table, step: Step) -> bool:
    if not table.owed:
        return False
    after = table
    for event in step.full_events:
        if isinstance(event, HitSettled) and not isinstance(step.command, Damage | Attack):
            return True
        if isinstance(event, FoesLeft | CompanionLeft):
            leaving = event.names if isinstance(event, FoesLeft) else (event.name,)
            if any(lapse_with(after, leaving)):
                return True
        after = event.apply(after)
    return any(_on_the_fallen(table, after))


def _rolled_for_some(table: Table, step: Step) -> bool:
    command = step.full_command
    if not (isinstance(command, Damage) and command.is_owed and command.who):
        return False
    hit = table.latest_hit(targets_of(command), command.by)
    return bool(hit and set(table.owed[hit.by][-1].owing.targets) - set(targets_of(command)))


HITS_OUTLAST = Fix(3, "a hit now outlasts its attacker's next attack", _attacked_again)
LAPSES_ARE_NAMED = Fix(3, "a hit that lapses is now named", _lapsed_in_silence)
ONE_DAMAGE_ROLL = Fix(3, "an attack now has one damage roll for all targets", _rolled_for_some)
