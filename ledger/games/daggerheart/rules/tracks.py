"""Marking and clearing HP, Stress and Armor."""

from ledger.games.daggerheart.character import Hit
from ledger.games.daggerheart.commands import Clear, Mark
from ledger.games.daggerheart.events import tracks as events
from ledger.games.daggerheart.events.death import BeganDying, Woke
from ledger.games.daggerheart.rules import adversaries, companions
from ledger.games.daggerheart.rules.guards import by_paper, exposed, not_dying
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides

CLEARED = {
    "hp": events.HitPointsCleared,
    "stress": events.StressCleared,
    "armor": events.ArmorCleared,
}


def mark_hp(turn: Turn[Table], who: str, due: int, *, direct: bool | None = None) -> Events:
    """HP stop at the last slot. `direct` is given for damage, which armor may yet lessen."""
    free = turn.table.characters[who].slots("hp").free
    marked = min(due, free)
    yield events.HitPointsMarked(who, marked, None if direct is None else Hit(due, marked, direct))
    if due and due >= free:
        yield BeganDying(who)


def mark_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    """Stress that does not fit fills the track, then marks 1 HP however much is left over."""
    character = turn.table.characters[who]
    free = character.slots("stress").free
    yield events.StressMarked(who, min(amount, free))
    if amount > free and character.state != "unconscious":
        exposed(turn.table, who)
        yield events.StressOverflowed(who, amount - free)
        yield from mark_hp(turn, who, 1)


def payable_armor(turn: Turn[Table], who: str, amount: int) -> int:
    free = turn.table.characters[who].slots("armor").free
    cause = f"{who} has {counted(free, 'free Armor Slot')}, and this takes {amount}."
    return turn.afford(amount, free, cause, by_paper(who, "armor"))


def clear_track(turn: Turn[Table], who: str, track: str, amount: int | None) -> Events:
    """Clears as much as is marked; no amount means all. Any clearing of HP wakes."""
    character = turn.table.characters[who]
    marked = character.slots(track).marked
    yield CLEARED[track](who, marked if amount is None else min(amount, marked))
    if track == "hp" and character.state == "unconscious":
        yield Woke(who)


@decides(Mark)
def mark(turn: Turn[Table], command: Mark) -> Events:
    who, amount = command.who, command.amount
    if who in turn.table.foes:
        yield from adversaries.mark(turn, who, _foe_track(command), amount)
    elif who in turn.table.companions:
        _require_stress(command)
        yield from companions.mark(turn, who, amount)
    elif command.track == "hp":
        exposed(turn.table, who)
        yield from mark_hp(turn, who, amount)
    elif command.track == "stress":
        not_dying(turn.table, who)
        yield from mark_stress(turn, who, amount)
    else:
        not_dying(turn.table, who)
        yield events.ArmorMarked(who, payable_armor(turn, who, amount))


@decides(Clear)
def clear(turn: Turn[Table], command: Clear) -> Events:
    if command.who in turn.table.foes:
        yield from adversaries.clear(turn, command.who, _foe_track(command), command.amount)
    elif command.who in turn.table.companions:
        _require_stress(command)
        yield from companions.clear(turn, command.who, command.amount)
    else:
        not_dying(turn.table, command.who)
        yield from clear_track(turn, command.who, command.track, command.amount)


def _foe_track(command: Mark | Clear) -> str:
    if command.track == "armor":
        raise Refusal("adversaries have no Armor Slots.", "They have hp and stress.")
    return command.track


def _require_stress(command: Mark | Clear) -> None:
    if command.track != "stress":
        raise Refusal(
            "a companion has only Stress.", Suggest(type(command), who=command.who, track="stress")
        )
