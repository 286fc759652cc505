"""One roll of the Duality Dice: its costs, its dice and modifiers, and its outcome.

What follows from the outcome, such as Hope and Fear, is in rolls.py.

A called result is a total that a player added up and typed, such as 17h. A held die is kept on a
sheet to spend later. An edge is advantage (1), disadvantage (-1) or neither (0).
"""

import re
from collections.abc import Collection, Generator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import DualityRoll, Move, NonAttackRoll, Roll, Set
from ledger.games.daggerheart.events.adversaries import DifficultyUsed
from ledger.games.daggerheart.events.rolls import Conditions, HelpEnded, Rolled, describe_conditions
from ledger.games.daggerheart.rules import answers, held_dice
from ledger.games.daggerheart.rules.advantage import (
    ADVANTAGE,
    DISADVANTAGE,
    NO_EDGE,
    edge_against,
    target_conditions,
    with_own_edges,
    without_those_ignored,
)
from ledger.games.daggerheart.rules.guards import require_active, require_evasion, require_numbers
from ledger.games.daggerheart.rules.resources import spend_fear, spend_hope
from ledger.games.daggerheart.shorthand import CALLED_RESULT
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import SPELLCAST
from ledger.games.daggerheart.state import SCENE, Table
from ledger.games.daggerheart.steps import HeldStep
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
    feature: str = ""  # the character's feature that makes the roll

    @classmethod
    def of(cls, command: Roll | Move) -> "Attempt":
        trait = command.trait or ""
        if isinstance(command.vs, str):
            return cls(command.who, trait, targets_of(command, "vs"))
        return cls(command.who, trait, (), command.vs)

    @property
    def has_difficulty(self) -> bool:
        return bool(self.targets) or self.difficulty is not None

    def situation(self, roll: DualityRoll, trait: str) -> Situation:
        """Return the roll as features see it before the dice fall."""
        kinds = {
            "reaction" if self.reaction else "action": True,
            "attack": self.weapon,
            "standard": self.weapon and not self.feature,
            "spellcast": self.trait == SPELLCAST,
            "experience": roll.experiences,
        }
        return Situation(
            self.who,
            tuple(kind for kind, is_so in kinds.items() if is_so),
            self.targets,
            trait=trait,
            weapon=self.weapon,
            feature=self.feature,
        )


class _Result(Struct, frozen=True):
    """What the dice came to, or what a player called, before any held dice are added."""

    side: str
    total: int | None  # None for a called critical, which needs no total
    faces: tuple[int, int] | None
    terms: Terms
    # target -> what to add to the total, when the edge is not the same against every target
    adjustments: dict[str, int]
    hope_die: int = 12
    edges: tuple[tuple[str, str], ...] = ()


