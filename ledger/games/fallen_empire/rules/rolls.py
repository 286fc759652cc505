"""Pools of d6, of which the highest counts."""

from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.harm import Steadied
from ledger.games.fallen_empire.events.rolls import Rolled
from ledger.games.fallen_empire.rules.guards import present
from ledger.games.fallen_empire.state import Character, Table
from ledger.kit import Events, Omit, Refusal, Turn, admits, after, decides, sessions

Pool = dict[str, int]


@admits(commands.Roll)
def all_counts(table: Table, command: commands.Roll, typed: bool) -> None:
    if command.bonus:
        require_a_roll(command, "bonus", typed)


def require_a_roll(command: commands.Roll | commands.Activity, field: str, typed: bool) -> None:
    if command.outcome and not typed:
        raise Refusal(
            f"with an outcome and no faces nothing is rolled, so a {field} would change nothing.",
            Omit(command, field, why="or give the faces"),
        )


@decides(commands.Roll)
def roll(turn: Turn[Table], command: commands.Roll) -> Events:
    character = present(turn.table, command.who)
    pool = pool_of(character, command.ability, command.bonus) | shaken(character)
    yield throw(turn, command.who, command.ability, pool, command.outcome)
    if character.shaken:
        yield Steadied(command.who)


def shaken(character: Character) -> Pool:
    return {"new lesser harm": -character.shaken}


def pool_of(character: Character, ability: str, bonus: int) -> Pool:
    """Moderate harm takes one die off, however many such wounds there are."""
    hurt = bool(character.wounds("moderate"))
    return {ability: getattr(character.sheet, ability), "bonus": bonus, "moderate harm": -hurt}


def throw(
    turn: Turn[Table],
    who: str,
    ability: str,
    pool: Pool,
    reading: str | None,
    activity: str = "",
    *,
    needs_a_die: bool = False,
) -> Rolled:
    if reading and not turn.dice.given and not needs_a_die:
        return Rolled(who, ability, reading, activity=activity, reading=True)
    size = sum(pool.values())
    # With no dice, two are rolled and the lower counts.
    faces = turn.pool("", 6, size if size > 0 else 2)
    counts = max(faces) if size > 0 else min(faces)
    house: dict[str, Any] = turn.table.settings
    full, partial, bad = house["outcomes-from"]
    if size > 0 and faces.count(6) >= house["critical-sixes"]:
        outcome = "critical"
    else:
        outcome = (
            "full"
            if counts >= full
            else "partial"
            if counts >= partial
            else "bad"
            if counts >= bad
            else "terrible"
        )
    terms = tuple((source, dice) for source, dice in pool.items() if dice or source == ability)
    return Rolled(who, ability, reading or outcome, faces, counts, terms, activity, bool(reading))


def end_the_scene(turn: Turn[Table]) -> Events:
    yield from (Steadied(who) for who, each in turn.table.characters.items() if each.shaken)


@after(sessions.SessionEnded)
def end_with_the_session(turn: Turn[Table], event: sessions.SessionEnded) -> Events:
    return end_the_scene(turn)
