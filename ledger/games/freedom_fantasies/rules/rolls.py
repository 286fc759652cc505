"""The rule for a roll: a d20 plus an ability's bonus, against a difficulty class (DC)."""

from ledger.games.freedom_fantasies.commands import Roll
from ledger.games.freedom_fantasies.events.rolls import Rolled
from ledger.games.freedom_fantasies.rules.guards import require_present
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Give, Refusal, Turn, decides

FANTASTIC_MARGIN = 10


@decides(Roll)
def roll(turn: Turn[Table], command: Roll) -> Events:
    character = require_present(turn.table, command.who)
    dc = command.vs
    if dc is None:
        raise Refusal("a roll needs its DC.", Give(command, "vs"))

    # Advantages and disadvantages cancel out, and each one that remains adds a d20.
    net_advantage = command.advantage - command.disadvantage
    faces = turn.pool("", 20, 1 + abs(net_advantage))
    kept = min(faces) if net_advantage < 0 else max(faces)

    ability = command.ability or ""
    bonus = character.sheet.abilities.get(ability, 0)
    total = kept + bonus + command.mod
    if kept == 20 or total >= dc + FANTASTIC_MARGIN:
        outcome = "fantastic"
    elif total >= dc:
        outcome = "partial"
    else:
        outcome = "failure"
    yield Rolled(command.who, faces, kept, total, dc, outcome, ability, bonus, command.mod)
