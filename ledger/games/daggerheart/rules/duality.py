"""One roll of the Duality Dice: its costs, its dice and modifiers, and its outcome.

What follows from the outcome, such as Hope and Fear, is in rolls.py.

A called result is a total that a player added up and typed, such as 17h. A held die is kept on a
sheet to spend later. An edge is advantage (1), disadvantage (-1) or neither (0).
"""

import re
from collections.abc import Collection, Generator, Sequence
from typing import NamedTuple

from msgspec import Struct

from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import DualityRoll, Move, NonAttackRoll, Roll, Set
from ledger.games.daggerheart.events.adversaries import DifficultyUsed
from ledger.games.daggerheart.events.effects import EffectEnded
from ledger.games.daggerheart.events.rolls import Conditions, Rolled, describe_conditions
from ledger.games.daggerheart.rules import held_dice
from ledger.games.daggerheart.rules.advantage import (
    ADVANTAGE,
    DISADVANTAGE,
    NO_EDGE,
    edge_against,
    target_conditions,
)
from ledger.games.daggerheart.rules.guards import require_active, require_evasion, require_numbers
from ledger.games.daggerheart.rules.resources import spend_hope
from ledger.games.daggerheart.shorthand import CALLED_RESULT
from ledger.games.daggerheart.standing import Numbers
from ledger.games.daggerheart.stat_blocks import SPELLCAST
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Event,
    Events,
    Omit,
    Refusal,
    Suggest,
    Turn,
    limits,
    notation,
    require_distinct,
    targets_of,
)

# The (source, amount) pairs that are added to the two dice.
Terms = list[tuple[str, int]]

# A roll's "side" is "hope" or "fear", whichever die is higher, or "critical" if they are equal.
SIDE_BY_LETTER = {"h": "hope", "f": "fear", "c": "critical"}
# Stands for the target of a roll that is against a number, or against nothing.
NO_TARGET = ""


class Attempt(Struct, frozen=True):
    """Who rolls which trait, and against what."""

    who: str
    trait: str = ""
    targets: tuple[str, ...] = ()
    difficulty: int | None = None  # if given, it replaces each target's Difficulty or Evasion
    weapon: str = ""  # given only for an attack
    terms: tuple[tuple[str, int], ...] = ()  # further bonuses, as from the weapon
    reaction: bool = False
    role_prefix: str = ""  # such as "Mira's ", to tell the dice apart when several roll at once

    @classmethod
    def of(cls, command: Roll | Move) -> "Attempt":
        trait = command.trait or ""
        if isinstance(command.vs, str):
            return cls(command.who, trait, targets_of(command, "vs"))
        return cls(command.who, trait, (), command.vs)

    @property
    def has_difficulty(self) -> bool:
        return bool(self.targets) or self.difficulty is not None


class _Result(NamedTuple):
    """What the dice came to, or what a player called, before any held dice are added."""

    side: str
    total: int | None  # None for a called critical, which needs no total
    faces: tuple[int, int] | None
    terms: Terms
    # target -> what to add to the total, when the edge is not the same against every target
    adjustments: dict[str, int]


def make_roll(
    turn: Turn[Table], roll: DualityRoll, attempt: Attempt
) -> Generator[Event, None, Rolled]:
    """Pay for a roll and make it. Return its `Rolled`, which is also the last event yielded."""
    if roll.bonus:
        require_few_enough_dice(roll.bonus)
    if roll.experiences or roll.helpers:
        yield from _pay_hope(turn, roll, attempt.who)
    spent_dice = (yield from held_dice.take(turn, roll.spend)) if roll.spend else []

    if attempt.targets and attempt.difficulty is None:
        difficulties = yield from _difficulties_of(turn.table, attempt.targets)
    else:
        difficulties = dict.fromkeys(attempt.targets or (NO_TARGET,), attempt.difficulty)
    trait = _trait_to_roll(turn.table, attempt.who, attempt.trait)
    conditions = target_conditions(turn.table, roll, attempt.targets)

    if roll.called:
        side, total, faces, terms, adjustments = _called_result(roll, attempt.reaction)
    else:
        side, total, faces, terms, adjustments = _roll_dice(turn, roll, attempt, trait, conditions)
    for die in spent_dice:
        face = held_dice.face_of(turn, die)
        terms.append((die.name, face))
        if total is not None:
            total += face

    totals = {}
    for name, adjustment in adjustments.items():
        totals[name] = (total or 0) + adjustment
    beaten = []
    can_fail = False
    for name, difficulty in difficulties.items():
        can_fail = can_fail or difficulty is not None
        meets_difficulty = difficulty is not None and totals.get(name, total or 0) >= difficulty
        if meets_difficulty or side == "critical":
            beaten.append(name)

    for effect in _bonuses_for_one_roll(turn.table.characters[attempt.who], trait):
        yield EffectEnded(attempt.who, effect)
    rolled = Rolled(
        who=attempt.who,
        outcome=_outcome(roll, attempt, side, bool(beaten) if can_fail else None),
        total=total,
        faces=faces,
        terms=tuple(terms),
        trait=trait,
        against=attempt.targets[0] if attempt.targets else attempt.difficulty,
        reaction=attempt.reaction,
        hope_die=roll.hope_die,
        turned=roll.turned or "",
        also=attempt.targets[1:],
        totals=tuple(totals.items()),
        hit=tuple(beaten) if attempt.weapon or len(attempt.targets) > 1 else None,
        weapon=attempt.weapon,
        because=conditions,
    )
    yield rolled
    return rolled


