"""The rules of Jackrealms, by topic. Each one turns a command into events, or refuses it."""

from ledger.games.jackrealms.rules import (
    absence,
    activities,
    downtime,
    effort,
    hands,
    injuries,
    items,
    payouts,
    questions,
    sheet,
    stacks,
    sync,
)

RULES = (
    absence,
    activities,
    downtime,
    effort,
    hands,
    injuries,
    items,
    payouts,
    questions,
    sheet,
    stacks,
    sync,
)
