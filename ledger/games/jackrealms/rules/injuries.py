"""Rules for injuries."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.injuries import Died, Injured, LimbImproved
from ledger.games.jackrealms.rules.guards import alive, present
from ledger.games.jackrealms.state import CONDITIONS, LOST, VITALS, Table
from ledger.kit import Events, Refusal, Turn, countdown_events, countdowns, decides


def improved(table: Table, who: str, limb: str, *, even_lost: bool) -> LimbImproved:
    if limb not in table.limbs:
        raise Refusal(f"there is no limb called {limb!r}.")
    place = table.limbs.index(limb)
    condition = present(table, who).injuries[place]
    if not condition or (condition == LOST and not even_lost):
        raise Refusal(
            f"{who}'s {limb} is {CONDITIONS[condition]}, which this cannot improve.",
            "Choose another.",
        )
    return LimbImproved(who, limb, place, condition - 1)


@decides(commands.Injure)
def injure(turn: Turn[Table], command: commands.Injure) -> Events:
    yield from _injure(turn, alive(turn.table, command.who).name, command.limb, command.steps)


def _injure(turn: Turn[Table], who: str, limb: str, steps: int) -> Events:
    character, place = turn.table.characters[who], turn.table.limbs.index(limb)
    if character.injuries[place] == LOST:
        raise Refusal(f"{who}'s {limb} is lost already.", "Choose another limb.")
    condition = min(LOST, character.injuries[place] + steps)
    yield Injured(who, limb, place, condition)
    if condition == LOST and limb in VITALS and not character.dead:
        yield Died(who)
        yield from (
            countdown_events.WorkEnded(name, who)
            for name, _, _ in countdowns.pending_work(turn.table, who)
        )
