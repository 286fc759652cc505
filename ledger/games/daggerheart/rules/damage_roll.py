"""Works out what a `damage` command rolls, rolls it once for all targets, and ends its hits.

The command has two forms. Without both a target and an amount, it rolls the damage of a hit that is
waiting. With both, it deals that amount, which also settles the latest waiting hit on each target.

A waiting hit is an attack that has hit but has not dealt its damage yet. `table.owed` holds the
waiting hits, and `hit.owing` is the damage still to come. To settle a hit is to end that wait.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ledger.games.daggerheart import commands, holdings
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events.attacks import HitSettled
from ledger.games.daggerheart.events.tracks import DamageTaken
from ledger.games.daggerheart.rules import held_dice, landing
from ledger.games.daggerheart.rules.duality import require_few_enough_dice
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.rules.pending_hits import require_waiting_hit, stored_place
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import DamageType
from ledger.games.daggerheart.state import DamageRoll, HitDamage, SecretDamage, Table, WaitingHit
from ledger.games.daggerheart.steps import DAMAGE_BONUSES, FOR_ONE_ROLL
from ledger.kit import Events, Omit, Refusal, Suggest, Turn, notation, signed, targets_of

# The (source, dice) pairs of a damage roll: (("Axe", "2d10+1"), ("Rage", "+2")).
Terms = tuple[tuple[str, str], ...]


class DamageKind(Struct, frozen=True):
    types: tuple[DamageType, ...] = ()
    direct: bool = False


UNTYPED = DamageKind()


class DamagePlan(Struct, frozen=True):
    """All that is known about some damage before its dice are rolled."""

    attacker: str  # "" if the damage is nobody's, or if it settles hits by several attackers
    targets: tuple[str, ...]
    terms: Terms
    kinds: dict[str, DamageKind]  # target -> the kind of damage that it takes
    settled_hits: dict[str, WaitingHit]  # target -> the waiting hit that a typed amount settles
    rolled_hit: WaitingHit | None = None  # the waiting hit whose damage is being rolled
    critical: tuple[str, ...] = ()  # the targets who take critical damage
    bystanders: tuple[str, ...] = ()  # the targets of a given amount whom the attacker did not hit
    from_stat_block: bool = False
    adds_rising_dice: bool = False
    halved: tuple[str, ...] = ()  # the targets who take half
    doubled: bool = False
    extras: tuple[tuple[str, str, tuple[str, ...]], ...] = ()  # as in `HitDamage`

    @property
    def earlier_roll(self) -> DamageRoll | None:
        """Return the hit's damage roll, if another of its targets has already taken it."""
        return self.rolled_hit.owing.rolled if self.rolled_hit else None


def plan_damage(table: Table, command: Damage) -> DamagePlan:
    """Work out a command's damage, with its options applied, or refuse it."""
    plan = (
        _plan_for_hit(table, command)
        if command.rolls_waiting_hit
        else _plan_for_amount(table, command)
    )
    if command.bonus:
        plan = replace(plan, terms=plan.terms + _bonus_terms(command))
    if command.critical:
        plan = replace(plan, critical=plan.targets)
    if command.type or command.direct:
        kinds = {
            who: DamageKind(damage_types(command.type) or kind.types, command.direct or kind.direct)
            for who, kind in plan.kinds.items()
        }
        plan = replace(plan, kinds=kinds)
    _require_rollable(command, plan)
    return plan


def _bonus_terms(command: Damage) -> Terms:
    return tuple(("bonus", dice) for dice in command.bonus)


def _require_rollable(command: Damage, plan: DamagePlan) -> None:
    texts = [text for _, text in plan.terms]
    require_few_enough_dice(texts)
    if plan.earlier_roll:
        return
    main_term = notation.parse(texts[0])
    if not main_term.terms and main_term.constant < 0:
        raise Refusal(
            "damage cannot be negative.",
            Suggest(commands.Clear, "To heal", who=plan.targets[0], track="hp", amount=...),
        )
    if command.critical and not any(notation.parse(text).terms for text in texts):
        raise Refusal(
            "critical damage adds the dice's maximum, so it needs dice.", "Give them: 2d8+3"
        )


def _plan_for_amount(table: Table, command: Damage) -> DamagePlan:
    """Plan damage whose amount was typed. It can take its `DamageKind` from a hit it settles."""
    targets = targets_of(command)
    terms = (("", command.amount),)
    kinds = dict.fromkeys(targets, UNTYPED)
    settled_hits = command.hits_settled(table) if table.owed else {}
    attackers = {hit.by for hit in settled_hits.values()}
    attacker = command.by or (attackers.pop() if len(attackers) == 1 else "")
    bystanders: tuple[str, ...] = ()
    if command.from_hit:
        for who, hit in settled_hits.items():
            kinds[who] = _kind_of(table, hit)
        if not command.by:
            bystanders = tuple(who for who in targets if who not in settled_hits)
    return DamagePlan(attacker, targets, terms, kinds, settled_hits, bystanders=bystanders)


