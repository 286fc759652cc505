"""Helpers for comparing odds with those of icepool, an independent calculator."""

from fractions import Fraction


def exact(die):
    return {outcome: die.probability(outcome) for outcome in die}


def asked(table, line, key):
    found = table.json(f"odds '{line}'")[key]
    return {int(k) if key == "totals" else k: Fraction(v) for k, v in found.items()}
