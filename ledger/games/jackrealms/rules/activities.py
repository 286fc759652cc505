"""Rules for downtime activities."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.commands import Activity
from ledger.games.jackrealms.events.downtime import Rested
from ledger.games.jackrealms.events.effort import EffortGained
from ledger.games.jackrealms.rules.guards import present
from ledger.games.jackrealms.rules.hands import wager
from ledger.games.jackrealms.rules.injuries import improved
from ledger.games.jackrealms.rules.items import readied
from ledger.games.jackrealms.state import EFFORT, PROJECT_SIZES, Character, Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    decides,
    downtime,
    equipment,
)

HAND = ("bet", "cards", "dealer", "payout", "action")
RESTS = ("limb", "item", "chips", "point")
# The options that go with each activity.
KINDS = {
    "rest": RESTS,
    "heal": HAND,
    "scrounge": (*HAND, "find"),
    "plan": HAND,
    "project": (*HAND, "project", "stack"),
}
REST_CHIPS = 3
NEW_PROJECT = Suggest(
    commands.AddStack, f"The dealer starts a project, with {PROJECT_SIZES}", kind="project"
)


@admits(Activity)
def all_counts(table: Table, command: Activity, typed: bool) -> None:
    if command.project and command.stack:
        raise Refusal("the project and the stack are the same thing.", "Give one of them.")
    if command.kind == "rest" and command.payout is not None:
        raise Refusal("a payout does not go with rest.", Omit(command, "payout"))
    stack = command.project or command.stack
    if command.kind == "project" and stack and not table.is_project(stack):
        raise Refusal(
            f"{stack} is an obstacle, not a project.",
            Suggest(commands.Action, "To play against it", who=command.who, stack=stack, bet=...),
            NEW_PROJECT,
        )


@decides(Activity)
def activity(turn: Turn[Table], command: Activity) -> Events:
    who, kind, character = command.who, command.kind, present(turn.table, command.who)
    yield downtime.take(turn.table, who, kind)
    if kind == "plan" and command.stack:
        raise Refusal(
            "a plan's stack is chosen after the reveal.",
            Omit(command, "stack"),
            Suggest(commands.Apply, "After the hand", who=who, stack=command.stack),
        )
    for field in (*HAND, *RESTS, "find", "project", "stack"):
        if field not in KINDS[kind] and getattr(command, field):
            raise Refusal(f"the {field} does not go with {kind}.", Omit(command, field))
    if kind == "rest":
        yield from _rest(turn.table, character, command)
        return
    project = command.project or command.stack
    if kind == "project" and project is None:
        raise Refusal(
            "which project?",
            Give(command, "project"),
            NEW_PROJECT,
        )
    yield from wager(turn, who, command, kind, project, command.find or "")


def _rest(table: Table, character: Character, command: Activity) -> Events:
    who = character.name
    if sum(bool(getattr(command, field)) for field in RESTS) != 1:
        raise Refusal(
            "a rest gives exactly one thing.",
            Give(command, *RESTS),
        )
    yield Rested(who)
    if command.limb:
        yield improved(table, who, command.limb, even_lost=False)
    elif command.item:
        item = equipment.one_like(character, command.item, ready=False)
        if table.settings["realm"] == "jackrooms" and item not in character.started_with:
            raise Refusal(
                f"in the jackrooms, a rest readies only an item that {who} started with.",
                Suggest(Activity, who=who, kind="scrounge", bet=...),
            )
        yield readied(table, who, item)
    elif command.chips:
        if character.effort >= EFFORT:
            raise Refusal(
                f"{who} has {character.effort} effort, and these chips never go above {EFFORT}.",
                Give(command, "point", why="instead"),
            )
        yield EffortGained(who, "effort", min(REST_CHIPS, EFFORT - character.effort))
    else:
        yield EffortGained(who, "effort", 1)
