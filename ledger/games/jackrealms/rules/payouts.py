"""What a downtime win buys. The choices are made after the reveal."""

from msgspec.structs import replace

from ledger.games.jackrealms import events
from ledger.games.jackrealms.commands import Apply
from ledger.games.jackrealms.rules.downtime import PLAN, improved, readied
from ledger.games.jackrealms.rules.standing import present
from ledger.games.jackrealms.state import Payout, Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides, listed
from ledger.mechanics.countdowns import require_running, tick
from ledger.mechanics.equipment import require_lacking

CHOICES = ("limbs", "items", "give", "stack")


def choice_for(payout: Payout) -> str:
    """The field of `Apply` that this payout is spent with."""
    return (
        "give"
        if payout.find
        else {"heal": "limbs", "scrounge": "items", "plan": "stack"}[payout.purpose]
    )


def applying(who: str, payout: Payout) -> Suggest:
    return Suggest(Apply, who=who, **{choice_for(payout): ...})


@decides(Apply)
def apply(turn: Turn[Table], command: Apply) -> Events:
    who, payout = command.who, present(turn.table, command.who).payout
    if payout is None:
        raise Refusal(f"{who} has no payout to apply.", "A won heal, scrounge or plan gives one.")
    field = choice_for(payout)
    if [each for each in CHOICES if getattr(command, each)] != [field]:
        raise Refusal(
            f"that is not what {who}'s payout from {payout.purpose} buys.",
            applying(who, payout),
        )
    # A plan's points are its questions, which come before the chip.
    cost = payout.points if field == "stack" else len(getattr(command, field))
    if cost > payout.points:
        raise Refusal(
            f"{who} has {counted(payout.points, 'point')} to apply, and that takes {cost}.",
            "Choose fewer.",
        )
    yield events.PayoutApplied(who, payout.purpose)
    yield events.PayoutHeld(
        who, replace(payout, points=payout.points - cost) if cost < payout.points else None
    )
    for patient, limb in command.limbs:
        yield improved(turn.table, patient, limb, even_lost=bool(turn.table.settings["heal-lost"]))
    for owner, item in command.items:
        _require_own_first(turn.table, who, owner)
        yield readied(turn.table, owner, item)
    for teammate in command.give:
        require_lacking(present(turn.table, teammate), payout.find)
        yield events.ItemScrounged(teammate, payout.find)
    if command.stack:
        emptied = require_running(turn.table, command.stack).value == 1
        yield from tick(turn, command.stack, 1)
        if emptied:
            yield events.PlanLaid(command.stack, PLAN)


def _require_own_first(table: Table, who: str, owner: str) -> None:
    spent = table.characters[who].spent
    if owner != who and spent:
        raise Refusal(
            f"{who} must ready their own {listed(spent)} before a teammate's items.",
            Suggest(Apply, who=who, items=((who, spent[0]),)),
        )
