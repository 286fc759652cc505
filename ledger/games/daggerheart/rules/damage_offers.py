"""The features that answer damage: those on the hit, on its dice, and on the wounds that it leaves.

Those that lessen it are in wounds.py.
"""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.events.rolls import DiceRerolled
from ledger.games.daggerheart.rules import answers, held_dice, landing
from ledger.games.daggerheart.rules.damage_roll import (
    DamagePlan,
    damage_dealt,
    plan_damage,
    roll_damage,
)
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import DamageRoll, Table
from ledger.kit import Die, Event, Events, Omit, Refusal, Turn, dice_sources


def with_offers_on_the_hit(
    turn: Turn[Table], command: Damage, plan: DamagePlan
) -> Generator[Event, None, DamagePlan]:
    """Take the offers that add to a waiting hit, and return the plan for what it has become."""
    answers.require_payable(turn, command.use)
    if not any(taken.moment == "hit" for taken in command.use):
        return plan
    hit = plan.rolled_hit
    if hit is None or hit.situation is None or hit.owing.rolled:
        cause = "that offer is for an attack whose damage is still to be rolled."
        raise Refusal(cause, Omit(command, "use"))
    uses = yield from answers.take(turn, command.use, "hit", [hit.situation], hit=hit, strict=True)
    yield from landing.add_to_hit(turn.table, hit, answers.steps_for_now(uses))
    return plan_damage(turn.table, command)


def roll_with_rerolls(
    turn: Turn[Table], command: Damage, plan: DamagePlan, spent_dice: Sequence[held_dice.SpentDie]
) -> Generator[Event, None, tuple[DamageRoll, int]]:
    """Roll the damage. Return it, and its lowest face if a feature could reroll that, or else 0."""
    start = len(turn.dice.rolled)
    rolled = roll_damage(turn, command, plan, spent_dice)
    dice = turn.dice.rolled[start:]
    if not (dice and _could_be_rerolled(turn.table)):
        return rolled, 0
    for taken in command.use:
        if not any(step.reroll for step in answers.steps_of(turn.table, taken)):
            continue
        lowest = min(die.face for die in dice)
        wounds = [
            replace(hit, lowest=lowest).situation(turn.table) for hit in damage_dealt(plan, rolled)
        ]
        for use in (yield from answers.take(turn, [taken], taken.moment, wounds)):
            most = next(held.step.most for held in use.for_now if held.step.reroll)
            is_forced = use.who != plan.attacker
            new = [_rerolled(turn, die, most, is_forced=is_forced) for die in dice]
            changes = zip(dice, new, strict=True)
            yield DiceRerolled(
                tuple(
                    (f"d{old.sides}", old.face, die.face) for old, die in changes if die is not old
                )
            )
            dice = new
            again = Turn(
                turn.table, dice_sources.Continued(dice, turn.dice), turn.number, turn.forgiving
            )
            rolled = roll_damage(again, command, plan, spent_dice)
    return rolled, min(die.face for die in dice)


def _could_be_rerolled(table: Table) -> bool:
    holdings_of_all = (held for who in table.characters for held in holdings.held_by(table, who))
    return any(step.reroll == "damage" for held in holdings_of_all for step in held.mechanics.steps)


def _rerolled(turn: Turn[Table], die: Die, most: object, *, is_forced: bool) -> Die:
    """Reroll a die that shows `most` or less. By default, a player rerolls their lower half."""
    highest = most if isinstance(most, int) and most else die.sides if is_forced else die.sides // 2
    return (
        replace(die, face=turn.dice.roll("new damage", die.sides)) if die.face <= highest else die
    )


def answer_wounds(turn: Turn[Table], command: Damage, wounds: Sequence[Situation]) -> Events:
    """Carry out the features that follow from damage: the dealer's, and then the target's."""
    for wound in wounds:
        if wound.who in turn.table.everyone and wound.amount:
            yield from answers.fire(turn, "dealt", wound)
        yield from answers.fire(turn, "hurt", wound)
        if not turn.table.can_be_hit(wound.targets[0]):
            yield from answers.fire(turn, "falls", wound)
    if command.use:
        for moment in ("dealt", "hurt"):
            others = [
                taken
                for taken in command.use
                if not any(step.is_for_now for step in answers.steps_of(turn.table, taken))
            ]
            yield from answers.take(turn, others, moment, wounds)
        answers.require_all_taken(turn, command.use)
