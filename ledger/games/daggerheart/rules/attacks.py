"""Attacks by characters and by the GM, and adversaries' reaction rolls.

A character's attack is an action roll. The GM rolls a d20 against each target's Evasion. Either
kind of hit then waits for its damage, as pending_hits.py describes.
"""

from ledger.games.daggerheart.character import HIDDEN, has_condition
from ledger.games.daggerheart.commands import Attack, CallOff, React, Roll, Use
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events import attacks as events
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.rules import (
    adversary_rolls,
    answers,
    effects,
    landing,
    pending_hits,
    weapons,
)
from ledger.games.daggerheart.rules.duality import Attempt, require_sensible_roll
from ledger.games.daggerheart.rules.guards import (
    USE_THE_GMS_COPY,
    require_active,
    require_numbers,
    require_targetable,
    require_undefeated,
)
from ledger.games.daggerheart.rules.rolls import action_roll, partners_roll
from ledger.games.daggerheart.state import HitDamage, Readied, Table
from ledger.games.daggerheart.steps import Way
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    Withheld,
    admits,
    decides,
    ledger_commands,
    listed,
    notation,
    targets_of,
)

# The fields of `Attack` that only a character's attack may have.
CHARACTER_ONLY_FIELDS = (
    "weapon",
    "trait",
    "countdowns",
    "helpers",
    "hope_die",
    "bonus",
    "spend",
    "turned",
    "called",
)


@admits(Attack)
def check_attack(table: Table, command: Attack, typed: bool) -> None:
    if command.damage:
        notation.parse(command.damage)  # This refuses dice that are badly written.
    if command.by in table.characters:
        _check_character_attack(table, command)
    else:
        _check_gm_attack(table, command)


def _check_character_attack(table: Table, command: Attack) -> None:
    if command.fear:
        raise Refusal("only the GM's side spends Fear on an attack.", Omit(command, "fear"))
    first_roll = partners_roll(table, command.by)
    if first_roll and not first_roll.owing:
        partner = first_roll.who
        raise Refusal(
            f"{partner}'s Tag Team roll was no attack, so it would deal no damage if kept.",
            Suggest(ledger_commands.Undo, f"To let {partner} attack instead"),
            Suggest(Roll, "For a Tag Team that is no attack", who=command.by, trait=..., vs=...),
        )
    # If a number to hit was given, the targets need no Difficulty of their own.
    require_sensible_roll(table, command, targets_of(command) if command.evasion is None else ())


def _check_gm_attack(table: Table, command: Attack) -> None:
    for name in targets_of(command):
        if name in table.foes:
            raise Refusal(
                f"{name} is an adversary, so the attacker has to be a character.",
                Suggest(Attack, who=name, by=table.groups()["party"] or ...),
            )
    defaults = Attack(who=command.who)
    for field in CHARACTER_ONLY_FIELDS:
        if getattr(command, field) != getattr(defaults, field):
            raise Refusal("the GM's attack is a d20, with no Duality Dice.", Omit(command, field))
    if command.experiences and not command.by:
        raise Refusal("an Experience needs an adversary who has it.", Give(command, "by"))
    if (command.damage or command.type) and not command.by:
        raise Refusal("an attack with damage needs an attacker to deal it.", Give(command, "by"))


@decides(Attack)
def attack(turn: Turn[Table], command: Attack) -> Events:
    attacker = command.by
    targets = targets_of(command)
    for name in targets:
        require_targetable(turn.table, name)
    if attacker in targets:
        raise Refusal(
            f"{attacker} is both the attacker and a target.", "Leave them out of the targets."
        )
    feature = _feature_to_attack_with(turn.table, command)
    if feature:
        from ledger.games.daggerheart.rules.use import attack_with

        yield from attack_with(turn, command, *feature)
    elif attacker in turn.table.characters:
        yield from _character_attack(turn, command, attacker)
    else:
        yield from _gm_attack(turn, command)
    if attacker:
        is_companions = command.weapon in turn.table.companions_of(attacker)
        yield from effects.end_hidden(turn.table, attacker)
        if command.weapon and is_companions:
            yield from effects.end_hidden(turn.table, command.weapon)
    if command.use:
        answers.require_all_taken(turn, command.use)


