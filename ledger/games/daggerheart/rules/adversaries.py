"""Adversaries: bringing them into the scene, staging them in encounters, and marking their tracks.

An adversary is defeated when it marks its last HP.

The code calls an adversary a "foe". To stage an adversary is to prepare it in secret, as part of an
encounter that the GM starts later. Its "numbers" are its secret stats, such as HP and Difficulty.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger.games.daggerheart.commands import (
    AddFoe,
    CountStaged,
    RemoveEncounter,
    RemoveFoe,
    RenameEncounter,
    StartEncounter,
)
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events import adversaries as events
from ledger.games.daggerheart.rules.guards import (
    USE_THE_GMS_COPY,
    require_numbers,
    require_undefeated,
)
from ledger.games.daggerheart.rules.pending_hits import lapse_hits_involving
from ledger.games.daggerheart.stat_blocks import StatBlock, Tactics, Thresholds, thresholds_from
from ledger.games.daggerheart.state import SCENE, FoeStats, StagedFoes, Table
from ledger.kit import (
    Event,
    Events,
    Fix,
    Give,
    Refusal,
    Slots,
    Step,
    Terminal,
    Turn,
    Withheld,
    decides,
    fold,
    names,
    notation,
    same_as,
    shortened,
)


@decides(AddFoe)
def add(turn: Turn[Table], command: AddFoe) -> Events:
    """Bring adversaries of one kind into the scene, or stage them in secret for an encounter."""
    table = turn.table
    group = StagedFoes(command.called or command.name, command.count, _numbers_of(command))
    if command.encounter:
        yield _stage(table, command.encounter, group)
    else:
        names.require_unused(group.name, [*table.characters, *table.companions], "adversary")
        yield from _bring_in(table, [group])


def _numbers_of(command: AddFoe) -> FoeStats:
    """Return the numbers of the library's stat block, if any, with the options applied."""
    block = command.block or StatBlock(hp=1 if command.minion else 0)
    hp = command.hp or block.hp
    if not hp:
        raise Refusal(
            f"the library has no {shortened(command.name)!r}, so the adversary needs its HP.",
            Give(command, "hp"),
            Terminal("To fill the library: ledger library add PATH"),
        )
    # `command.stress` is 0 if the option was left out, and None if the user typed 0.
    stress = 0 if command.stress is None else command.stress or block.stress
    return FoeStats(
        hp=Slots(0, hp),
        stress=Slots(0, stress),
        thresholds=_thresholds(*command.thresholds) if command.thresholds else block.thresholds,
        difficulty=block.difficulty if command.difficulty is None else command.difficulty,
        tactics=_tactics_of(command, block.tactics),
    )


def _thresholds(major: int | None, severe: int | None) -> Thresholds | None:
    """Return an adversary's thresholds. It may have no Severe threshold, or none at all."""
    if not major:
        return None
    if not severe:
        return Thresholds(major, None)
    return thresholds_from((major, severe))


def _tactics_of(command: AddFoe, from_library: Tactics) -> Tactics:
    attack = command.attack.strip()
    for dice in (attack, command.damage, command.horde):
        if dice:
            notation.parse(dice)  # This refuses dice that are badly written.
    if attack and attack[0] not in "+-−":
        attack = f"+{attack}"
    options = {
        "attack": attack,
        "damage": command.damage,
        "types": damage_types(command.type),
        "role": command.role or _implied_role(command),
        "minion": command.minion,
        "horde": command.horde,
        "momentum": command.momentum,
        "resists": damage_types(*command.resists),
        "immune": damage_types(*command.immune),
    }
    tactics = replace(from_library, **{field: value for field, value in options.items() if value})
    if tactics.minion and not tactics.name:
        # Damage spills over only between minions whose stat blocks have the same name.
        tactics = replace(tactics, name=fold(command.name))
    return tactics


def _implied_role(command: AddFoe) -> str:
    """Return the role that `--minion` or `--horde` implies for an adversary added by hand."""
    if command.block:
        return ""
    if command.minion:
        return "minion"
    return "horde" if command.horde else ""


def _bring_in(table: Table, groups: Sequence[StagedFoes]) -> Events:
    """Announce the adversaries' names in public, and give them their numbers in secret."""
    names.require_room(len(table.foes) + sum(group.count for group in groups), "adversary")
    taken_names = _taken_names(table)
    named_groups = []
    for group in groups:
        group_names = names.free_names(group.name, group.count, taken_names)
        taken_names.update(map(fold, group_names))
        named_groups.append(events.FoeNumbersSet(group_names, group.numbers))
    yield events.FoesAppeared(tuple(name for group in named_groups for name in group.names))
    yield from named_groups


def _taken_names(table: Table) -> set[str]:
    return {fold(name) for name in table.everyone_and_the_scene}


def _took_the_scenes_name(table: Table, step: Step) -> bool:
    return bool(table.scene) and any(
        fold(name).startswith(fold(SCENE))
        for event in step.events
        if isinstance(event, events.FoesAppeared)
        for name in event.names
    )


THE_SCENE_KEEPS_ITS_NAME = Fix(
    3, "an adversary no longer takes the name of the scene in play", _took_the_scenes_name
)


