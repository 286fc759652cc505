"""Attacks by characters and by the GM, and adversaries' reaction rolls.

A character's attack is an action roll. The GM rolls a d20 against each target's Evasion. Either
kind of hit then waits for its damage, as pending_hits.py describes.
"""

from ledger.games.daggerheart.character import HIDDEN, has_condition
from ledger.games.daggerheart.commands import Attack, CallOff, React, Roll
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events import attacks as events
from ledger.games.daggerheart.events.adversaries import MOMENTUM, FoeFeatureUsed
from ledger.games.daggerheart.events.rolls import describe_conditions
from ledger.games.daggerheart.rules import advantage, effects, pending_hits, weapons
from ledger.games.daggerheart.rules.duality import Attempt, require_sensible_roll
from ledger.games.daggerheart.rules.guards import (
    require_active,
    require_evasion,
    require_numbers,
    require_targetable,
    require_undefeated,
)
from ledger.games.daggerheart.rules.resources import gain_fear, spend_fear
from ledger.games.daggerheart.rules.rolls import action_roll, partners_roll
from ledger.games.daggerheart.state import FoeStats, HitDamage, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Slots,
    Step,
    Suggest,
    Turn,
    admits,
    decides,
    ledger_commands,
    notation,
    targets_of,
)

# The fields of `Attack` that only a character's attack may have.
CHARACTER_ONLY_FIELDS = (
    "weapon",
    "trait",
    "countdowns",
    "experiences",
    "helpers",
    "hope_die",
    "bonus",
    "spend",
    "turned",
    "called",
)
# A placeholder for a GM's attack that uses no adversary's stats. It has no modifier or damage.
NO_STAT_BLOCK = FoeStats(hp=Slots(0, 1), stress=Slots(0, 0))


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
    if attacker in turn.table.characters:
        yield from _character_attack(turn, command, attacker)
    else:
        yield from _gm_attack(turn, command)
    if attacker:
        is_companions = command.weapon in turn.table.companions_of(attacker)
        yield from effects.end_hidden(turn.table, attacker)
        if command.weapon and is_companions:
            yield from effects.end_hidden(turn.table, command.weapon)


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
    evasions = {
        name: require_evasion(table, name) if command.evasion is None else command.evasion
        for name in targets
    }
    numbers = NO_STAT_BLOCK
    if attacker:
        require_undefeated(table, attacker)
        if command.from_block:
            numbers = require_numbers(table, attacker)
    if command.fear:
        yield spend_fear(turn, command.fear)

    attacked, secret_bonus = _roll_gm_attack(turn, command, numbers, evasions)
    yield attacked
    if attacked.from_block:
        yield secret_bonus
    if not attacked.hit:
        return
    if numbers.tactics.momentum:
        yield FoeFeatureUsed(attacker, MOMENTUM)
        yield gain_fear(turn.table, 1)
    if attacker and (command.damage or numbers.damage):
        # With no terms, the damage is the stat block's, which stays secret until it is rolled.
        terms = (("", command.damage),) if command.damage else ()
        critical = tuple(
            result.target for result in attacked.results if result.outcome == "critical"
        )
        damage = HitDamage(attacked.hit, terms, damage_types(command.type), critical)
        yield pending_hits.land_hit(turn.table, attacker, damage)


def _roll_gm_attack(
    turn: Turn[Table], command: Attack, numbers: FoeStats, evasions: dict[str, int]
) -> tuple[events.GMAttacked, events.AttackBonusAdded]:
    """Roll one d20 for all targets, or two if there is advantage or disadvantage against any.

    Return the public event, and the secret one that holds the adversary's own bonus.
    """
    attacker = command.by or ""
    target_conditions = advantage.target_conditions(turn.table, command, evasions)
    edges = {name: advantage.edge_against(name, command, target_conditions) for name in evasions}
    dice_count = 2 if any(edges.values()) else 1
    faces = turn.pool("attack", 20, dice_count, describe_conditions(target_conditions))

    # A stat block's modifier may itself be dice, such as +2d4.
    modifier = notation.parse(numbers.tactics.attack or "0").roll(turn.dice, "attack modifier")
    secret_terms = [("", modifier.total)]
    secret_terms += [(effect, boon.bonuses.attack) for effect, boon in numbers.boons.items()]
    bonus = command.mod + sum(amount for _, amount in secret_terms)

    results = []
    for name, evasion in evasions.items():
        kept = _kept_d20(faces, edges[name])
        results.append(events.TargetResult(name, kept, evasion, _outcome(kept, bonus, evasion)))
    first, *others = results
    attacked = events.GMAttacked(
        who=attacker,
        target=first.target,
        faces=faces,
        kept=first.kept,
        mod=command.mod,
        evasion=first.evasion,
        outcome=first.outcome,
        also=tuple(others),
        from_block=numbers is not NO_STAT_BLOCK,
        fear=command.fear,
        # The first release had no stat blocks and stored no conditions. So that its entries still
        # verify, an attack without a stat block stores none either, and a reminder names them.
        because=target_conditions if command.from_block else (),
    )
    secret_bonus = events.AttackBonusAdded(
        who=attacker,
        terms=tuple((source, amount) for source, amount in secret_terms if amount),
        totals=tuple(dict.fromkeys(result.kept + bonus for result in results)),
    )
    return attacked, secret_bonus


def _kept_d20(faces: tuple[int, ...], edge: int) -> int:
    """Return the higher face for advantage, the lower for disadvantage, and otherwise the first."""
    if edge > 0:
        return max(faces)
    if edge < 0:
        return min(faces)
    return faces[0]


def _outcome(face: int, bonus: int, evasion: int) -> str:
    if face == 20:
        return "critical"
    return "hit" if face + bonus >= evasion else "miss"


@decides(React)
def react(turn: Turn[Table], command: React) -> Events:
    """Roll an adversary's d20 against a difficulty. A natural 20 always succeeds."""
    require_undefeated(turn.table, command.who)
    edge = command.advantage - command.disadvantage
    faces = turn.pool("reaction", 20, 2 if edge else 1)
    kept = _kept_d20(faces, edge)
    total = kept + command.mod
    outcome = "success" if kept == 20 or total >= command.vs else "failure"
    yield events.FoeReacted(command.who, faces, total, command.vs, outcome)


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
