"""The Duality Dice: what a roll costs, what it adds up to, and what it comes to."""

from ledger.core import limits
from ledger.dice.notation import parse
from ledger.games.daggerheart.commands import Check, Move, Roll
from ledger.games.daggerheart.events.foes import DifficultyUsed
from ledger.games.daggerheart.events.rolls import Rolled
from ledger.games.daggerheart.rules.resources import spend_hope
from ledger.games.daggerheart.rules.standing import active, numbers
from ledger.games.daggerheart.shorthand import CALLED
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Omit, Refusal, Turn, require_distinct

Terms = list[tuple[str, int]]

SIDES = {"h": "hope", "f": "fear", "c": "critical"}


def pay(turn: Turn[Table], roll: Roll | Move) -> Events:
    """Experiences and help are paid for before the dice are rolled."""
    if roll.experiences:
        require_distinct(roll.experiences)
        yield from spend_hope(turn, roll.who, len(roll.experiences))
    if roll.helpers:
        require_distinct((roll.who, *roll.helpers))
        for helper in roll.helpers:
            yield from spend_hope(turn, active(turn.table, helper).name, 1)
    if (
        isinstance(roll.vs, str)
        and (difficulty := numbers(turn.table, roll.vs).difficulty) is not None
    ):
        yield DifficultyUsed(roll.vs, difficulty)


def throw(
    turn: Turn[Table], roll: Roll | Move, *, reaction: bool = False, group: int = 0
) -> Rolled:
    faces, terms = None, []
    if roll.called:
        total, side = _called(roll, reaction)
    else:
        bonuses = [(text, parse(text)) for text in roll.bonus]
        if sum(term.dice for _, bonus in bonuses for term in bonus.terms) > limits.DICE:
            raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Give fewer bonus dice.")
        hope, fear = faces = turn.dice.roll("Hope", roll.hope_die), turn.dice.roll("Fear", 12)
        terms = _modifiers(turn.table, roll, group) + _edge(turn, roll)
        terms += [
            (f"bonus {text}", bonus.roll(turn.dice, "bonus").total) for text, bonus in bonuses
        ]
        total = hope + fear + sum([value for _, value in terms])
        side = "critical" if hope == fear else "hope" if hope > fear else "fear"
    outcome: str | None = side
    if side != "critical":
        difficulty = (
            numbers(turn.table, roll.vs).difficulty if isinstance(roll.vs, str) else roll.vs
        )
        result = (
            "" if difficulty is None else "success" if (total or 0) >= difficulty else "failure"
        )
        outcome = result or None if reaction else f"{result}-{roll.turned or side}".lstrip("-")
    trait, turned = roll.trait or "", roll.turned or ""
    return Rolled(
        roll.who,
        outcome,
        total,
        faces,
        tuple(terms),
        trait,
        roll.vs,
        reaction,
        roll.hope_die,
        turned,
    )


def _modifiers(table: Table, roll: Roll | Move, group: int) -> Terms:
    sheet = table.characters[roll.who].sheet
    terms = []
    if bonus := sheet.traits.get(roll.trait or ""):
        terms.append(("", bonus))
    if roll.mod:
        terms.append(("modifier", roll.mod))
    if group:
        terms.append(("group", group))
    return terms + [(name, sheet.experiences[name]) for name in roll.experiences]


def _edge(turn: Turn[Table], roll: Check) -> Terms:
    """Only the highest advantage die counts, the roller's own or a helper's."""
    added, taken = [], []
    if roll.advantage and not roll.disadvantage:
        added.append(("advantage", turn.dice.roll("advantage", 6)))
    if roll.disadvantage and not roll.advantage:
        taken.append(("disadvantage", -turn.dice.roll("disadvantage", 6)))
    for helper in roll.helpers:
        added.append((f"{helper}'s help", turn.dice.roll(f"{helper}'s help", 6)))
    return [max(added, key=lambda term: term[1]), *taken] if added else taken


def _called(roll: Roll | Move, reaction: bool) -> tuple[int | None, str]:
    found = CALLED.fullmatch(roll.called.strip())
    side = SIDES[found[2][0].lower()] if found and found[2] else ""
    total = int(found[1]) if found and found[1] else None
    if side != "critical" and (total is None or not (side or reaction)):
        raise Refusal(
            f"{roll.called!r} does not say both the total and whether it was with Hope or Fear.",
            "Give it as in 17h, 17f or crit; or give both faces, as in 9,4.",
        )
    return total, side


def require_sense(table: Table, roll: Check) -> None:
    """A called result is the final total, so nothing can be added to it."""
    known = table.foes[roll.vs].numbers if isinstance(roll.vs, str) else None
    # A player's roll is not refused over this, which would tell them a secret.
    if known and known.difficulty is None:
        raise Refusal(f"{roll.vs} was added without a difficulty.", "Give a number instead.")
    plain = Check()
    for field in ("mod", "advantage", "disadvantage", "bonus", "hope_die") if roll.called else ():
        if getattr(roll, field) != getattr(plain, field):
            raise Refusal(
                f"{roll.called} is the final total, so more would change nothing.",
                Omit(roll, field, why="and count it in the total, or give the faces, as in 9,4"),
            )
