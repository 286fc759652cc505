"""Chances, in words."""

from fractions import Fraction
from typing import Any

from msgspec import to_builtins

from ledger.reports.changes import in_words
from projections.odds import Chance, Odds

# A fraction with a longer denominator than this tells a reader nothing.
READABLE = 10_000


def percent(chance: Fraction) -> str:
    """It is never rounded to an impossibility or a certainty."""
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    return ">99.9%" if Fraction(999, 1000) < chance < 1 else f"{float(chance):.1%}"


def fraction(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def plainly(chance: Fraction) -> str:
    """As in "28.5% (41/144)"."""
    readable = 1 < chance.denominator <= READABLE
    return f"{percent(chance)} ({fraction(chance)})" if readable else percent(chance)


def had(chance: Chance) -> str:
    if chance.outcome is not None:
        return f"{chance.name} had a chance of {plainly(chance.outcome)}."
    assert chance.total is not None
    assert chance.at_least is not None
    return (
        f"A total of {chance.name} had a chance of {plainly(chance.total)}, "
        f"and {chance.name} or more of {plainly(chance.at_least)}."
    )


def chance_as_json(chance: Chance | None) -> dict[str, str | None]:
    """`chance` is that of the outcome or, if there is none, of the total."""
    chance = chance or Chance("", None, None, None)
    exact = {
        "chance": chance.outcome or chance.total,
        "chance_of_total": chance.total,
        "chance_of_at_least": chance.at_least,
    }
    return {key: None if each is None else fraction(each) for key, each in exact.items()}


def as_json(found: Odds) -> dict[str, Any]:
    return {
        "command": found.line,
        "outcomes": {outcome: fraction(chance) for outcome, chance in found.outcomes.items()},
        "totals": {str(total): fraction(chance) for total, chance in found.totals.items()},
        "totals_of": "dice" if found.bare else "result",
        "mean": None if found.mean is None else fraction(found.mean),
        "changes": [
            {**to_builtins(change), "text": in_words([change])[0], "chance": fraction(chance)}
            for change, chance in found.changes.items()
        ],
    }
