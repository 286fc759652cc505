"""Dice that a sheet holds."""

from collections.abc import Collection, Generator, Iterable

from ledger.games.daggerheart.character import HeldDice
from ledger.games.daggerheart.commands import Cash, Hold
from ledger.games.daggerheart.commands.fields import HeldDie
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.rules.guards import active, living, present
from ledger.games.daggerheart.rules.resources import gain_hope
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Event,
    Events,
    Omit,
    Refusal,
    Suggest,
    Turn,
    decides,
    names,
    notation,
    same_as,
)

MOST_HELD = 20
# A die that is taken off a sheet: whose, its name, its sides, and its face if it has one.
Taken = tuple[str, str, int, int]


@decides(Hold)
def hold(turn: Turn[Table], command: Hold) -> Events:
    who, asked = command.who, notation.parse(command.held)
    dice = living(turn.table, who).dice
    if (
        len(asked.terms) != 1
        or asked.constant
        or not asked.is_plain
        or not 0 < asked.dice_maximum == asked.terms[0].dice * asked.terms[0].sides
    ):
        raise Refusal(f"{command.held!r} is not dice of one size.", "Give them as in d6 or 2d4.")
    name, (_, count, sides, *_) = same_as(command.name, dice) or command.name, asked.terms[0]
    if count > MOST_HELD:
        raise Refusal(f"a sheet holds at most {MOST_HELD} dice of a kind.", "Give fewer.")
    if command.rising and (command.rolled or count > 1):
        raise Refusal("a rising die is one die, and starts at 1.", Omit(command, "rising"))
    names.require_room(len({*dice, name}), "die")
    if command.rolled:
        faces = tuple(turn.dice.roll(f"{who}'s {name}", sides) for _ in range(count))
    else:
        faces = (int(command.rising),) * count
    yield events.DiceHeld(who, name, HeldDice(sides, faces, command.until, command.rising))


def take(turn: Turn[Table], dice: Iterable[HeldDie]) -> Generator[Event, None, list[Taken]]:
    """Takes dice off their sheets. None is rolled yet, so that no refusal follows a roll."""
    taken = []
    for die in dice:
        holder = turn.table.characters.get(die.who)
        held = holder.dice.get(die.pool) if holder else None
        if held is None:
            raise Refusal(f"{die.who} has no {die.pool} die left.", Suggest(Hold, who=die.who))
        face = held.pick(die.face, die.who, die.pool)
        yield events.DieSpent(die.who, die.pool, face)
        taken.append((die.who, die.pool, held.sides, face))
    return taken


def value(turn: Turn[Table], taken: Taken) -> int:
    who, pool, sides, face = taken
    return face or turn.dice.roll(f"{who}'s {pool}", sides)


@decides(Cash)
def cash(turn: Turn[Table], command: Cash) -> Events:
    who, ally = command.who, command.on or command.who
    if command.gain != "nothing":
        active(turn.table, who)
        present(turn.table, ally)
    (taken,) = yield from take(turn, [HeldDie(command.pool, who, command.face)])
    if command.gain == "nothing":
        return
    yield events.DieCashed(who, command.pool, amount := value(turn, taken))
    if command.gain == "hope":
        yield from gain_hope(turn, ally, amount)
    else:
        yield from clear_track(turn, ally, "stress", amount)


def rising(table: Table, who: str) -> dict[str, HeldDice]:
    return {name: held for name, held in table.characters[who].dice.items() if held.rising}


def turn_up(table: Table, who: str) -> Events:
    for name, held in rising(table, who).items():
        if held.faces[0] < held.sides:
            yield events.DieRaised(who, name, held.faces[0] + 1)
        else:
            yield events.DiceCleared(who, name)


def expire(table: Table, who: str, periods: Collection[str]) -> Events:
    dice = table.characters[who].dice.items()
    yield from (events.DiceCleared(who, name) for name, held in dice if held.until in periods)
