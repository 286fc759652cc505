"""The Duality Dice: what a roll costs, what it adds up to, and what it comes to."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

from ledger.games.daggerheart.commands import Check, Move, Roll, Set, Throw
from ledger.games.daggerheart.events.adversaries import DifficultyUsed
from ledger.games.daggerheart.events.rolls import Reasons, Rolled, reason
from ledger.games.daggerheart.rules import conditions, held_dice
from ledger.games.daggerheart.rules.guards import active, evasion_of, numbers
from ledger.games.daggerheart.rules.resources import spend_hope
from ledger.games.daggerheart.shorthand import CALLED
from ledger.games.daggerheart.stat_blocks import SPELLCAST
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Event,
    Omit,
    Refusal,
    Suggest,
    Turn,
    limits,
    notation,
    require_distinct,
    targets_of,
)

Terms = list[tuple[str, int]]

SIDES = {"h": "hope", "f": "fear", "c": "critical"}


class Attempt(NamedTuple):
    """Who rolls what, against whom. A `difficulty` stands in for the targets' own."""

    who: str
    trait: str = ""
    targets: tuple[str, ...] = ()
    difficulty: int | None = None
    weapon: str = ""
    terms: tuple[tuple[str, int], ...] = ()  # further bonuses
    reaction: bool = False
    whose: str = ""  # starts the roles of its dice, where several roll at once

    @classmethod
    def of(cls, roll: Roll | Move) -> "Attempt":
        difficulty = roll.vs if isinstance(roll.vs, int) else None
        return cls(roll.who, roll.trait or "", targets_of(roll, "vs"), difficulty)

    @property
    def has_difficulty(self) -> bool:
        return bool(self.targets) or self.difficulty is not None


def make(turn: Turn[Table], roll: Throw, attempt: Attempt) -> Generator[Event, None, Rolled]:
    """Pay for a roll, and then make it."""
    who, bonuses = attempt.who, [(text, notation.parse(text)) for text in roll.bonus]
    if sum(term.dice for _, bonus in bonuses for term in bonus.terms) > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Give fewer bonus dice.")
    if roll.experiences:
        require_distinct(roll.experiences)
        yield from spend_hope(turn, who, len(roll.experiences))
    require_distinct((who, *roll.helpers))
    for helper in roll.helpers:
        yield from spend_hope(turn, active(turn.table, helper).name, 1)
    spent = yield from held_dice.take(turn, roll.spend)
    needed: dict[str, int | None] = dict.fromkeys(attempt.targets or [""], attempt.difficulty)
    for name in attempt.targets if attempt.difficulty is None else ():
        if name in turn.table.foes:
            yield DifficultyUsed(name, numbers(turn.table, name).to_hit)
            needed[name] = numbers(turn.table, name).to_hit
        else:
            needed[name] = evasion_of(turn.table, name)
    trait = trait_of(turn.table, who, attempt.trait)
    because = conditions.swaying(turn.table, roll, attempt.targets)
    edges = {name: conditions.edge(roll, because, name) for name in needed}
    # The extra die goes in the total only if it counts alike against all.
    common = edges[next(iter(edges))] if len(set(edges.values())) == 1 else 0
    faces, terms = None, []
    swings = dict.fromkeys(needed, 0)
    if roll.called:
        total, side = _called(roll, attempt.reaction)
    else:
        pair = (f"{attempt.whose}Hope", roll.hope_die), (f"{attempt.whose}Fear", 12)
        hope, fear = turn.dice.roll_together(pair, _total_and_side)
        faces, (total, side) = (hope, fear), _total_and_side(hope, fear)
        extra = _extra_dice(turn, roll, attempt.whose, list(edges.values()), because)
        swings = {name: _sum(extra[edge]) - _sum(extra[common]) for name, edge in edges.items()}
        terms = _modifiers(turn.table, roll, attempt, trait) + extra[common]
        role = f"{attempt.whose}bonus"
        terms += [(f"bonus {text}", bonus.roll(turn.dice, role).total) for text, bonus in bonuses]
    terms += [(die[1], held_dice.value(turn, die)) for die in spent]
    total = None if total is None else total + _sum(terms)
    reached = {
        name: side == "critical" or (total or 0) + swings[name] >= (difficulty or 0)
        for name, difficulty in needed.items()
        if difficulty is not None or side == "critical"
    }
    outcome: str | None = side
    if side != "critical":
        result = "" if not reached else "success" if any(reached.values()) else "failure"
        outcome = (
            result or None if attempt.reaction else f"{result}-{roll.turned or side}".lstrip("-")
        )
    hit = tuple(name for name, is_hit in reached.items() if is_hit)
    rolled = Rolled(
        who,
        outcome,
        total,
        faces,
        tuple(terms),
        trait,
        attempt.targets[0] if attempt.targets else attempt.difficulty,
        attempt.reaction,
        roll.hope_die,
        roll.turned or "",
        attempt.targets[1:],
        tuple((name, (total or 0) + swing) for name, swing in swings.items() if swing),
        hit if attempt.weapon or attempt.targets[1:] else None,
        attempt.weapon,
        because,
    )
    yield rolled
    return rolled


