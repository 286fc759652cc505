"""A d20 and an ability against a DC."""

from ledger.games.freedom_fantasies.commands import Roll
from ledger.games.freedom_fantasies.events.rolls import Rolled
from ledger.games.freedom_fantasies.rules.guards import present
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Give, Refusal, Turn, decides

FANTASTIC_MARGIN = 10


@decides(Roll)
def roll(turn: Turn[Table], command: Roll) -> Events:
    who, ability, dc = command.who, command.ability or "", command.vs
    bonus = present(turn.table, who).sheet.abilities.get(ability, 0)
    if dc is None:
        raise Refusal("a roll needs its DC.", Give(command, "vs"))
    # Each net advantage or disadvantage adds a d20, keeping the best or the worst.
    edge = command.advantage - command.disadvantage
    faces = turn.pool("", 20, 1 + abs(edge))
    kept = min(faces) if edge < 0 else max(faces)
    total = kept + bonus + command.mod
    if kept == 20 or total >= dc + FANTASTIC_MARGIN:
        outcome = "fantastic"
    else:
        outcome = "partial" if total >= dc else "failure"
    yield Rolled(who, faces, kept, total, dc, outcome, ability, bonus, command.mod)
