"""The events of Freedom Fantasies, by topic. Each one changes the state and describes itself."""

from ledger.games.freedom_fantasies.events import damage, resources, rests, rolls, sheet

EVENTS = (damage, resources, rests, rolls, sheet)
