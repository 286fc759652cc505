"""Rules for rolls.

A character rolls a d6 for each point of an ability, and the highest die gives the outcome. Moderate
harm takes one die off every roll. A new lesser harm takes one off the next roll in the same scene.
"""

from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.harm import HarmPenaltyEnded
from ledger.games.fallen_empire.events.rolls import Rolled
from ledger.games.fallen_empire.rules.guards import require_present
from ledger.games.fallen_empire.state import Character, Table
from ledger.kit import Events, Omit, Refusal, Turn, admits, after, counted, decides, sessions

# source of dice -> the number of dice that it adds or removes. Events store the sources' names.
Pool = dict[str, int]


@admits(commands.Roll)
def refuse_a_useless_bonus(table: Table, command: commands.Roll, typed: bool) -> None:
    if command.bonus:
        require_dice_for("bonus", command, typed)


def require_dice_for(option: str, command: commands.Roll | commands.Activity, typed: bool) -> None:
    """Refuse an option that adds dice, if the command gives an outcome and so rolls none."""
    if command.outcome and not typed:
        raise Refusal(
            "nothing is rolled when you give an outcome without faces, "
            f"so a {option} would change nothing.",
            Omit(command, option, why="or give the faces"),
        )


@decides(commands.Roll)
def roll(turn: Turn[Table], command: commands.Roll) -> Events:
    character = require_present(turn.table, command.who)
    pool = ability_pool(character, command.ability, command.bonus) | lesser_harm_penalty(character)
    yield roll_pool(turn, command.who, command.ability, pool, command.outcome)
    if character.shaken:
        yield HarmPenaltyEnded(command.who)


def ability_pool(character: Character, ability: str, bonus: int) -> Pool:
    """Return the dice for an ability. Any number of moderate wounds takes just one die off."""
    pool = {ability: getattr(character.sheet, ability), "bonus": bonus}
    if character.wounds("moderate"):
        pool["moderate harm"] = -1
    return pool


def lesser_harm_penalty(character: Character) -> Pool:
    return {"new lesser harm": -character.shaken}


def describe_size(pool: Pool) -> str:
    size = sum(pool.values())
    return counted(size, "die", "dice") if size > 0 else "no dice"


def roll_pool(
    turn: Turn[Table],
    who: str,
    ability: str,
    pool: Pool,
    given_outcome: str | None,
    activity: str = "",
    *,
    always_roll: bool = False,
) -> Rolled:
    """Roll a pool of dice, and return the event for the result.

    `given_outcome` overrules the dice. With such an outcome, dice are recorded only if their faces
    were typed, or if `always_roll` says that the caller needs a face.
    """
    if given_outcome and not turn.dice.given and not always_roll:
        return Rolled(who, ability, given_outcome, activity=activity, reading=True)

    settings: dict[str, Any] = turn.table.settings
    size = sum(pool.values())
    if size > 0:
        faces = turn.pool("", 6, size)
        deciding_face = max(faces)
        is_critical = faces.count(6) >= settings["critical-sixes"]
    else:
        # A character with no dice rolls two and takes the lower, which is never a critical.
        faces = turn.pool("", 6, 2)
        deciding_face = min(faces)
        is_critical = False
    outcome = "critical" if is_critical else _outcome_of(deciding_face, settings["outcomes-from"])

    sources = tuple((source, dice) for source, dice in pool.items() if dice or source == ability)
    return Rolled(
        who,
        ability,
        given_outcome or outcome,
        faces,
        counts=deciding_face,
        pool=sources,
        activity=activity,
        reading=bool(given_outcome),
    )


def _outcome_of(face: int, lowest_faces: tuple[int, int, int]) -> str:
    full, partial, bad = lowest_faces
    if face >= full:
        return "full"
    if face >= partial:
        return "partial"
    if face >= bad:
        return "bad"
    return "terrible"


def end_scene(table: Table) -> Events:
    """End every penalty for new lesser harm, because it lasts only for the scene."""
    for character in table.characters.values():
        if character.shaken:
            yield HarmPenaltyEnded(character.name)


@after(sessions.SessionEnded)
def end_scene_with_the_session(turn: Turn[Table], event: sessions.SessionEnded) -> Events:
    return end_scene(turn.table)
