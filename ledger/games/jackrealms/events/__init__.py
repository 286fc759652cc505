"""The events of Jackrealms, by topic. Each one changes the state and describes itself."""

from ledger.games.jackrealms.events import (
    downtime,
    effort,
    hands,
    injuries,
    items,
    payouts,
    sheet,
    stacks,
)

EVENTS = (downtime, effort, hands, injuries, items, payouts, sheet, stacks)
