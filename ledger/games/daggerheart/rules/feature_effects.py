"""The steps that leave an effect: conditions, lasting bonuses, and Beastforms."""

from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ledger.games.daggerheart import standing
from ledger.games.daggerheart.character import CONDITIONS, EffectBonuses
from ledger.games.daggerheart.commands import Use
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events.effects import EffectAdded, EffectEnded
from ledger.games.daggerheart.events.uses import ConditionAvoided
from ledger.games.daggerheart.rules import costs, effects
from ledger.games.daggerheart.stat_blocks import TRAITS, Beastform, Mechanics
from ledger.games.daggerheart.steps import (
    FOR_ONE_ROLL,
    NOW,
    FeatureStep,
    Needs,
    Way,
    ends_with,
    is_dice,
)
from ledger.kit import Event, Events, Give, Refusal, limits, same_as

if TYPE_CHECKING:
    from ledger.games.daggerheart.rules.feature_use import FeatureUse

# What the players see of an adversary's effect that has no condition to go by.
UNNAMED_EFFECT = "Afflicted"


def add_effect(use: "FeatureUse", steps: Sequence[FeatureStep]) -> Events:
    """Add each standard condition under its own name, and all else as one effect."""
    conditions = [step for step in steps if step.condition]
    for step in conditions:
        if step.condition in CONDITIONS:
            for who in use.affected(step):
                yield from _add(use, who, step.condition, _until(use, [step]), None)
    named = next((step for step in conditions if step.condition not in CONDITIONS), None)
    parts = [step for step in steps if not step.condition]
    if not (named or parts):
        return
    recipients = use.affected(named) if named else use.recipients(parts[0])
    if not recipients:
        return
    until = _until(use, [named, *parts] if named else parts)
    boon = yield from _boon_of(use, parts, until)
    boon = replace(boon, counts_as=named.counts_as if named else "")
    for who in recipients:
        is_telling = use.who in use.table.gm_side and who not in use.table.foes
        name = named.condition if named else UNNAMED_EFFECT if is_telling else use.name
        is_plain = boon == EffectBonuses(from_feature=True)
        yield from _add(use, who, name, until, None if is_plain else boon)


def _until(use: "FeatureUse", steps: Sequence[FeatureStep]) -> str:
    until = next((step.until for step in steps if step.until), "")
    if any(step.condition for step in steps) or until not in ("", NOW):
        return "" if until == "ended" else until
    stands_alone = use.command is not None and not use.way.has_a_roll
    return "next-roll" if stands_alone else NOW


def _boon_of(
    use: "FeatureUse", steps: Sequence[FeatureStep], until: str
) -> Generator[Event, None, EffectBonuses]:
    """Return what an effect gives. Its amounts are fixed now, by the numbers of the user."""
    boon = EffectBonuses(from_feature=True)
    is_for_one_roll = ends_with(until, *FOR_ONE_ROLL)
    for step in steps:
        if is_for_one_roll and step.needs == Needs() and use.way.when == "before-roll":
            step = replace(step, needs=use.way.needs)
        is_plain = step.needs == Needs() and not is_for_one_roll
        is_flat_on_attacks = step.bonus in ("attack", "damage") and not is_dice(step.amount)
        if is_plain and (standing.changes_the_sheet(step) or is_flat_on_attacks):
            amount = (
                (yield from use.amount(step))
                if is_dice(step.amount)
                else use.worked_out(step).amount
            )
            boon = replace(boon, bonuses=boon.bonuses.plus(step.bonus, int(str(amount))))
        elif is_plain and step.bonus == "resistance":
            boon = replace(boon, resists=damage_types(*boon.resists, step.type))
        else:
            lasting = replace(use.worked_out(step), until=until, on="", to="")
            boon = replace(boon, steps=(*boon.steps, lasting))
    return boon


def _add(use: "FeatureUse", who: str, name: str, until: str, boon: EffectBonuses | None) -> Events:
    table = use.table
    if who not in table.everyone:
        return
    if who in table.characters and table.characters[who].is_immune_to(name):
        yield ConditionAvoided(who, name)
        return
    # What the players do to an adversary is no secret, and nor is a standard condition.
    is_public = who in table.foes and (use.who not in table.gm_side or name in CONDITIONS)
    present = table.foes[who].conditions if is_public else effects.effects_on(table, who)
    if len(present) < limits.THINGS:
        yield EffectAdded(who, same_as(name, present) or name, until, boon, public=is_public)


def form(use: "FeatureUse", step: FeatureStep) -> Events:
    """Leave any Beastform, and perhaps enter the one that the command names."""
    who = use.who
    if who not in use.table.characters or not use.applies(step):
        return
    if old := use.table.characters[who].form:
        yield EffectEnded(who, old[0])
    if step.form == "leave":
        return
    command: Any = use.command
    numbers = require_form(use.table.characters[who].tier, command, step)
    if numbers.builds_on:
        yield from costs.pay(use.turn, who, use.held.name, "stress", numbers.builds_on.stress)
    bonuses = numbers.bonuses.plus(command.trait, 1) if step.bonus_trait else numbers.bonuses
    advantages = tuple(
        FeatureStep(bonus="advantage", needs=Needs(roll=("attack",)))
        for kind in numbers.advantages
        if kind.lower() == "attack"
    )
    boon = EffectBonuses(
        bonuses, steps=advantages, form=_with_advantages(numbers), from_feature=True
    )
    yield EffectAdded(who, command.form[0], "", boon)


def require_form(tier: int, command: Use, step: FeatureStep) -> Beastform:
    numbers = command.printed_form
    if numbers is None or not command.form:
        raise Refusal("which Beastform?", Give(command, "form"))
    if numbers.tier > tier:
        cause = f"{command.form[0]} is of tier {numbers.tier}, above {command.who}'s {tier}."
        raise Refusal(cause, "Choose a form of their tier or lower.")
    if step.bonus_trait and command.trait not in TRAITS:
        raise Refusal(f"{command.feature} also raises a trait by 1.", Give(command, "trait"))
    return numbers


def _with_advantages(numbers: Beastform) -> Beastform:
    """Return a form with an offer for each advantage that a person has to judge, as on climbing."""
    offer = Mechanics((Way((FeatureStep(bonus="advantage", until=NOW),), "before-roll"),), "table")
    kinds = (kind.title() for kind in numbers.advantages if kind.lower() != "attack")
    return replace(numbers, mechanics=dict.fromkeys(kinds, offer) | numbers.mechanics)


def end(use: "FeatureUse", step: FeatureStep) -> Events:
    for who in use.affected(step):
        if who in use.table.everyone:
            yield from effects.end_named(use.table, who, step.end)
