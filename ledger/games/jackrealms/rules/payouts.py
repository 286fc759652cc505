"""Rules for using the payout from a downtime activity, which a player does after the hand.

Each point from healing improves a limb by a step. Each point from scrounging readies a spent item,
or gives the new item to a teammate. A plan takes one chip off a stack, however many points it won,
and its points are questions, whose rules are in `questions.py`.

A stack is a countdown of chips for an obstacle or a project.
"""

from collections import Counter

from msgspec.structs import replace

from ledger.games.jackrealms.commands import Apply
from ledger.games.jackrealms.events.downtime import PlanLaid
from ledger.games.jackrealms.events.items import ItemScrounged
from ledger.games.jackrealms.events.payouts import PayoutApplied, PayoutHeld
from ledger.games.jackrealms.rules.downtime import PLAN_WORKER
from ledger.games.jackrealms.rules.guards import require_present
from ledger.games.jackrealms.rules.injuries import improve_limb
from ledger.games.jackrealms.rules.items import ready_item
from ledger.games.jackrealms.rules.questions import pass_questions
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

OPTIONS = ("limbs", "items", "give", "stack")
OPTION_BY_ACTIVITY = {"heal": "limbs", "scrounge": "items", "plan": "stack"}


def option_for(payout: Payout) -> str:
    """Return the field of `Apply` that uses this kind of payout."""
    return "give" if payout.find else OPTION_BY_ACTIVITY[payout.purpose]


def suggest_applying(who: str, payout: Payout) -> Suggest:
    return Suggest(Apply, who=who, **{option_for(payout): ...})


@admits(Apply)
def refuse_giving_a_find_twice(table: Table, command: Apply, typed: bool) -> None:
    finder = table.characters[command.who]
    if not finder.found_item:
        return
    for teammate, times in Counter(command.give).items():
        if times > 1 or finder.joined in table.characters[teammate].finds:
            raise Refusal(
                f"this scrounge can add its {finder.found_item} to {teammate}'s playbook "
                "only once.",
                "Give it to another teammate.",
            )


@decides(Apply)
def apply_payout(turn: Turn[Table], command: Apply) -> Events:
    who = command.who
    character = require_present(turn.table, who)

    # `--give` hands over a found item if there is one, and otherwise a plan's questions.
    if command.give and not character.found_item and (character.questions or character.has_plan):
        yield from pass_questions(turn.table, who, command.give)
        command = replace(command, give=())
        if not _options_given(command):
            return

    payout = character.payout
    if payout is None:
        raise Refusal(
            f"{who} has no payout to apply.", "Winning a hand to heal, scrounge or plan gives one."
        )
    points_left = payout.points - _cost(command, payout)
    yield PayoutApplied(who, payout.purpose)
    yield PayoutHeld(who, replace(payout, points=points_left) if points_left else None)

    heals_lost_limbs = bool(turn.table.settings["heal-lost"])
    for patient, limb in command.limbs:
        yield improve_limb(turn.table, patient, limb, even_if_lost=heals_lost_limbs)
    for owner, item in command.items:
        _require_own_items_first(turn.table, who, owner)
        yield ready_item(turn.table, owner, item)
    for name in command.give:
        teammate = require_present(turn.table, name)
        yield ItemScrounged(name, equipment.unused_name(payout.find, teammate.equipment))
    if command.stack:
        yield from _take_chip_for_a_plan(turn, command.stack)


def _options_given(command: Apply) -> list[str]:
    return [option for option in OPTIONS if getattr(command, option)]


def _cost(command: Apply, payout: Payout) -> int:
    """Return the points that the command's choices cost, or refuse if the payout cannot pay."""
    option = option_for(payout)
    if _options_given(command) != [option]:
        raise Refusal(
            f"that is not what {command.who}'s payout from {payout.purpose} buys.",
            suggest_applying(command.who, payout),
        )
    if option == "stack":
        # The one chip uses up a plan's payout. Its questions are counted separately.
        return payout.points
    cost = len(getattr(command, option))
    if cost > payout.points:
        raise Refusal(
            f"{command.who} has {counted(payout.points, 'point')} to apply, and that takes {cost}.",
            "Choose fewer.",
        )
    return cost


def _require_own_items_first(table: Table, scrounger: str, owner: str) -> None:
    own_spent_items = table.characters[scrounger].spent_items
    if owner != scrounger and own_spent_items:
        raise Refusal(
            f"{scrounger} must ready their own {listed(own_spent_items)} "
            "before a teammate's items.",
            Suggest(Apply, who=scrounger, items=((scrounger, own_spent_items[0]),)),
        )


def _take_chip_for_a_plan(turn: Turn[Table], stack: str) -> Events:
    """Take one chip off a stack. If it was the last, the plan is carried out as the round ends."""
    is_last_chip = countdowns.require_running(turn.table, stack).value == 1
    yield from countdowns.tick(turn, stack, 1)
    if is_last_chip:
        yield PlanLaid(stack, PLAN_WORKER)