def _total_and_side(hope: int, fear: int) -> tuple[int | None, str]:
    return hope + fear, "critical" if hope == fear else "hope" if hope > fear else "fear"


def trait_of(table: Table, who: str, trait: str) -> str:
    if trait == SPELLCAST and not table.characters[who].spellcast:
        raise Refusal(
            f"{who} has no Spellcast trait on the sheet.", Suggest(Set, who=who, spellcast=...)
        )
    return table.characters[who].spellcast if trait == SPELLCAST else trait


def _sum(terms: Terms) -> int:
    return sum(value for _, value in terms)


def _modifiers(table: Table, roll: Throw, attempt: Attempt, trait: str) -> Terms:
    character = table.characters[attempt.who]
    terms = [("", character.sheet.traits.get(trait, 0))]
    for source, bonuses in character.sources:
        terms += [
            (source, bonuses.traits.get(each, 0)) for each in dict.fromkeys((trait, attempt.trait))
        ]
    terms = [term for term in (*terms, ("modifier", roll.mod), *attempt.terms) if term[1]]
    return terms + [(name, character.sheet.experiences[name]) for name in roll.experiences]


def _extra_dice(
    turn: Turn[Table], roll: Throw, whose: str, edges: Sequence[int], because: Reasons
) -> dict[int, Terms]:
    """What is added for each edge. Of the roller's and the helpers' dice, the highest counts."""
    face = None
    if any(edges):
        turn.dice.because(reason(because))
        face = turn.extra_die(whose + ("advantage" if 1 in edges else "disadvantage"), 6)
    roles = [f"{helper}'s help" for helper in roll.helpers]
    faces = turn.dice.roll_together([(role, 6) for role in roles], max)
    helped = list(zip(roles, faces, strict=True))

    def best(added: Terms) -> Terms:
        return [max(added, key=lambda term: term[1])] if added else []

    if face is None:
        return dict.fromkeys((-1, 0, 1), best(helped))
    return {
        1: best([("advantage", face), *helped]),
        0: best(helped),
        -1: [*best(helped), ("disadvantage", -face)],
    }


def _called(roll: Throw, reaction: bool) -> tuple[int | None, str]:
    found = CALLED.fullmatch(roll.called.strip())
    side = SIDES[found[2][0].lower()] if found and found[2] else ""
    total = int(found[1]) if found and found[1] else None
    if side != "critical" and (total is None or not (side or reaction)):
        raise Refusal(
            f"{roll.called!r} does not say both the total and whether it was with Hope or Fear.",
            "Give it as in 17h, 17f or crit; or give both faces, as in 9,4.",
        )
    return total, side


def require_sense(table: Table, roll: Throw, targets: Sequence[str]) -> None:
    """A called result is the final total, so nothing can be added to it."""
    for name in targets:
        known = table.foes[name].numbers if name in table.foes else None
        # A player's roll is not refused over this, which would tell them a secret.
        if known and known.difficulty is None:
            raise Refusal(f"{name} was added without a difficulty.", "Give a number with --vs.")
    if not roll.called:
        return
    plain = Check()
    for field in ("mod", "advantage", "disadvantage", "bonus", "hope_die"):
        if getattr(roll, field) != getattr(plain, field):
            raise Refusal(
                f"{roll.called} is the final total, so more would change nothing.",
                Omit(roll, field, why="and count it in the total, or give the faces, as in 9,4"),
            )