def _plan_for_hit(table: Table, command: Damage) -> DamagePlan:
    """Plan the damage of a waiting hit, with the bonuses that its attacker has now."""
    hit = require_waiting_hit(table, command)
    targets = targets_of(command) or hit.owing.targets
    damage = _damage_of(table, hit)
    plan = DamagePlan(
        attacker=hit.by,
        targets=targets,
        terms=damage.terms,
        kinds=dict.fromkeys(targets, DamageKind(damage.types, damage.direct)),
        settled_hits={},
        rolled_hit=hit,
        critical=damage.critical,
        halved=damage.halved,
        doubled=damage.doubled,
        extras=damage.extras,
    )
    if hit.by in table.gm_side:
        plan = replace(plan, from_stat_block=True)
    elif not plan.earlier_roll:
        rising_dice = held_dice.rising_dice(table, hit.by)
        rising_terms = tuple((name, f"{die.faces[0]:+}") for name, die in rising_dice.items())
        plan = replace(plan, terms=plan.terms + rising_terms, adds_rising_dice=True)
    if command.amount and not plan.earlier_roll:
        plan = _with_own_amount(plan, command)
    return plan


def _damage_of(table: Table, hit: WaitingHit) -> HitDamage:
    """Return a hit's damage in full. An adversary's is worked out now, from its secret numbers."""
    damage = hit.owing
    if hit.by in table.gm_side:
        damage = _adversary_damage(table, hit)
    rolled = hit.owing.rolled
    return replace(damage, types=hit.owing.types, direct=rolled.direct) if rolled else damage


def _adversary_damage(table: Table, hit: WaitingHit) -> HitDamage:
    """Return the attack's own dice or else the stat block's, and then each bonus."""
    numbers = require_numbers(table, hit.by)
    secret = hit.secret or SecretDamage()
    terms = hit.owing.terms or secret.terms
    attack = hit.attack or Situation(hit.by, ())
    kinds = {*attack.kinds} - {"standard"} if terms else {*attack.kinds, "standard"}
    damage = replace(
        hit.owing,
        terms=terms or (("stat block", numbers.tactics.damage or "0"),),
        types=hit.owing.types or secret.types or numbers.tactics.types,
        direct=secret.direct,
    )
    cause = replace(attack, kinds=tuple(kinds), types=damage.types, hit=damage.targets)
    lasting = holdings.steps_that_count(table, hit.by, cause, DAMAGE_BONUSES)
    lasting = [held for held in lasting if held.step.until not in FOR_ONE_ROLL]
    damage = landing.with_bonuses(table, damage, [*lasting, *secret.bonuses])
    (source, dice), *others = damage.terms
    flat = (
        (effect, f"{boon.bonuses.damage:+}")
        for effect, boon in numbers.boons.items()
        if boon.bonuses.damage
    )
    return replace(damage, terms=((f"its {source}" if source else "", dice), *flat, *others))


def _with_own_amount(plan: DamagePlan, command: Damage) -> DamagePlan:
    """Apply a typed amount. Dice replace the weapon's dice, and a number is the final total."""
    own_term = ("", command.amount)
    if notation.parse(command.amount).terms:
        return replace(plan, terms=(own_term, *plan.terms[1:]))
    if command.bonus:
        cause = f"{command.amount} is the final total, so nothing can be added to it."
        raise Refusal(cause, Omit(command, "bonus", why="and count it in the total"))
    return replace(plan, terms=(own_term,), critical=(), doubled=False, extras=())


def _kind_of(table: Table, hit: WaitingHit) -> DamageKind:
    if hit.owing.rolled:
        return DamageKind(hit.owing.types, hit.owing.rolled.direct)
    damage = _damage_of(table, hit)
    return DamageKind(damage.types, damage.direct)


