"""Adversaries: never in the party, and defeated at their last HP."""

from collections.abc import Sequence
from itertools import count, islice

from msgspec.structs import replace

from ledger.games.daggerheart.commands import (
    AddFoe,
    ClearFoes,
    RemoveEncounter,
    RemoveFoe,
    StartEncounter,
)
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events import adversaries as events
from ledger.games.daggerheart.rules.guards import numbers, require_standing
from ledger.games.daggerheart.rules.pending_hits import lapse_with
from ledger.games.daggerheart.stat_blocks import StatBlock, Tactics, Thresholds, thresholds_from
from ledger.games.daggerheart.state import Numbers, Staged, Table
from ledger.kit import (
    Event,
    Events,
    Fix,
    Give,
    Refusal,
    Slots,
    Step,
    Suggest,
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
    table = turn.table
    staged = Staged(command.called or command.name, command.count, _numbers(command))
    if not command.encounter:
        names.require_unused(staged.name, [*table.characters, *table.companions], "adversary")
        yield from _bring_in(table, [staged])
        return
    name = same_as(command.encounter, table.encounters) or command.encounter
    every = (*table.encounters.get(name, ()), staged)
    names.require_unused(staged.name, table.characters, "adversary")
    names.require_room(len({*table.encounters, name}), "encounter")
    names.require_room(sum(each.count for each in every), "adversary")
    yield _staging(name, every)


def _staging(encounter: str, every: tuple[Staged, ...]) -> Event:
    if every[1:]:
        return events.FoeStaged(encounter, every[-1])
    return events.EncounterSet(encounter, every, added=True)


def _unstaging(table: Table, encounter: str, places: list[int], *, started: bool) -> Event:
    staged = table.encounters[encounter]
    if len(places) == len(staged):
        return events.EncounterSet(encounter, (), started=started)
    return events.FoesUnstaged(encounter, tuple(places), tuple(staged[at].name for at in places))


def _named_the_others(table: Table, step: Step) -> bool:
    sets = (event for event in step.full_events if isinstance(event, events.EncounterSet))
    return any(len(event.staged) > event.added for event in sets)


STAGED_APART = Fix(3, "staging an adversary no longer names the others", _named_the_others)


def _numbers(command: AddFoe) -> Numbers:
    hp = command.hp or (command.block.hp if command.block else int(bool(command.minion)))
    if not hp:
        raise Refusal(
            f"the library has no {shortened(command.name)!r}, so the adversary needs its HP.",
            Give(command, "hp"),
            Terminal("To fill the library: ledger library add PATH"),
        )
    block = command.block or StatBlock(hp)
    thresholds = block.thresholds
    if command.thresholds:
        major, severe = command.thresholds
        thresholds = (
            thresholds_from((major, severe))
            if major and severe
            else Thresholds(major, None)
            if major
            else None
        )
    difficulty = block.difficulty if command.difficulty is None else command.difficulty
    stress = Slots(0, 0 if command.stress is None else command.stress or block.stress)
    return Numbers(
        Slots(0, hp), stress, thresholds, difficulty, {}, _tactics(block.tactics, command)
    )


def _tactics(listed: Tactics, command: AddFoe) -> Tactics:
    attack = command.attack.strip()
    for dice in filter(None, (attack, command.damage, command.horde)):
        notation.parse(dice)
    role = "minion" if command.minion else "horde" if command.horde else ""
    given = {
        "attack": attack if attack[:1] in "+-−" else f"+{attack}",
        "damage": command.damage,
        "types": types_of(command.type),
        "role": command.role or ("" if command.block else role),
        "minion": command.minion,
        "horde": command.horde,
        "momentum": command.momentum,
        "resists": types_of(*command.resists),
        "immune": types_of(*command.immune),
    }
    tactics = replace(listed, **{field: value for field, value in given.items() if value})
    return replace(tactics, name=tactics.name or fold(command.name)) if tactics.minion else tactics


def _bring_in(table: Table, every: Sequence[Staged]) -> Events:
    """One whose name was taken while it was staged, as by a companion, comes in with a number."""
    names.require_room(len(table.foes) + sum(each.count for each in every), "adversary")
    taken = {fold(each) for each in table.everyone}
    numbered = []
    for staged in every:
        numbered.append(events.FoeNumbersSet(_names(staged, taken), staged.numbers))
        taken |= set(map(fold, numbered[-1].names))
    yield events.FoesAppeared(tuple(name for each in numbered for name in each.names))
    yield from numbered


def _names(staged: Staged, taken: set[str]) -> tuple[str, ...]:
    name = staged.name
    if staged.count == 1 and not taken & {fold(name), fold(f"{name}1")}:
        return (name,)
    # Reinforcements number on from those who are there.
    numbered = (f"{name}{n}" for n in count(1 + (fold(name) in taken)))
    return tuple(islice((each for each in numbered if fold(each) not in taken), staged.count))


@decides(StartEncounter)
def start(turn: Turn[Table], command: StartEncounter) -> Events:
    if command.encounter not in turn.table.encounters:
        raise Withheld("that encounter is the GM's secret.", "Leave this to the GM's own copy.")
    staged = turn.table.encounters[command.encounter]
    meant = command.meant(staged)
    yield from _bring_in(turn.table, [staged[at] for at in meant])
    yield _unstaging(turn.table, command.encounter, meant, started=True)


@decides(RemoveEncounter)
def drop(turn: Turn[Table], command: RemoveEncounter) -> Events:
    staged = turn.table.encounters[command.encounter]
    gone = [at for at in command.meant(staged) if command.name in (None, staged[at].name)]
    yield _unstaging(turn.table, command.encounter, gone, started=False)


@decides(RemoveFoe)
def remove(turn: Turn[Table], command: RemoveFoe) -> Events:
    yield from lapse_with(turn.table, (command.who,))
    yield events.FoesLeft((command.who,))


@decides(ClearFoes)
def clear_scene(turn: Turn[Table], command: ClearFoes) -> Events:
    if not turn.table.foes:
        raise Refusal("there are no adversaries in the scene.", Suggest(AddFoe, hp=...))
    yield from lapse_with(turn.table, turn.table.foes)
    yield events.FoesLeft(tuple(turn.table.foes))


def mark(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    require_standing(turn.table, who)
    free = getattr(numbers(turn.table, who), track).free
    if free or track == "hp":
        yield events.FoeMarked(who, track, min(amount, free))
    yield from _strain(turn.table, who, track)
    if track == "stress" and amount > free:
        yield events.FoeStressOverflowed(who, amount - free)
        yield from mark(turn, who, "hp", 1)
    elif track == "hp" and amount >= free:
        yield events.FoeDefeated(who)


def clear(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    yield events.FoeMarked(
        who, track, -min(amount, getattr(numbers(turn.table, who), track).marked)
    )
    yield from _strain(turn.table, who, track)
    if track == "hp" and turn.table.foes[who].defeated:
        yield events.FoeRevived(who)


def _strain(table: Table, who: str, track: str) -> Events:
    stress = numbers(table, who).stress
    if track == "stress" and (full := 0 < stress.max <= stress.marked) != table.foes[who].strained:
        yield events.FoeVulnerabilityChanged(who, full)


def _filled_stress(table: Table, step: Step) -> bool:
    for event in step.full_events:
        if isinstance(event, events.FoeMarked) and event.track == "stress":
            known = table.foes[event.who].numbers
            return known is None or event.amount >= known.stress.free
    return False


STRESS_SHOWS = Fix(2, "an adversary whose Stress is full is now Vulnerable", _filled_stress)
