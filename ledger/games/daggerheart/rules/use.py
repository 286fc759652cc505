"""Using a feature, a card or a piece of loot: its cost, its limit, and then its steps.

Each step calls the rule that a typed command would, and gives that rule's events.
"""

from collections.abc import Sequence

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character, EffectBonuses
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.adversaries import FoeActed, FoeFeatureUsed
from ledger.games.daggerheart.events.effects import EffectAdded
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.rules import companions
from ledger.games.daggerheart.rules.guards import (
    USE_THE_GMS_COPY,
    require_active,
    require_numbers,
    require_present,
    require_undefeated,
    suggest_sync,
)
from ledger.games.daggerheart.rules.resources import gain_hope, pay
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.standing import Numbers, mechanics_of
from ledger.games.daggerheart.stat_blocks import Bonuses, Cost, Mechanics
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import ALL, ANY, FOR_ONE_ROLL, PAID, FeatureStep, Way, is_dice
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    Withheld,
    counted,
    decides,
    listed,
    match,
    notation,
    whose,
)

NO_STEPS = Way(steps=())


@decides(commands.Use)
def use(turn: Turn[Table], command: commands.Use) -> Events:
    """Use a feature. Players are not told which feature an adversary used."""
    who = command.who
    name = command.feature
    if not name:
        raise Withheld("that feature is the GM's secret.", USE_THE_GMS_COPY)
    if who in turn.table.foes:
        require_undefeated(turn.table, who)
        _way_to_use(None, command)
        cost = require_numbers(turn.table, who).tactics.features[name]
        yield FoeActed(who)
        yield FoeFeatureUsed(who, name)
        yield from pay(turn, who, cost, command.times)
        return
    character = require_active(turn.table, who)
    mechanics = mechanics_of(character, name)
    way = _way_to_use(mechanics, command)
    recipient = require_present(turn.table, command.on or who)
    _require_no_wasted_bonus(recipient, way, command)
    yield from _use_up(turn, character, command)

    # Every cost is paid before any die is rolled, so that no refusal can reveal a roll.
    feature = character.features.get(name)
    cost = feature.cost if feature else (mechanics or Mechanics()).cost
    yield from pay(turn, who, cost, command.times)
    for step in way.steps:
        if step.pay:
            amount = command.pay if step.amount == ANY else _fixed_amount(character, step)
            yield from pay(turn, who, Cost(**{step.pay: amount or 0}), command.times)
    for _ in range(command.times):
        for step in way.steps:
            if step.clear or step.gain:
                yield from _restore(turn, recipient.name, step, command)
    if bonuses := [step for step in way.steps if step.bonus]:
        yield _effect_of(turn.table.characters[recipient.name], name, bonuses)


def _way_to_use(mechanics: Mechanics | None, command: commands.Use) -> Way:
    """Return the way that is meant, and refuse any option that it has no use for."""
    name = command.feature
    ways = {way.name: way for way in (mechanics.ways if mechanics else ()) if way.when == "use"}
    if len(ways) > 1 and not command.way:
        choose = Suggest(commands.Use, who=command.who, feature=name, way=list(ways))
        raise Refusal(f"{name} can be used for {listed(ways, 'or')}.", choose)
    if len(ways) < 2 and command.way:
        raise Refusal(f"{name} has no ways to choose among.", Omit(command, "way"))
    way = (
        ways[match(command.way, ways, "way")]
        if command.way
        else next(iter(ways.values()), NO_STEPS)
    )
    takes_any_amount = any(step.amount == ANY for step in way.steps)
    if takes_any_amount and not command.pay:
        raise Refusal(f"{name} takes as much as its user chooses to pay.", Give(command, "pay"))
    if command.pay and not takes_any_amount:
        raise Refusal(f"{name} has no amount to choose.", Omit(command, "pay"))
    if command.on and all(step.pay for step in way.steps):
        raise Refusal(f"the ledger applies nothing of {name} to anyone.", Omit(command, "on"))
    return way


def _require_no_wasted_bonus(recipient: Character, way: Way, command: commands.Use) -> None:
    name = command.feature
    if not any(step.bonus for step in way.steps):
        return
    if name in recipient.effects:
        end = Suggest(commands.EndEffect, "If it is over", who=recipient.name, effect=name)
        raise Refusal(f"{recipient.name} has the effect of {name} already.", end)
    if command.times > 1:
        raise Refusal(f"the bonus of {name} does not add up.", Omit(command, "times"))


def _use_up(turn: Turn[Table], character: Character, command: commands.Use) -> Events:
    """Take a consumable off the sheet, or count a feature's use."""
    who = character.name
    name = command.feature
    loot = character.carried.get(name)
    feature = character.features.get(name)
    if feature and name not in character.features_at_hand:
        if name in character.cards:
            recall = Suggest(commands.SwapCard, who=who, incoming=name)
            raise Refusal(f"{name} is in {whose(who)} vault.", recall)
        raise Refusal(
            f"{who} does not carry {name}.", Suggest(commands.GiveLoot, who=who, thing=name)
        )
    if loot and loot.consumable:
        held = character.counts[name]
        cause = f"{who} has {held} of {name}, and this takes {command.times}."
        for _ in range(turn.afford(command.times, held, cause, suggest_sync(who, name))):
            yield Consumed(who, name, command.on or "")
    elif feature is None or (feature.origin and not feature.per and feature.cost == Cost()):
        yield events.FreeFeatureUsed(who, name)
    else:
        uses_left = feature.left
        if feature.per:
            uses = f"only {counted(uses_left, 'use')}" if uses_left else "no use"
            period = events.PERIOD_NAMES[feature.per]
            cause = f"{who} has {uses} of {name} left until the next {period}."
            uses_left -= turn.afford(command.times, uses_left, cause, suggest_sync(who, name))
        yield events.FeatureUsed(who, name, uses_left)


def _fixed_amount(character: Character, step: FeatureStep) -> int:
    return max(0, Numbers(character, character.bonus_sources).amount(step.amount))


def _restore(turn: Turn[Table], who: str, step: FeatureStep, command: commands.Use) -> Events:
    """Clear a track or gain Hope, by an amount that may be rolled."""
    amount: int | None
    if step.amount == ALL:
        amount = None
    elif step.amount == PAID:
        amount = command.pay
    elif is_dice(step.amount):
        total, working = notation.parse(str(step.amount)).roll(turn.dice, command.feature)
        amount = max(0, total)
        yield events.AmountRolled(str(step.amount), working, amount)
    else:
        amount = _fixed_amount(turn.table.characters[who], step)
    if step.to == "companion":
        for name in turn.table.companions_of(who):
            yield companions.clear_stress(turn.table, name, amount)
    elif step.clear:
        yield from clear_track(turn, who, step.clear, amount)
    else:
        yield gain_hope(turn.table, who, amount or 0)


def _effect_of(character: Character, name: str, steps: Sequence[FeatureStep]) -> EffectAdded:
    """Return the one effect that holds a way's bonuses, which all end together."""
    until = steps[0].until
    if until in FOR_ONE_ROLL:
        return EffectAdded(character.name, name, until, EffectBonuses(waiting=tuple(steps)))
    numbers = Numbers(character, character.bonus_sources)
    bonuses = Bonuses()
    for step in steps:
        bonuses = bonuses.plus(step.bonus, numbers.amount(step.amount))
    return EffectAdded(
        character.name, name, "" if until == "ended" else until, EffectBonuses(bonuses)
    )
