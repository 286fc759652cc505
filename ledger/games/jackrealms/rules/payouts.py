"""What a downtime win buys. The choices are made after the reveal."""

from collections import Counter

from msgspec.structs import replace

from ledger.games.jackrealms.commands import Apply
from ledger.games.jackrealms.events.downtime import PlanLaid
from ledger.games.jackrealms.events.items import ItemScrounged
from ledger.games.jackrealms.events.payouts import PayoutApplied, PayoutHeld
from ledger.games.jackrealms.rules.downtime import PLAN
from ledger.games.jackrealms.rules.guards import present
from ledger.games.jackrealms.rules.injuries import improved
from ledger.games.jackrealms.rules.items import readied
from ledger.games.jackrealms.rules.questions import _pass_on
from ledger.games.jackrealms.state import Payout, Table
from ledger.kit import (
    Events,
    Refusal,
    Suggest,
    Turn,
    admits,
    countdowns,
    counted,
    decides,
    equipment,
    listed,
)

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


@admits(Apply)
def one_for_each_playbook(table: Table, command: Apply, typed: bool) -> None:
    finder = table.characters[command.who]
    if not (finder.payout and finder.payout.find):
        return
    for teammate, times in Counter(command.give).items():
        if times > 1 or finder.joined in table.characters[teammate].finds:
            raise Refusal(
                f"one find adds its {finder.payout.find} to {teammate}'s playbook only once.",
                "Give it to another teammate.",
            )


@decides(Apply)
def apply(turn: Turn[Table], command: Apply) -> Events:
    character = present(turn.table, command.who)
    who, payout = command.who, character.payout
    is_find = payout is not None and bool(payout.find)
    if command.give and not is_find and (character.questions or character.has_plan):
        yield from _pass_on(turn, who, command.give)
        command = replace(command, give=())
        if not any(getattr(command, each) for each in CHOICES):
            return
    if payout is None:
        raise Refusal(f"{who} has no payout to apply.", "A won heal, scrounge or plan gives one.")
    field = choice_for(payout)
    if [each for each in CHOICES if getattr(command, each)] != [field]:
        raise Refusal(
            f"that is not what {who}'s payout from {payout.purpose} buys.",
            applying(who, payout),
        )
    # A plan has one chip, whatever it won. Its questions are counted apart.
    cost = payout.points if field == "stack" else len(getattr(command, field))
    if cost > payout.points:
        raise Refusal(
            f"{who} has {counted(payout.points, 'point')} to apply, and that takes {cost}.",
            "Choose fewer.",
        )
    yield PayoutApplied(who, payout.purpose)
    yield PayoutHeld(
        who, replace(payout, points=payout.points - cost) if cost < payout.points else None
    )
    for patient, limb in command.limbs:
        yield improved(turn.table, patient, limb, even_lost=bool(turn.table.settings["heal-lost"]))
    for owner, item in command.items:
        _require_own_first(turn.table, who, owner)
        yield readied(turn.table, owner, item)
    for teammate in command.give:
        held = present(turn.table, teammate).equipment
        yield ItemScrounged(teammate, equipment.another(payout.find, held))
    if command.stack:
        emptied = countdowns.require_running(turn.table, command.stack).value == 1
        yield from countdowns.tick(turn, command.stack, 1)
        if emptied:
            yield PlanLaid(command.stack, PLAN)


def _require_own_first(table: Table, who: str, owner: str) -> None:
    spent = table.characters[who].spent
    if owner != who and spent:
        raise Refusal(
            f"{who} must ready their own {listed(spent)} before a teammate's items.",
            Suggest(Apply, who=who, items=((who, spent[0]),)),
        )
