"""The rules of Freedom Fantasies, by topic. Each one turns a command into events, or refuses it."""

from ledger.games.freedom_fantasies.rules import (
    absence,
    damage_and_stress,
    long_rest,
    resources,
    rests,
    rolls,
    sheet,
    short_rest,
    sync,
)

RULES = (absence, damage_and_stress, long_rest, resources, rests, rolls, sheet, short_rest, sync)
