"""Helpers for comparing odds with those of icepool, an independent calculator."""

from fractions import Fraction


def exact(die):
    """Return the chance of each outcome of an icepool die."""
    return {outcome: die.probability(outcome) for outcome in die}


def asked(table, line, key):
    """Ask `odds` about a command, and return its "totals" or its "outcomes" as fractions."""
    chances = table.json(f"odds '{line}'")[key]
    if key == "totals":
        return {int(total): Fraction(chance) for total, chance in chances.items()}
    return {outcome: Fraction(chance) for outcome, chance in chances.items()}
