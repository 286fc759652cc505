"""Rules for starting and ending a round of downtime. The activities are in `activities.py`.

When the round ends, unused payouts are lost, and any plan that emptied a stack is carried out. In a
dungeon, the round's hands also move one stack.

A stack is a countdown of chips for an obstacle or a project.
"""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.downtime import PlanCarriedOut, RoundReset
from ledger.games.jackrealms.events.payouts import PayoutLapsed, PlanChipLapsed
from ledger.games.jackrealms.events.stacks import StackLeft
from ledger.games.jackrealms.rules.guards import require_no_hand
from ledger.games.jackrealms.rules.stacks import require_obstacle
from ledger.games.jackrealms.state import Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    countdown_events,
    countdowns,
    decides,
    downtime,
    settings,
)

ACTIVITIES_PER_ROUND = 1  # for each character
# A stack's pending work is keyed by the name of the character who is playing against the stack. A
# plan that emptied the stack uses this key instead, which cannot be a character's name.
PLAN_WORKER = ""


@decides(commands.StartDowntime)
def start_downtime(turn: Turn[Table], command: commands.StartDowntime) -> Events:
    yield downtime.begin(turn.table, ACTIVITIES_PER_ROUND)


@admits(commands.EndDowntime)
def refuse_to_move_a_project(table: Table, command: commands.EndDowntime, typed: bool) -> None:
    require_obstacle(table, command.stack)


@admits(commands.EndDowntime)
def refuse_to_waste_a_plan(table: Table, command: commands.EndDowntime, typed: bool) -> None:
    for who, character in table.characters.items():
        if character.has_plan and not command.lapse:
            raise Refusal(
                f"{who}'s plan has yet to take its chip off a stack.",
                Suggest(commands.Apply, who=who, stack=...),
                Give(command, "lapse", why="to end the round without it"),
            )


@decides(commands.EndDowntime)
def end_downtime(turn: Turn[Table], command: commands.EndDowntime) -> Events:
    table = turn.table
    downtime.require_open(table)
    for character in table.characters.values():
        if character.hand and character.hand.purpose != "action":
            require_no_hand(character)
    if command.stack and table.settings["realm"] != "dungeon":
        raise Refusal(
            "a round of downtime moves a stack only in a dungeon.",
            Omit(command, "stack"),
            Suggest(settings.ChangeSettings, "If this is a dungeon", values={"realm": "dungeon"}),
        )

    yield downtime.DowntimeEnded()
    for who, character in table.characters.items():
        if character.has_plan and command.lapse:
            yield PlanChipLapsed(who, None)
        elif character.payout:
            yield PayoutLapsed(who, None)
    for stack, _, _ in countdowns.pending_work(table, PLAN_WORKER):
        yield StackLeft(stack, PLAN_WORKER)
        yield PlanCarriedOut(stack)
    if command.stack:
        yield from _move_dungeon_stack(turn, command.stack)
    yield RoundReset()


def _move_dungeon_stack(turn: Turn[Table], stack: str) -> Events:
    """Take a chip off if the round had more wins than losses, or add one if it had fewer.

    A stack that has been overcome stays empty.
    """
    chips = turn.table.countdowns[stack].value
    if turn.table.wins > 0:
        yield from countdowns.tick(turn, stack, 1)
    elif turn.table.wins < 0 and chips > 0:
        yield countdown_events.CountdownSet(stack, chips + 1)
