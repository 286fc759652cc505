"""Rules for injuring and healing limbs.

Each injury takes a limb one step along fresh, scuffed, broken and lost, and healing takes it one
step back. A character who loses a vital limb dies.
"""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.injuries import Died, Injured, LimbImproved
from ledger.games.jackrealms.events.stacks import StackLeft
from ledger.games.jackrealms.rules.guards import require_living, require_present
from ledger.games.jackrealms.state import CONDITIONS, FRESH, LOST, VITAL_LIMBS, Character, Table
from ledger.kit import Events, Refusal, Turn, countdowns, decides


@decides(commands.Injure)
def injure(turn: Turn[Table], command: commands.Injure) -> Events:
    require_living(turn.table, command.who)
    yield from injure_limb(turn.table, command.who, command.limb, command.steps)


def injure_limb(table: Table, who: str, limb: str, steps: int) -> Events:
    character = table.characters[who]
    position = table.limbs.index(limb)
    if character.injuries[position] == LOST:
        raise Refusal(f"{who}'s {limb} is lost already.", "Choose another limb.")
    condition = min(LOST, character.injuries[position] + steps)
    yield Injured(who, limb, position, condition)
    if condition == LOST and limb in VITAL_LIMBS and not character.dead:
        yield Died(who)
        # A hand that they were playing against a stack will never be settled.
        for stack, _, _ in countdowns.pending_work(table, who):
            yield StackLeft(stack, who)


def improve_limb(table: Table, who: str, limb: str, *, even_if_lost: bool) -> LimbImproved:
    """Return the event that heals a limb by one step, or refuse if it cannot be healed."""
    if limb not in table.limbs:
        raise Refusal(f"there is no limb called {limb!r}.")
    position = table.limbs.index(limb)
    condition = require_present(table, who).injuries[position]
    if not _can_improve(condition, even_if_lost):
        raise Refusal(
            f"{who}'s {limb} is {CONDITIONS[condition]}, so this cannot improve it.",
            "Choose another limb.",
        )
    return LimbImproved(who, limb, position, condition - 1)


def improvable_limbs(table: Table, character: Character, *, even_if_lost: bool) -> list[str]:
    limbs = zip(table.limbs, character.injuries, strict=True)
    return [limb for limb, condition in limbs if _can_improve(condition, even_if_lost)]


def _can_improve(condition: int, even_if_lost: bool) -> bool:
    if condition == LOST:
        return even_if_lost
    return condition != FRESH
