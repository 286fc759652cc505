"""Hits that are waiting for their damage to be rolled.

A hit stops waiting when its damage is dealt, when the GM drops it, or when it lapses, as it does if
its target falls first. Each of these is an event, so that no hit disappears without a word.

`table.owed` maps each attacker to their waiting hits, oldest first. A hit's "place" is its position
there, counted from 1, and `hit.owing` is its damage. To lapse is to end with no damage. To fall is
to be defeated, dying or otherwise impossible to hit.
"""

from collections.abc import Callable, Collection

from ledger.games.daggerheart.commands import Attack, Damage, DropHit
from ledger.games.daggerheart.events.adversaries import FoesLeft
from ledger.games.daggerheart.events.attacks import HitDropped, HitLanded, HitLapsed, HitSettled
from ledger.games.daggerheart.events.gear import CompanionLeft
from ledger.games.daggerheart.state import HitDamage, Table, WaitingHit
from ledger.kit import (
    Advice,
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


def land_hit(table: Table, attacker: str, damage: HitDamage) -> HitLanded:
    """Return the event that adds a waiting hit, and keeps the attacker's earlier hits."""
    return HitLanded(attacker, damage, adds=attacker in table.owed)


def land_character_hit(table: Table, attacker: str, damage: HitDamage) -> Events:
    """Add a character's waiting hit, unless the attack missed or its damage is not known."""
    if damage.targets and damage.terms:
        yield land_hit(table, attacker, damage)


def stored_place(table: Table, attacker: str, place: int) -> int:
    """Convert a hit's place to the form that events store, in which the latest hit is 0."""
    return 0 if place == len(table.owed[attacker]) else place


def require_waiting_hit(table: Table, command: Damage | DropHit) -> WaitingHit:
    """Return the hit that a command is about, or refuse if there is none."""
    targets = targets_of(command)
    if hit := table.latest_hit(targets, command.by, command.hit):
        return hit
    subject = f"no hit number {command.hit}" if command.hit else "no hit"
    if command.by:
        subject += f" by {command.by}"
    if targets:
        subject += f" on {listed(targets)}"
    advice: list[Advice] = ["An attack that hits waits for its damage, if its dice are known."]
    if isinstance(command, Damage):
        target = targets[0] if targets else ...
        advice.append(Suggest(Damage, "To deal any amount", who=target, amount=...))
    raise Refusal(f"{subject} is waiting for damage.", *advice)


@decides(DropHit)
def drop(turn: Turn[Table], command: DropHit) -> Events:
    hit = require_waiting_hit(turn.table, command)
    targets = targets_of(command) or hit.owing.targets
    yield HitDropped(hit.by, targets, stored_place(turn.table, hit.by, hit.place))


def lapse_all(table: Table) -> Events:
    return _lapse(table, lambda attacker, target: True)


def lapse_hits_involving(table: Table, leaving: Collection[str]) -> Events:
    """End the hits by, and the hits on, those who are about to leave the scene."""
    return _lapse(table, lambda attacker, target: attacker in leaving or target in leaving)


def _lapse(table: Table, should_lapse: Callable[[str, str], bool]) -> Events:
    """End each hit on each target for which `should_lapse(attacker, target)` is true."""
    for attacker, hits in table.owed.items():
        # Ending a hit renumbers the later ones, so go from the latest backwards.
        for place, hit in reversed(list(enumerate(hits, 1))):
            targets = tuple(name for name in hit.owing.targets if should_lapse(attacker, name))
            if targets:
                yield HitLapsed(attacker, targets, place)


@closes
def lapse_hits_on_the_fallen(turn: Turn[Table], before: Table) -> Events:
    if not turn.table.owed:
        return iter(())
    return _lapse_on_the_fallen(before, turn.table)


def _lapse_on_the_fallen(before: Table, after: Table) -> Events:
    return _lapse(after, lambda attacker, target: _fall_became_final(before, after, target))


def _fall_became_final(before: Table, after: Table, name: str) -> bool:
    """Return whether `name` is now down for good: fallen, with no Armor Slot able to undo it."""
    if _armor_could_undo_fall(after, name):
        return False
    if _armor_could_undo_fall(before, name) and name in after.characters:
        used_armor = after.characters[name].armor > before.characters[name].armor
        return not (used_armor and after.can_be_hit(name))
    return before.can_be_hit(name) and not after.can_be_hit(name)


def _armor_could_undo_fall(table: Table, name: str) -> bool:
    """Return whether a character is dying from a hit that an Armor Slot could still reduce."""
    character = table.characters.get(name)
    if character is None or character.state != "dying" or character.split:
        return False
    if character.hit is None or character.hit.direct:
        return False
    return character.slots("armor").free > 0


def _attacked_while_a_hit_waited(table: Table, step: Step) -> bool:
    command = step.full_command
    if isinstance(command, Attack):
        return command.by in table.owed
    return any(isinstance(event, HitLanded) and event.by in table.owed for event in step.events)


def _lapsed_a_hit_without_saying_so(table: Table, step: Step) -> bool:
    if not table.owed:
        return False
    after = table
    for event in step.full_events:
        if isinstance(event, HitSettled) and not isinstance(step.command, Damage | Attack):
            return True
        if isinstance(event, FoesLeft | CompanionLeft):
            leaving = event.names if isinstance(event, FoesLeft) else (event.name,)
            if any(lapse_hits_involving(after, leaving)):
                return True
        after = event.apply(after)
    return any(_lapse_on_the_fallen(table, after))


def _rolled_damage_for_only_some_targets(table: Table, step: Step) -> bool:
    command = step.full_command
    if not (isinstance(command, Damage) and command.rolls_waiting_hit and command.who):
        return False
    targets = targets_of(command)
    hit = table.latest_hit(targets, command.by)
    if hit is None:
        return False
    return any(name not in targets for name in table.owed[hit.by][-1].owing.targets)


HITS_OUTLAST_THE_NEXT_ATTACK = Fix(
    3, "a hit now outlasts its attacker's next attack", _attacked_while_a_hit_waited
)
LAPSES_ARE_NAMED = Fix(3, "a hit that lapses is now named", _lapsed_a_hit_without_saying_so)
ONE_DAMAGE_ROLL_PER_ATTACK = Fix(
    3, "an attack now has one damage roll for all targets", _rolled_damage_for_only_some_targets
)