def make_roll(
    turn: Turn[Table], roll: DualityRoll, attempt: Attempt
) -> Generator[Event, None, Rolled]:
    """Pay for a roll and make it. Return its `Rolled`, which is also the last event yielded."""
    who = attempt.who
    if roll.bonus:
        require_few_enough_dice(roll.bonus)
    trait = _trait_to_roll(turn.table, who, attempt.trait)
    if roll.use:
        answers.require_payable(turn, roll.use)
        own = [taken for taken in roll.use if taken.who == who or not attempt.role_prefix]
        situation = attempt.situation(roll, trait)
        yield from answers.take(
            turn, own, "before-roll", [situation], strict=not attempt.role_prefix
        )
    assisting = () if attempt.reaction else turn.table.helpers.get(who, ())
    has_own_difficulty = roll.experiences and attempt.difficulty is not None
    if has_own_difficulty and not set(roll.experiences) <= turn.table.experiences_of(who).keys():
        cause = "an adversary's Experience adds to its own Difficulty, and another was given."
        raise Refusal(cause, Omit(roll, "experiences"))
    if roll.experiences or roll.helpers:
        yield from _pay_for(turn, roll, who, assisting)
    if assisting:
        roll = replace(roll, helpers=tuple(dict.fromkeys((*roll.helpers, *assisting))))
        yield HelpEnded(who)
    spent_dice = (yield from held_dice.take(turn, roll.spend)) if roll.spend else []
    if attempt.targets and attempt.difficulty is None:
        difficulties = yield from difficulties_of(turn.table, attempt.targets, roll.experiences)
    else:
        difficulties = dict.fromkeys(attempt.targets or (NO_TARGET,), attempt.difficulty)
    conditions = target_conditions(
        turn.table, roll, attempt.targets, is_attack=bool(attempt.weapon)
    )
    if conditions:
        conditions = without_those_ignored(turn.table, conditions, attempt.situation(roll, trait))

    if roll.called:
        result = _called_result(roll, attempt.reaction)
    else:
        result = _roll_dice(turn, roll, attempt, trait, conditions)
    total = result.total
    for die in spent_dice:
        face = held_dice.face_of(turn, die)
        result.terms.append((die.name, face))
        if total is not None:
            total += face

    lists_hits = attempt.weapon or len(attempt.targets) > 1 or (attempt.feature and attempt.targets)
    rolled = Rolled(
        who=who,
        outcome=None,
        total=total,
        faces=result.faces,
        terms=tuple(result.terms),
        trait=trait,
        against=attempt.targets[0] if attempt.targets else attempt.difficulty,
        reaction=attempt.reaction,
        hope_die=result.hope_die,
        turned=roll.turned or "",
        also=attempt.targets[1:],
        totals=tuple([(name, (total or 0) + more) for name, more in result.adjustments.items()]),
        hit=() if lists_hits else None,
        weapon=attempt.weapon,
        because=conditions,
        feature=attempt.feature,
        edges=result.edges,
    )
    rolled = judged(rolled, result.side, difficulties)
    if roll.use:
        from ledger.games.daggerheart.rules.roll_changes import with_offers

        rolled = yield from with_offers(turn, rolled, result.side, difficulties, roll.use, attempt)
    yield rolled
    return rolled


def judged(rolled: Rolled, side: str, difficulties: Mapping[str, int | None]) -> Rolled:
    """Return a roll with its outcome, such as "success-fear", and the targets that it beats."""
    totals = dict(rolled.totals)
    beaten = []
    can_fail = False
    for name, difficulty in difficulties.items():
        can_fail = can_fail or difficulty is not None
        total = totals.get(name, rolled.total or 0)
        if side == "critical" or (difficulty is not None and total >= difficulty):
            beaten.append(name)
    result = ("success" if beaten else "failure") if can_fail else ""
    if side == "critical":
        outcome = side
    elif rolled.reaction:
        outcome = result
    else:
        outcome = f"{result}-{rolled.turned or side}".lstrip("-")
    return replace(
        rolled, outcome=outcome or None, hit=None if rolled.hit is None else tuple(beaten)
    )


def _pay_for(turn: Turn[Table], roll: DualityRoll, who: str, assisting: Sequence[str]) -> Events:
    """Charge 1 Hope for each Experience and each new helper, and 1 Fear for an adversary's."""
    require_distinct(roll.experiences)
    own = [name for name in roll.experiences if name in turn.table.experiences_of(who)]
    if own:
        yield spend_hope(turn, who, len(own))
    if adversaries_count := len(roll.experiences) - len(own):
        yield spend_fear(turn, adversaries_count)
    require_distinct((who, *roll.helpers))
    for helper in roll.helpers:
        require_active(turn.table, helper)
        if helper not in assisting:
            yield spend_hope(turn, helper, 1)


