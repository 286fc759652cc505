"""The events of Fallen Empire, by topic. Each one changes the state and describes itself."""

from ledger.games.fallen_empire.events import (
    assets,
    downtime,
    harm,
    items,
    projects,
    rolls,
    sheet,
    tracks,
)

EVENTS = (assets, downtime, harm, items, projects, rolls, sheet, tracks)
