"""Marking and clearing HP, Stress and Armor Slots."""

from ledger.games.daggerheart.character import DamageJustTaken
from ledger.games.daggerheart.commands import Clear, Mark
from ledger.games.daggerheart.events import tracks as events
from ledger.games.daggerheart.events.death import BeganDying, Woke
from ledger.games.daggerheart.rules import adversaries, companions
from ledger.games.daggerheart.rules.guards import (
    require_can_be_hurt,
    require_not_dying,
    suggest_sync,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides

CLEARED_EVENTS = {
    "hp": events.HitPointsCleared,
    "stress": events.StressCleared,
    "armor": events.ArmorCleared,
}


@decides(Mark)
def mark(turn: Turn[Table], command: Mark) -> Events:
    table = turn.table
    who = command.who
    if who in table.foes:
        _require_adversary_track(command)
        yield from adversaries.mark(turn, who, command.track, command.amount)
    elif who in table.companions:
        _require_companion_track(command)
        yield companions.mark_stress(table, who, command.amount)
    elif command.track == "hp":
        require_can_be_hurt(table, who)
        yield from mark_hp(turn, who, command.amount)
    elif command.track == "stress":
        require_not_dying(table, who)
        yield from mark_stress(turn, who, command.amount)
    else:
        require_not_dying(table, who)
        yield events.ArmorMarked(who, afford_armor_slots(turn, who, command.amount))


@decides(Clear)
def clear(turn: Turn[Table], command: Clear) -> Events:
    table = turn.table
    who = command.who
    if who in table.foes:
        _require_adversary_track(command)
        yield from adversaries.clear(turn, who, command.track, command.amount)
    elif who in table.companions:
        _require_companion_track(command)
        yield companions.clear_stress(table, who, command.amount)
    else:
        require_not_dying(table, who)
        yield from clear_track(turn, who, command.track, command.amount)


def mark_hp(turn: Turn[Table], who: str, amount: int, *, direct: bool | None = None) -> Events:
    """Mark as many of these HP as fit. A character who marks their last HP is dying.

    Pass `direct` only when the HP come from damage. The event then records the hit, so that an
    Armor Slot can still be marked against it afterwards.
    """
    free = turn.table.characters[who].slots("hp").free
    marked = min(amount, free)
    hit = None if direct is None else DamageJustTaken(amount, marked, direct)
    yield events.HitPointsMarked(who, marked, hit)
    if amount and amount >= free:
        yield BeganDying(who)


def mark_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    """Mark Stress. If it does not all fit, mark 1 HP as well, however much is left over."""
    character = turn.table.characters[who]
    free = character.slots("stress").free
    yield events.StressMarked(who, min(amount, free))
    if amount > free and character.state != "unconscious":
        require_can_be_hurt(turn.table, who)
        yield events.StressOverflowed(who, amount - free)
        yield from mark_hp(turn, who, 1)


def afford_armor_slots(turn: Turn[Table], who: str, amount: int) -> int:
    """Return the number of Armor Slots to mark, or refuse if too few are free."""
    free = turn.table.characters[who].slots("armor").free
    cause = f"{who} has {counted(free, 'free Armor Slot')}, and this takes {amount}."
    return turn.afford(amount, free, cause, suggest_sync(who, "armor"))


def clear_track(turn: Turn[Table], who: str, track: str, amount: int | None) -> Events:
    """Clear up to `amount` slots, or all of them if it is None. Clearing HP wakes a character."""
    character = turn.table.characters[who]
    marked: int = getattr(character, track)
    yield CLEARED_EVENTS[track](who, marked if amount is None else min(amount, marked))
    if track == "hp" and character.state == "unconscious":
        yield Woke(who)


def _require_adversary_track(command: Mark | Clear) -> None:
    if command.track == "armor":
        raise Refusal("adversaries have no Armor Slots.", "They have hp and stress.")


def _require_companion_track(command: Mark | Clear) -> None:
    if command.track != "stress":
        raise Refusal(
            "a companion has only Stress.", Suggest(type(command), who=command.who, track="stress")
        )
