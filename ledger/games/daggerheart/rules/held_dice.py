"""Dice that a character holds on their sheet to spend later, such as a Rally Die.

A pool here is one named set of a character's held dice. A rising die is not spent: it adds to each
damage roll, and then goes up by one.
"""

from collections.abc import Collection, Generator, Iterable

from msgspec import Struct

from ledger.games.daggerheart.character import HeldDice
from ledger.games.daggerheart.commands import Cash, Hold
from ledger.games.daggerheart.commands.fields import HeldDie
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.rules.guards import require_active, require_living, require_present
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

MOST_DICE_OF_A_KIND = 20
NOT_ROLLED = 0  # the face of a die that is rolled only when it is spent


class SpentDie(Struct, frozen=True):
    """A die that has been taken off a sheet."""

    holder: str
    name: str
    sides: int
    face: int


@decides(Hold)
def hold(turn: Turn[Table], command: Hold) -> Events:
    """Put dice on a sheet, in place of any that have the same name."""
    who = command.who
    dice_on_sheet = require_living(turn.table, who).dice
    count, sides = _count_and_sides(command.held)
    if count > MOST_DICE_OF_A_KIND:
        raise Refusal(f"a sheet holds at most {MOST_DICE_OF_A_KIND} dice of a kind.", "Give fewer.")
    if command.rising and (command.rolled or count > 1):
        raise Refusal("a rising die is one die, and starts at 1.", Omit(command, "rising"))
    name = same_as(command.name, dice_on_sheet) or command.name
    names.require_room(len({*dice_on_sheet, name}), "die")

    role = f"{who}'s {name}"
    faces = starting_faces(turn, role, count, sides, rolled=command.rolled, rising=command.rising)
    yield events.DiceHeld(who, name, HeldDice(sides, faces, command.until, command.rising))


def starting_faces(
    turn: Turn[Table], role: str, count: int, sides: int, *, rolled: bool, rising: bool
) -> tuple[int, ...]:
    if rising:
        return (1,)
    count = min(count, MOST_DICE_OF_A_KIND)
    return tuple(turn.dice.roll(role, sides) if rolled else NOT_ROLLED for _ in range(count))


def _count_and_sides(text: str) -> tuple[int, int]:
    """Parse dice such as 2d4. Refuse anything more, such as a modifier or a dropped die."""
    expression = notation.parse(text)
    if len(expression.terms) == 1 and expression.is_plain and not expression.constant:
        term = expression.terms[0]
        if 0 < expression.dice_maximum == term.dice * term.sides:
            return term.dice, term.sides
    raise Refusal(f"{text!r} is not dice of one size.", "Give them as in d6 or 2d4.")


def take(turn: Turn[Table], dice: Iterable[HeldDie]) -> Generator[Event, None, list[SpentDie]]:
    """Take dice off their sheets, and return them.

    The dice are not rolled here, because a refusal after a roll would reveal it. Call `face_of`
    once every check has passed.
    """
    spent_dice = []
    for die in dice:
        holder = turn.table.characters.get(die.who)
        pool = holder.dice.get(die.pool) if holder else None
        if pool is None:
            raise Refusal(f"{die.who} has no {die.pool} die left.", Suggest(Hold, who=die.who))
        face = pool.face_to_spend(die.face, die.who, die.pool)
        yield events.DieSpent(die.who, die.pool, face)
        spent_dice.append(SpentDie(die.who, die.pool, pool.sides, face))
    return spent_dice


def face_of(turn: Turn[Table], die: SpentDie) -> int:
    """Return a spent die's face. Roll the die if it has none yet."""
    if die.face == NOT_ROLLED:
        return turn.dice.roll(f"{die.holder}'s {die.name}", die.sides)
    return die.face


@decides(Cash)
def cash(turn: Turn[Table], command: Cash) -> Events:
    """Spend a die to gain Hope or to clear Stress, or give it up for nothing."""
    who = command.who
    chosen = [HeldDie(command.pool, who, command.face)]
    if command.gain == "nothing":
        yield from take(turn, chosen)
        return
    recipient = command.on or who
    require_active(turn.table, who)
    require_present(turn.table, recipient)
    (die,) = yield from take(turn, chosen)
    face = face_of(turn, die)
    yield events.DieCashed(who, command.pool, face)
    if command.gain == "hope":
        yield gain_hope(turn.table, recipient, face)
    else:
        yield from clear_track(turn, recipient, "stress", face)


def rising_dice(table: Table, who: str) -> dict[str, HeldDice]:
    """Return a character's dice that add to each damage roll and then go up by one."""
    return {name: pool for name, pool in table.characters[who].dice.items() if pool.rising}


def raise_rising_dice(table: Table, who: str) -> Events:
    """Turn each rising die up by one, or remove it if it was on its top face."""
    for name, pool in rising_dice(table, who).items():
        face = pool.faces[0]
        if face < pool.sides:
            yield events.DieRaised(who, name, face + 1)
        else:
            yield events.DiceCleared(who, name)


def expire(table: Table, who: str, periods: Collection[str]) -> Events:
    """Remove a character's dice that last for one of these periods."""
    for name, pool in table.characters[who].dice.items():
        if pool.until in periods:
            yield events.DiceCleared(who, name)