def _pay_hope(turn: Turn[Table], roll: DualityRoll, who: str) -> Events:
    """Charge the roller 1 Hope for each Experience, and each helper 1 Hope."""
    if roll.experiences:
        require_distinct(roll.experiences)
        yield spend_hope(turn, who, len(roll.experiences))
    require_distinct((who, *roll.helpers))
    for helper in roll.helpers:
        require_active(turn.table, helper)
        yield spend_hope(turn, helper, 1)


def _difficulties_of(
    table: Table, targets: Sequence[str]
) -> Generator[Event, None, dict[str, int | None]]:
    """Return each target's Difficulty or Evasion. An adversary's is recorded in a secret event."""
    difficulties: dict[str, int | None] = {}
    for name in targets:
        if name in table.foes:
            difficulties[name] = require_numbers(table, name).effective_difficulty
            yield DifficultyUsed(name, difficulties[name])
        else:
            difficulties[name] = require_evasion(table, name)
    return difficulties


def _trait_to_roll(table: Table, who: str, trait: str) -> str:
    """Return the trait itself or, for a Spellcast roll, the character's Spellcast trait."""
    if trait != SPELLCAST:
        return trait
    spellcast_trait = table.characters[who].spellcast
    if not spellcast_trait:
        raise Refusal(
            f"{who} has no Spellcast trait on the sheet.", Suggest(Set, who=who, spellcast=...)
        )
    return spellcast_trait


def _called_result(roll: DualityRoll, is_reaction: bool) -> _Result:
    """Parse a result that a player called out, such as 17h. A reaction needs only its total."""
    parts = re.fullmatch(CALLED_RESULT, roll.called.strip())
    total = int(parts[1]) if parts and parts[1] else None
    side = SIDE_BY_LETTER[parts[2][0].lower()] if parts and parts[2] else ""
    is_complete = total is not None and (side or is_reaction)
    if not is_complete and side != "critical":
        raise Refusal(
            f"{roll.called!r} does not say both the total and whether it was with Hope or Fear.",
            "Give it as in 17h, 17f or crit; or give both faces, as in 9,4.",
        )
    return _Result(side, total, faces=None, terms=[], adjustments={})


def _roll_dice(
    turn: Turn[Table], roll: DualityRoll, attempt: Attempt, trait: str, conditions: Conditions
) -> _Result:
    """Roll the Hope and Fear Dice, then any d6s for advantage and help, then any bonus dice."""
    prefix = attempt.role_prefix
    duality_dice = ((f"{prefix}Hope", roll.hope_die), (f"{prefix}Fear", 12))
    hope, fear = turn.dice.roll_together(duality_dice, _total_and_side)
    terms = _modifiers(turn.table, roll, attempt, trait)

    adjustments = {}
    if roll.advantage or roll.disadvantage or roll.helpers or conditions:
        targets = attempt.targets or (NO_TARGET,)
        edges = {name: edge_against(name, roll, conditions) for name in targets}
        distinct_edges = set(edges.values())
        d6_terms = _roll_d6s(turn, roll, prefix, distinct_edges, conditions)
        # The roller's d6 is part of the total only if it counts in the same way against everyone.
        shared_edge = distinct_edges.pop() if len(distinct_edges) == 1 else NO_EDGE
        terms += d6_terms[shared_edge]
        for name, edge in edges.items():
            if adjustment := _sum(d6_terms[edge]) - _sum(d6_terms[shared_edge]):
                adjustments[name] = adjustment

    for dice in roll.bonus:
        bonus = notation.parse(dice).roll(turn.dice, f"{prefix}bonus").total
        terms.append((f"bonus {dice}", bonus))
    return _Result(side_of(hope, fear), hope + fear + _sum(terms), (hope, fear), terms, adjustments)


