"""The rules of Fallen Empire, by topic. Each one turns a command into events, or refuses it."""

from ledger.games.fallen_empire.rules import (
    activities,
    assets,
    downtime,
    harm,
    items,
    projects,
    rolls,
    sheet,
    sync,
    tracks,
)

RULES = (activities, assets, downtime, harm, items, projects, rolls, sheet, sync, tracks)