def roll_damage(
    turn: Turn[Table],
    command: Damage,
    plan: DamagePlan,
    spent_dice: Sequence[held_dice.SpentDie] = (),
) -> DamageRoll:
    """Roll the damage. If another target has already taken it, roll only what is added to it.

    The result's `working` spells out the sum, as in "5 + 3 + 1 + 2 Rage".
    """
    is_own_roll = command.rolls_waiting_hit and plan.attacker in turn.table.characters
    role = f"{plan.attacker}'s damage" if is_own_roll else "damage"

    if earlier := plan.earlier_roll:
        total = earlier.total
        dice_maximum = earlier.most
        working = earlier.working or str(total)
        added_terms = _bonus_terms(command)
    else:
        _, main_dice = plan.terms[0]
        expression = notation.parse(main_dice)
        total, working = expression.roll(turn.dice, role)
        dice_maximum = expression.dice_maximum
        added_terms = plan.terms[1:]
        if not working and (added_terms or spent_dice):
            working = str(total)

    for source, dice in added_terms:
        expression = notation.parse(dice)
        # A feature's dice have a role of their own, so that they stay with it in a correction.
        is_a_features = is_own_roll and source != "bonus" and dice.startswith("+")
        amount, faces = expression.roll(turn.dice, f"{role} ({source})" if is_a_features else role)
        total += amount
        dice_maximum += expression.dice_maximum
        added = f" + {faces}".replace("+ -", "-") if faces else signed(amount)
        # The working is public, so it must not name an adversary's effects.
        label = "" if plan.from_stat_block and source != "bonus" else source
        working += f"{added} {label}".rstrip()
    for die in spent_dice:
        face = held_dice.face_of(turn, die)
        total += face
        working += f"{signed(face)} {die.name}"
    extras = dict(earlier.extras) if earlier else {}
    for _, dice, names in () if earlier else plan.extras:
        expression = notation.parse(dice)
        amount = expression.roll(turn.dice, role).total
        for name in names:
            critical_bonus = expression.dice_maximum if name in plan.critical else 0
            extras[name] = extras.get(name, 0) + amount + critical_bonus
    if plan.doubled and not earlier:
        total, dice_maximum, working = 2 * total, 2 * dice_maximum, f"2 × ({working or total})"
    return DamageRoll(total, dice_maximum, working, plan.kinds[plan.targets[0]].direct, extras)


def damage_dealt(plan: DamagePlan, rolled: DamageRoll) -> list[DamageTaken]:
    """Return an event for each target, before any resistance or armor is applied.

    A critical hit adds the most that the dice can show.
    """
    # The first event records where a character's dice and bonuses came from, for an audit.
    main_source, _ = plan.terms[0]
    records_terms = main_source and not (plan.from_stat_block or plan.earlier_roll)
    hits: list[DamageTaken] = []
    for who in plan.targets:
        total = rolled.total
        working = rolled.working
        if who in plan.critical and rolled.most:
            total += rolled.most
            working += f"{signed(rolled.most)} critical"
        if who in rolled.extras:
            total += rolled.extras[who]
            working += f"{signed(rolled.extras[who])} extra"
        amount = whole = max(0, total)
        if who in plan.halved:
            amount = (whole + 1) // 2
            working = f"half of {working or whole}"
        kind = plan.kinds[who]
        hit = DamageTaken(
            who=who,
            dealt=amount,
            taken=amount,
            working=working,
            direct=kind.direct,
            by="" if who in plan.bystanders else plan.attacker,
            types=kind.types,
            terms=plan.terms if records_terms and not hits else (),
            whole=whole if who in plan.halved else None,
        )
        hits.append(hit)
    return hits


def settle_hits(turn: Turn[Table], command: Damage, plan: DamagePlan, rolled: DamageRoll) -> Events:
    """End the hits that were waiting for this damage."""
    if hit := plan.rolled_hit:
        place = stored_place(turn.table, hit.by, hit.place)
        damage = turn.table.owed[hit.by][hit.place - 1].owing
        still_waiting = _damage_for_other_targets(damage, command, plan, rolled)
        yield HitSettled(hit.by, targets_of(command), place, still_waiting)

    targets_by_hit: dict[tuple[str, int], list[str]] = {}
    for who, hit in plan.settled_hits.items():
        targets_by_hit.setdefault((hit.by, hit.place), []).append(who)
    # Ending a hit renumbers its attacker's later ones, so go from the latest backwards.
    for attacker, place in sorted(targets_by_hit, key=lambda hit_key: -hit_key[1]):
        targets = tuple(targets_by_hit[attacker, place])
        yield HitSettled(attacker, targets, stored_place(turn.table, attacker, place))


def _damage_for_other_targets(
    damage: HitDamage, command: Damage, plan: DamagePlan, rolled: DamageRoll
) -> HitDamage | None:
    """Return the damage that still waits for any targets that the command did not name."""
    named = targets_of(command)
    others = tuple(name for name in damage.targets if name not in named)
    if not named or not others:
        return None
    if plan.earlier_roll:
        return replace(damage, targets=others)
    critical = others if command.critical else damage.critical
    types = plan.kinds[plan.targets[0]].types
    return replace(damage, targets=others, types=types, critical=critical, rolled=rolled)