def difficulties_of(
    table: Table, targets: Sequence[str], experiences: Collection[str] = ()
) -> Generator[Event, None, dict[str, int | None]]:
    """Return each target's Difficulty or Evasion. An adversary's is recorded in a secret event."""
    difficulties: dict[str, int | None] = {}
    for name in targets:
        if name not in table.gm_side:
            difficulties[name] = require_evasion(table, name)
            continue
        own = require_numbers(table, name).tactics.experiences
        difficulty = table.difficulty_of(name)
        if difficulty is not None:
            difficulty += sum(own.get(experience, 0) for experience in experiences)
        difficulties[name] = difficulty
        yield DifficultyUsed(name, difficulty)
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
    hope_die = roll.hope_die
    bonuses: list[HeldStep] = []
    own_edges: tuple[tuple[str, str], ...] = ()
    if holdings.has_steps_in_force(turn.table.characters[attempt.who]):
        situation = attempt.situation(roll, trait)
        roll, own_edges = with_own_edges(turn.table, roll, situation)
        kinds = ("hope-die", "rolls", "attack") if attempt.weapon else ("hope-die", "rolls")
        bonuses = holdings.steps_that_count(turn.table, attempt.who, situation, kinds)
        sizes = (int(str(held.step.amount)) for held in bonuses if held.step.bonus == "hope-die")
        hope_die = max(sizes, default=hope_die)
    duality_dice = ((f"{prefix}Hope", hope_die), (f"{prefix}Fear", 12))
    hope, fear = turn.dice.roll_together(duality_dice, _both if roll.use else _total_and_side)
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
    for held in bonuses:
        if held.step.bonus != "hope-die" and held.step.amount:
            terms.append(term_for(turn, held, prefix))
    return _Result(
        side_of(hope, fear),
        hope + fear + _sum(terms),
        (hope, fear),
        terms,
        adjustments,
        hope_die,
        own_edges,
    )


def term_for(turn: Turn[Table], held: HeldStep, role_prefix: str = "") -> tuple[str, int]:
    """Return a step's bonus to a roll after its source, and roll it if it is dice."""
    return held.source, notation.parse(str(held.step.amount)).roll(
        turn.dice, f"{role_prefix}bonus"
    ).total


def _both(hope: int, fear: int) -> tuple[int, int]:
    """Return the two faces as they are, since an offer may reroll just one of them."""
    return hope, fear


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
    terms.append(("modifier", roll.mod))
    terms += attempt.terms
    terms = [(source, amount) for source, amount in terms if amount]
    # An Experience is listed even at +0, because Hope was paid for it.
    own = table.experiences_of(attempt.who) if roll.experiences else {}
    terms += [(name, own[name]) for name in roll.experiences if name in own]
    return terms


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
    sizes = [help_die(turn.table, helper) for helper in roll.helpers]
    help_roles = [f"{helper}'s help" for helper in roll.helpers]
    help_faces = turn.dice.roll_together(list(zip(help_roles, sizes, strict=True)), max)
    best_help = _highest(list(zip(help_roles, help_faces, strict=True)))
    if face is None:
        return dict.fromkeys((ADVANTAGE, NO_EDGE, DISADVANTAGE), best_help)
    return {
        ADVANTAGE: _highest([("advantage", face), *best_help]),
        NO_EDGE: best_help,
        DISADVANTAGE: [*best_help, ("disadvantage", -face)],
    }


def help_die(table: Table, helper: str) -> int:
    """Return the size of the die that a character helps with."""
    steps = holdings.steps_that_count(table, helper, Situation(helper, ()), ("help",))
    return max((int(str(held.step.amount)) for held in steps), default=6)


def _highest(terms: Terms) -> Terms:
    """Return only the highest of these terms, or no term if there are none."""
    return [max(terms, key=lambda term: term[1])] if terms else []


def _sum(terms: Terms) -> int:
    return sum([amount for _, amount in terms]) if terms else 0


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
        if holdings.secret_numbers(table, name) and table.difficulty_of(name) is None:
            lack = (
                "has no adversary to take its Difficulty from"
                if name == SCENE
                else "was added without a difficulty"
            )
            raise Refusal(f"{name} {lack}.", "Give a number with --vs.")
    if not roll.called:
        return
    defaults = NonAttackRoll()
    for field in ("mod", "advantage", "disadvantage", "bonus", "hope_die"):
        if getattr(roll, field) != getattr(defaults, field):
            raise Refusal(
                f"{roll.called} is the final total, so nothing can be added to it.",
                Omit(roll, field, why="and count it in the total, or give the faces, as in 9,4"),
            )