@decides(RemoveFoe)
def remove(turn: Turn[Table], command: RemoveFoe) -> Events:
    yield from lapse_hits_involving(turn.table, (command.who,))
    yield events.FoesLeft((command.who,))


# Encounters


def _stage(table: Table, typed_name: str, group: StagedFoes) -> Event:
    encounter = same_as(typed_name, table.encounters) or typed_name
    earlier_groups = table.encounters.get(encounter, ())
    names.require_unused(group.name, table.characters, "adversary")
    names.require_room(len({*table.encounters, encounter}), "encounter")
    names.require_room(sum(earlier.count for earlier in earlier_groups) + group.count, "adversary")
    if earlier_groups:
        return events.FoeStaged(encounter, group)
    return events.EncounterSet(encounter, (group,), added=True)


def _unstage(table: Table, encounter: str, places: list[int], *, started: bool) -> Event:
    """Remove the groups at these indexes from an encounter, which ends if no group is left."""
    groups = table.encounters[encounter]
    if len(places) == len(groups):
        return events.EncounterSet(encounter, (), started=started)
    group_names = tuple(groups[place].name for place in places)
    return events.FoesUnstaged(encounter, tuple(places), group_names)


@decides(StartEncounter)
def start_encounter(turn: Turn[Table], command: StartEncounter) -> Events:
    if command.encounter not in turn.table.encounters:
        raise Withheld("that encounter is the GM's secret.", USE_THE_GMS_COPY)
    groups = turn.table.encounters[command.encounter]
    places = command.chosen_indexes(groups)
    yield from _bring_in(turn.table, [groups[place] for place in places])
    yield _unstage(turn.table, command.encounter, places, started=True)


@decides(RemoveEncounter)
def remove_encounter(turn: Turn[Table], command: RemoveEncounter) -> Events:
    """Remove a whole encounter, or only the adversaries in it that have the given name."""
    groups = turn.table.encounters[command.encounter]
    places = command.chosen_indexes(groups)
    if command.name is not None:
        places = [place for place in places if groups[place].name == command.name]
    yield _unstage(turn.table, command.encounter, places, started=False)


@decides(CountStaged)
def count_staged(turn: Turn[Table], command: CountStaged) -> Events:
    """Change a count. Of several groups with one name, the latest grows or shrinks first."""
    groups = turn.table.encounters[command.encounter]
    others = sum(group.count for group in groups if group.name != command.name)
    names.require_room(others + command.count, "adversary")
    *earlier_groups, _ = (group for group in groups if group.name == command.name)
    counts: list[int] = []
    for group in earlier_groups:
        counts.append(min(group.count, command.count - sum(counts)))
    counts.append(command.count - sum(counts))
    yield events.StagedCounted(command.encounter, command.name, tuple(counts))


@decides(RenameEncounter)
def rename_encounter(turn: Turn[Table], command: RenameEncounter) -> Events:
    others = [name for name in turn.table.encounters if name != command.encounter]
    names.require_unused(command.name, others, "encounter")
    yield events.EncounterRenamed(command.encounter, command.name)


def _staging_named_other_groups(table: Table, step: Step) -> bool:
    return any(
        len(event.staged) > (1 if event.added else 0)
        for event in step.full_events
        if isinstance(event, events.EncounterSet)
    )


STAGING_NAMES_ONE_GROUP = Fix(
    3, "staging an adversary no longer names the others", _staging_named_other_groups
)


# HP and Stress


def mark(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    """Mark an adversary's HP or Stress. As for a character, Stress that does not fit marks 1 HP."""
    require_undefeated(turn.table, who)
    numbers = require_numbers(turn.table, who)
    if track == "hp":
        yield events.FoeMarked(who, "hp", min(amount, numbers.hp.free))
        if amount >= numbers.hp.free:
            yield events.FoeDefeated(who)
        return
    free = numbers.stress.free
    if free:
        yield events.FoeMarked(who, "stress", min(amount, free))
    yield from _update_vulnerability(turn.table, who)
    if amount > free:
        yield events.FoeStressOverflowed(who, amount - free)
        yield from mark(turn, who, "hp", 1)


def clear(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    """Clear an adversary's HP or Stress. Clearing HP brings a defeated one back into the fight."""
    marked = getattr(require_numbers(turn.table, who), track).marked
    yield events.FoeMarked(who, track, -min(amount, marked))
    if track == "stress":
        yield from _update_vulnerability(turn.table, who)
    elif turn.table.foes[who].defeated:
        yield events.FoeRevived(who)


def _update_vulnerability(table: Table, who: str) -> Events:
    """Tell the players when an adversary's secret Stress fills up, or is no longer full."""
    stress = require_numbers(table, who).stress
    is_full = 0 < stress.max <= stress.marked
    if is_full != table.foes[who].strained:
        yield events.FoeVulnerabilityChanged(who, is_full)


def _filled_an_adversarys_stress(table: Table, step: Step) -> bool:
    for event in step.full_events:
        if isinstance(event, events.FoeMarked) and event.track == "stress":
            numbers = table.foes[event.who].numbers
            return numbers is None or event.amount >= numbers.stress.free
    return False


FULL_STRESS_MAKES_VULNERABLE = Fix(
    2, "an adversary whose Stress is full is now Vulnerable", _filled_an_adversarys_stress
)