def _feature_to_attack_with(
    table: Table, command: Attack
) -> tuple[Held, Way, Readied | None] | None:
    """Return the feature that `--with` names, or else one that the attacker has paid for."""
    readied = table.readied.get(command.by or "")
    if not (readied or command.weapon):
        return None
    features = list(weapons.attack_features(table, command.by or ""))
    for name, held, way in features:
        is_readied = readied and (readied.feature, readied.way) == (held.name, way.name)
        if is_readied and command.weapon in (None, name, held.name):
            return held, way, readied
    named = [(held, way) for name, held, way in features if name == command.weapon]
    named = named or [(held, way) for _, held, way in features if held.name == command.weapon]
    if len(named) > 1:
        held = named[0][0]
        ways = [way.name for _, way in named]
        choose = Suggest(Use, who=command.by, feature=held.name, vs=command.who, way=ways)
        raise Refusal(f"{held.name} can be used for {listed(ways, 'or')}.", choose)
    return (*named[0], None) if named else None


def _character_attack(turn: Turn[Table], command: Attack, attacker: str) -> Events:
    table = turn.table
    require_active(table, attacker)
    if table.group and attacker != table.group.leader:
        cause = f"{table.group.leader} leads a group action, in which the others only react."
        raise Refusal(cause, Suggest(CallOff))
    weapon = weapons.wielded(
        table, attacker, command.weapon, command.damage, damage_types(command.type)
    )
    attempt = Attempt(
        who=attacker,
        trait=command.trait or weapon.trait,
        targets=targets_of(command),
        difficulty=command.evasion,
        weapon=weapon.name,
        terms=weapon.attack,
    )
    damage = HitDamage((), weapon.damage, weapon.types)
    yield from action_roll(turn, command, attempt, command.countdowns, damage)


def _gm_attack(turn: Turn[Table], command: Attack) -> Events:
    """Make the GM's attack, for an adversary or for nobody in particular."""
    table = turn.table
    attacker = command.by or ""
    targets = targets_of(command)
    if any(name in table.foes for name in targets) or (attacker and attacker not in table.foes):
        raise Refusal("only a character attacks an adversary.", Give(command, "by"))
    if attacker:
        require_undefeated(table, attacker)
    attacked = yield from adversary_rolls.attack(turn, command, attacker, targets)
    damage = None
    if attacker and (
        command.damage or (attacked.from_block and require_numbers(table, attacker).damage)
    ):
        # With no terms, the damage is the stat block's, which stays secret until it is rolled.
        terms = (("", command.damage),) if command.damage else ()
        damage = HitDamage(attacked.hit, terms, damage_types(command.type), attacked.critical)
    if attacked.from_block or not attacker:
        yield from landing.land(turn, attacked.situation, damage, command.use)
    elif damage and attacked.hit:
        yield pending_hits.land_hit(turn.table, attacker, damage)


@decides(React)
def react(turn: Turn[Table], command: React) -> Events:
    require_undefeated(turn.table, command.who)
    if command.has_a_secret:
        raise Withheld("that Experience is the GM's secret.", USE_THE_GMS_COPY)
    experiences = yield from adversary_rolls.pay_for_experiences(
        turn, command.who, command.experiences
    )
    edge = command.advantage - command.disadvantage
    bonus = command.mod + sum(amount for _, amount in experiences)
    yield adversary_rolls.reaction(turn, command.who, command.vs, edge, bonus)
    if experiences:
        yield events.ExperienceUsed(command.who, tuple(experiences))


def _attack_ignored_a_condition(table: Table, step: Step) -> bool:
    command = step.full_command
    if not isinstance(command, Attack) or command.who not in table.characters:
        return False
    target = table.characters[command.who]
    # Two sources of advantage against one of disadvantage used to cancel out altogether.
    if target.vulnerable and command.advantage and command.disadvantage:
        return True
    if command.by in table.foes and has_condition(effects.effects_on(table, command.by), HIDDEN):
        return True
    return has_condition(target.effects, HIDDEN)


CONDITIONS_COUNT_IN_ATTACKS = Fix(
    2,
    "Hidden now counts in an attack, as does each source of advantage",
    _attack_ignored_a_condition,
)
