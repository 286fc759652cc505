"""The steps that roll: the user's own roll, the targets' reaction rolls, and the damage left."""

import re
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import Attack, Roll, Use
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events.adversaries import DifficultyUsed
from ledger.games.daggerheart.events.uses import ChanceTaken, ReactionsCalled, ReactionStepsSet
from ledger.games.daggerheart.rules import adversary_rolls, effects, landing, weapons
from ledger.games.daggerheart.rules.duality import Attempt, make_roll
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.rules.rolls import action_roll
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    SPELLCAST,
    traits_named,
    with_dice_count,
)
from ledger.games.daggerheart.state import CalledReaction, HitDamage, SecretDamage, Table
from ledger.games.daggerheart.steps import (
    ATTACK,
    WEAPON,
    FeatureStep,
    HeldStep,
    is_dice,
    worked_out,
)
from ledger.kit import Event, Events

if TYPE_CHECKING:
    from ledger.games.daggerheart.rules.feature_use import FeatureUse

# What a reaction roll is made with when its feature names no trait.
USUAL_REACTION = "agility"


def roll(use: "FeatureUse", step: FeatureStep) -> Events:
    """Make the user's roll. Each later step is for the targets against whom it succeeds."""
    command: Any = use.command
    if step.to == "attacker":
        use.targets = tuple(filter(use.table.can_be_hit, use.recipients(step)))
    if use.who in use.table.characters:
        use.roll = yield from _character_roll(use, step, command)
    else:
        is_standard = any(later.damage == WEAPON for later in use.later_steps)
        attacked = yield from adversary_rolls.attack(
            use.turn, command, use.who, use.targets, by_feature=not is_standard
        )
        use.roll = replace(attacked.situation, feature=use.held.name)
    situation = use.roll
    use.usual_on = "success"
    use.succeeded = "success" in situation.outcome
    if situation.targets:
        use.targets = situation.targets
        use.results = {
            name: "success" if name in situation.hit else "failure" for name in use.targets
        }


def _character_roll(
    use: "FeatureUse", step: FeatureStep, command: Use | Attack
) -> Generator[Event, None, Situation]:
    table = use.table
    is_aimed = bool(use.targets) and (not step.vs or step.to == "targets")
    attempt = Attempt(
        use.who,
        command.trait or _best_trait(table, use.who, step.roll),
        use.targets if is_aimed else (),
        given_difficulty(command) or (None if is_aimed else step.vs or None),
        reaction=step.reaction,
        feature=use.held.name,
    )
    if step.reaction:
        return (yield from make_roll(use.turn, command, attempt)).situation(table)
    if is_aimed and use.way.is_an_attack:
        weapon = weapons.wielded(table, use.who, None if step.roll == ATTACK else use.name)
        trait = command.trait or (weapon.trait if step.roll == ATTACK else attempt.trait)
        attempt = replace(attempt, trait=trait, weapon=weapon.name, terms=weapon.attack)
    elif step.roll == ATTACK:
        attempt = replace(
            attempt, trait=command.trait or weapons.wielded(table, use.who, None).trait
        )
    held_damage = None
    if table.tag_team and use.who in table.tag_team.pair:
        # Nothing follows from a Tag Team's roll until it is kept, and then only its damage.
        damages = (_character_damage(use, later) for later in use.later_steps if later.damage)
        held_damage = next(damages, None) if attempt.weapon else None
        use.later_steps.clear()
    rolled = yield from action_roll(use.turn, command, attempt, command.countdowns, held_damage)
    use.takes_half = rolled.halved
    situation = rolled.situation(table)
    return (
        replace(situation, kinds=("action",)) if use.table.tag_team and held_damage else situation
    )


def given_difficulty(command: Use | Attack) -> int | None:
    if isinstance(command, Attack):
        return command.evasion
    return command.vs if isinstance(command.vs, int) else command.difficulty


def _best_trait(table: Table, who: str, words: str) -> str:
    """Return the trait that a step names or, if it gives a choice, the character's highest."""
    if words in (SPELLCAST, ATTACK):
        return words
    return max(traits_named(words), key=table.characters[who].trait)


def chance(use: "FeatureUse", step: FeatureStep) -> Events:
    """Roll some dice. The later steps are done only if one of them is high enough."""
    if not use.applies(step):
        use.succeeded = False
    elif dice := holdings.counted_amount(step.chance, step.by, use.value_of(step)):
        count, _, sides = with_dice_count(str(dice), 1).partition("d")
        faces = use.turn.pool(use.role("chance"), int(sides), int(count))
        use.succeeded = max(faces) >= step.vs
        yield ChanceTaken(int(sides), faces, step.vs)
    else:
        use.succeeded = False
    use.targets = tuple(use.targets_for(step)) if use.results else use.targets
    use.results = {}
    use.usual_on = "success"


def react(use: "FeatureUse", step: FeatureStep) -> Events:
    """Have the targets roll. Each later step is for those who fail."""
    table = use.table
    command = use.command
    targets = tuple(filter(table.can_be_hit, use.affected(step)))
    is_the_gms = use.who in table.gm_side
    if is_the_gms:
        require_numbers(table, use.who)
    given = command.difficulty if isinstance(command, Use) and not use.way.has_a_roll else None
    difficulty = given or step.vs or (table.difficulty_of(use.who) if is_the_gms else 0) or 0
    is_left_to_players = isinstance(command, Use) and command.wait and use.roll is None
    if is_left_to_players and targets and all(name in table.characters for name in targets):
        yield from _call_for_reactions(use, step, targets, difficulty)
        return
    if is_the_gms and targets:
        yield DifficultyUsed(use.who, difficulty)
    outcomes = {}
    for name in targets:
        if name in table.characters:
            offers = command.use if command else ()
            own_roll = Roll(name, reaction=True, plain=True, use=offers)
            rolled = yield from make_roll(
                use.turn,
                own_roll,
                reaction_to(table, use.who, name, step.react, difficulty, several=True),
            )
            outcomes[name] = rolled.outcome or "failure"
        else:
            reacted = adversary_rolls.reaction(use.turn, name, difficulty)
            yield reacted
            outcomes[name] = reacted.outcome
    settle_reactions(use, step, outcomes)