def side_of(hope: int, fear: int) -> str:
    if hope == fear:
        return "critical"
    return "hope" if hope > fear else "fear"


def _total_and_side(hope: int, fear: int) -> tuple[int, str]:
    """Return all that matters about the two faces, so that `odds` has fewer cases to try."""
    return hope + fear, side_of(hope, fear)


def _modifiers(table: Table, roll: DualityRoll, attempt: Attempt, trait: str) -> Terms:
    """Return the flat numbers that add to a roll. The trait's own has no named source."""
    character = table.characters[attempt.who]
    terms = [("", character.sheet.traits.get(trait, 0))]
    for source, bonuses in character.bonus_sources:
        terms.append((source, bonuses.traits.get(trait, 0)))
        if attempt.trait != trait:
            # Gear may add to Spellcast rolls as such, as well as to the trait that they use.
            terms.append((source, bonuses.traits.get(attempt.trait, 0)))
    terms += _bonuses_for_one_roll(character, trait).items()
    terms.append(("modifier", roll.mod))
    terms += attempt.terms
    terms = [(source, amount) for source, amount in terms if amount]
    # An Experience is listed even at +0, because Hope was paid for it.
    for name in roll.experiences:
        terms.append((name, table.experiences_of(attempt.who)[name]))
    return terms


def _bonuses_for_one_roll(character: Character, trait: str) -> dict[str, int]:
    """Return effect -> bonus, for each effect that has been waiting for a roll of this trait."""
    return {
        effect: Numbers(character, character.bonus_sources).amount(step.amount)
        for effect, boon in character.boons.items()
        for step in boon.waiting
        if step.until == "next-roll" and step.needs.trait in ("", trait)
    }


def _roll_d6s(
    turn: Turn[Table],
    roll: DualityRoll,
    role_prefix: str,
    edges: Collection[int],
    conditions: Conditions,
) -> dict[int, Terms]:
    """Roll the roller's d6 and each helper's, and return what they add for each possible edge.

    Of the advantage die and the helpers' dice, only the highest counts.
    """
    face = None
    if any(edges):
        turn.dice.because(describe_conditions(conditions))
        role = "advantage" if ADVANTAGE in edges else "disadvantage"
        face = turn.extra_die(role_prefix + role, 6)
    help_roles = [f"{helper}'s help" for helper in roll.helpers]
    help_faces = turn.dice.roll_together([(role, 6) for role in help_roles], max)
    best_help = _highest(list(zip(help_roles, help_faces, strict=True)))
    if face is None:
        return dict.fromkeys((ADVANTAGE, NO_EDGE, DISADVANTAGE), best_help)
    return {
        ADVANTAGE: _highest([("advantage", face), *best_help]),
        NO_EDGE: best_help,
        DISADVANTAGE: [*best_help, ("disadvantage", -face)],
    }


def _highest(terms: Terms) -> Terms:
    """Return only the highest of these terms, or no term if there are none."""
    return [max(terms, key=lambda term: term[1])] if terms else []


def _sum(terms: Terms) -> int:
    return sum([amount for _, amount in terms]) if terms else 0


def _outcome(roll: DualityRoll, attempt: Attempt, side: str, succeeded: bool | None) -> str | None:
    """Return an outcome such as "success-fear". `succeeded` is None if there is no difficulty."""
    if side == "critical":
        return "critical"
    side = roll.turned or side
    if succeeded is None:
        return None if attempt.reaction else side
    result = "success" if succeeded else "failure"
    return result if attempt.reaction else f"{result}-{side}"


def require_few_enough_dice(rolls: Sequence[str]) -> None:
    """Refuse written rolls, such as 2d6, that are invalid or together have too many dice."""
    dice_count = sum(term.dice for text in rolls for term in notation.parse(text).terms)
    if dice_count > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Give fewer bonus dice.")


def require_sensible_roll(table: Table, roll: DualityRoll, targets: Sequence[str]) -> None:
    """Refuse a roll against an adversary with no Difficulty, or any addition to a called total."""
    for name in targets:
        # A player's command is checked against the players' view, where `numbers` is None. So this
        # refusal never reveals a secret to a player.
        numbers = table.foes[name].numbers if name in table.foes else None
        if numbers and numbers.difficulty is None:
            raise Refusal(f"{name} was added without a difficulty.", "Give a number with --vs.")
    if not roll.called:
        return
    defaults = NonAttackRoll()
    for field in ("mod", "advantage", "disadvantage", "bonus", "hope_die"):
        if getattr(roll, field) != getattr(defaults, field):
            raise Refusal(
                f"{roll.called} is the final total, so nothing can be added to it.",
                Omit(roll, field, why="and count it in the total, or give the faces, as in 9,4"),
            )
