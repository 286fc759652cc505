"""What can happen, by topic, and what it does to the state."""

from ledger.games.daggerheart.events import death, features, foes, rests, rolls, sheet, tracks

EVENTS = (death, features, foes, rests, rolls, sheet, tracks)
