"""Rounds of downtime, and resting in them."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.downtime import PlanWorks, RoundTallied
from ledger.games.jackrealms.events.payouts import ChipLapsed, PayoutLapsed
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

# A plan's mark on the stack that it emptied is nobody's hand.
PLAN = ""


@decides(commands.StartDowntime)
def start(turn: Turn[Table], command: commands.StartDowntime) -> Events:
    yield downtime.begin(turn.table, 1)


@admits(commands.EndDowntime)
def no_chip_is_owed(table: Table, command: commands.EndDowntime, typed: bool) -> None:
    require_obstacle(table, command.stack)
    for who, character in table.characters.items():
        if character.has_plan and not command.lapse:
            raise Refusal(
                f"{who}'s plan has yet to take its chip off a stack.",
                Suggest(commands.Apply, who=who, stack=...),
                Give(command, "lapse", why="to end the round without it"),
            )


@decides(commands.EndDowntime)
def end(turn: Turn[Table], command: commands.EndDowntime) -> Events:
    table, stack = turn.table, command.stack
    downtime.require_open(table)
    for character in table.characters.values():
        if character.hand and character.hand.purpose != "action":
            require_no_hand(character)
    if stack and table.settings["realm"] != "dungeon":
        raise Refusal(
            "a round moves a stack only in a dungeon.",
            Omit(command, "stack"),
            Suggest(settings.ChangeSettings, "If this is one", values={"realm": "dungeon"}),
        )
    yield downtime.DowntimeEnded()
    for who, each in table.characters.items():
        if each.has_plan and command.lapse:
            yield ChipLapsed(who, None)
        elif each.payout:
            yield PayoutLapsed(who, None)
    for name, _, _ in countdowns.pending_work(table, PLAN):
        yield countdown_events.WorkEnded(name, PLAN)
        yield PlanWorks(name)
    if stack and table.wins > 0:
        yield from countdowns.tick(turn, stack, 1)
    elif stack and table.wins < 0 and table.countdowns[stack].value:
        yield countdown_events.CountdownSet(stack, table.countdowns[stack].value + 1)
    yield RoundTallied()