def reaction_to(
    table: Table, by: str, who: str, trait: str, difficulty: int, *, several: bool
) -> Attempt:
    """Return a character's reaction roll to a feature. An adversary's Difficulty is not shown."""
    return Attempt(
        who,
        _best_trait(table, who, USUAL_REACTION if trait == "any" else trait),
        targets=(by,) if by in table.gm_side else (),
        difficulty=difficulty,
        reaction=True,
        role_prefix=f"{who}'s " if several else "",
    )


def settle_reactions(use: "FeatureUse", step: FeatureStep, outcomes: dict[str, str]) -> None:
    use.results = outcomes
    use.succeeded = True  # With nobody to react, no step for a failure is due.
    use.usual_on = "failure"
    use.takes_half = tuple(name for name in outcomes if step.half and outcomes[name] == "success")
    if not outcomes:
        use.targets = ()


def _call_for_reactions(
    use: "FeatureUse", step: FeatureStep, targets: tuple[str, ...], difficulty: int
) -> Events:
    """Put the later steps aside. Their dice are rolled now, so players roll only their own."""
    steps = [step]
    for later in use.later_steps:
        if later.damage and isinstance(use.command, Use):
            later = replace(
                later,
                damage=use.command.damage or later.damage,
                type=use.command.type or later.type,
            )
        elif is_dice(later.amount) and not later.bonus:
            later = replace(later, amount=(yield from use.amount(later)), by=0)
        steps.append(later)
    use.later_steps.clear()
    yield ReactionsCalled(CalledReaction(use.who, step.react, targets))
    yield ReactionStepsSet(difficulty, tuple(HeldStep(use.name, each) for each in steps))


def damage(use: "FeatureUse", step: FeatureStep) -> Events:
    """Note the damage that the step deals. It is left waiting once the last step is done."""
    reached = {*use.affected(step), *(use.takes_half if use.usual_on == "failure" else ())}
    targets = tuple(
        name for name in dict.fromkeys((*use.results, *use.recipients(step))) if name in reached
    )
    roll = use.roll
    is_attacks = roll is not None and roll.is_attack and use.usual_on == "success"
    critical = targets if roll and is_attacks and "critical" in roll.outcome else ()
    halved = tuple(name for name in targets if name in use.takes_half)
    secret = None
    if use.who in use.table.characters:
        dealt = _character_damage(use, step)
    else:
        dealt = HitDamage(())
        secret = _adversary_damage(use, step)
    if targets:
        dealt = replace(
            dealt, targets=targets, critical=critical, halved=halved, from_attack=is_attacks
        )
        use.damages.append((dealt, secret))
    return iter(())


def _dice_of(use: "FeatureUse", step: FeatureStep) -> str:
    """Return the damage as dice or a number, or "" if it is the user's usual."""
    if use.command and use.command.damage:
        character = use.table.characters.get(use.who)
        return with_dice_count(use.command.damage, character.proficiency if character else 1)
    if step.damage == WEAPON:
        if not (step.by and use.who in use.table.characters):
            return ""
        (_, usual), *_ = weapons.wielded(use.table, use.who, None).damage
        count = max(1, worked_out(step.by, use.value_of(step)))
        return with_dice_count(re.sub(r"^\d+|kh\d+", "", usual), count)
    dice = holdings.counted_amount(step.damage, step.by, use.value_of(step))
    return with_dice_count(str(dice), 1)


def _types_of(use: "FeatureUse", step: FeatureStep) -> Sequence[Any]:
    return damage_types((use.command and use.command.type) or step.type)


def _character_damage(use: "FeatureUse", step: FeatureStep) -> HitDamage:
    is_the_weapons = step.damage == WEAPON or any(each.roll == ATTACK for each in use.way.steps)
    types = tuple(_types_of(use, step)) or (() if is_the_weapons else PHYSICAL)
    weapon = weapons.wielded(
        use.table, use.who, None if is_the_weapons else use.name, _dice_of(use, step), types
    )
    return HitDamage((), weapon.damage, weapon.types, direct=step.direct)


def _adversary_damage(use: "FeatureUse", step: FeatureStep) -> SecretDamage:
    dice = _dice_of(use, step)
    terms = ((use.name, dice),) if dice else ()
    return SecretDamage(terms, tuple(_types_of(use, step)), step.direct, feature=use.held.name)


def finish(use: "FeatureUse") -> Events:
    """Land the use's attack, if it made one, and leave its damage waiting."""
    roll = use.roll
    damages = list(use.damages)
    for_now = use.for_now if roll or damages else []
    if roll and roll.is_attack:
        dealt, secret = damages.pop(0) if damages and damages[0][0].from_attack else (None, None)
        chosen = use.command.use if use.command else ()
        yield from landing.land(use.turn, roll, dealt, chosen, for_now, secret)
        yield from effects.end_hidden(use.table, use.who)
    for dealt, secret in damages:
        if use.who in use.table.everyone_and_the_scene:
            cause = Situation(use.who, (), dealt.targets, hit=dealt.targets)
            yield from landing.leave_waiting(use.turn, cause, dealt, for_now, secret)
