"""Puts chances into words."""

from fractions import Fraction

from projections.odds import Chance

# A fraction with a longer denominator than this tells a reader nothing.
READABLE = 10_000


def percent(chance: Fraction) -> str:
    """Return a percentage, which is never rounded to 0% or to 100%."""
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    return ">99.9%" if Fraction(999, 1000) < chance < 1 else f"{float(chance):.1%}"


def fraction(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def percent_and_fraction(chance: Fraction) -> str:
    """Return a chance as in "28.5% (41/144)"."""
    return f"{percent(chance)} {short_fraction(chance)}".strip()


def short_fraction(chance: Fraction) -> str:
    """Return the fraction in brackets, or "" if it is too long to be of use."""
    return f"({fraction(chance)})" if 1 < chance.denominator <= READABLE else ""


def chance_it_had(chance: Chance) -> str:
    if chance.outcome is not None:
        return f"{chance.name} had a chance of {percent_and_fraction(chance.outcome)}."
    assert chance.total is not None
    assert chance.at_least is not None
    return (
        f"A total of {chance.name} had a chance of {percent_and_fraction(chance.total)}, "
        f"and {chance.name} or more of {percent_and_fraction(chance.at_least)}."
    )


def chance_as_json(chance: Chance | None) -> dict[str, str | None]:
    """Return the JSON fields. "chance" is the outcome's chance or, failing that, the total's."""
    chance = chance or Chance("", None, None, None)
    exact = {
        "chance": chance.outcome or chance.total,
        "chance_of_total": chance.total,
        "chance_of_at_least": chance.at_least,
    }
    return {key: None if value is None else fraction(value) for key, value in exact.items()}
