"""Rules for downtime activities.

Each character takes one activity in a round. Resting gives one small benefit for certain. Healing,
scrounging, planning and work on a project are each played as a hand, and `payouts.py` says what a
win buys.
"""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.commands import Activity
from ledger.games.jackrealms.events.downtime import Rested
from ledger.games.jackrealms.events.effort import EffortGained
from ledger.games.jackrealms.rules.guards import require_present
from ledger.games.jackrealms.rules.hands import start_hand
from ledger.games.jackrealms.rules.injuries import improve_limb
from ledger.games.jackrealms.rules.items import ready_item
from ledger.games.jackrealms.state import PROJECT_SIZE_ADVICE, STARTING_EFFORT, Character, Table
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

HAND_OPTIONS = ("bet", "cards", "dealer", "payout", "action")
REST_OPTIONS = ("limb", "item", "chips", "point")
ALL_OPTIONS = (*HAND_OPTIONS, *REST_OPTIONS, "find", "project", "stack")
# activity -> the fields of `Activity` that may be given with it
OPTIONS_BY_ACTIVITY = {
    "rest": REST_OPTIONS,
    "heal": HAND_OPTIONS,
    "scrounge": (*HAND_OPTIONS, "find"),
    "plan": HAND_OPTIONS,
    "project": (*HAND_OPTIONS, "project", "stack"),
}
MAX_CHIPS_FROM_A_REST = 3
NEW_PROJECT_HINT = Suggest(
    commands.AddStack, f"The dealer starts a project, with {PROJECT_SIZE_ADVICE}", kind="project"
)


@admits(Activity)
def refuse_conflicting_options(table: Table, command: Activity, typed: bool) -> None:
    if command.project and command.stack:
        raise Refusal("the project and the stack are the same thing.", "Give only one of them.")
    if command.kind == "rest" and command.payout is not None:
        raise Refusal("a payout does not go with rest.", Omit(command, "payout"))
    stack = command.project or command.stack
    if command.kind == "project" and stack and not table.is_project(stack):
        raise Refusal(
            f"{stack} is an obstacle, not a project.",
            Suggest(commands.Action, "To play against it", who=command.who, stack=stack, bet=...),
            NEW_PROJECT_HINT,
        )


@decides(Activity)
def take_activity(turn: Turn[Table], command: Activity) -> Events:
    who, kind = command.who, command.kind
    character = require_present(turn.table, who)
    yield downtime.take(turn.table, who, kind)
    _require_fitting_options(command)
    if kind == "rest":
        yield from _rest(turn.table, character, command)
        return
    project = command.project or command.stack
    if kind == "project" and project is None:
        raise Refusal(
            "this activity needs a project to work on.", Give(command, "project"), NEW_PROJECT_HINT
        )
    yield from start_hand(turn, who, command, kind, project, command.find or "")


def _require_fitting_options(command: Activity) -> None:
    """Refuse an option that belongs to another activity."""
    if command.kind == "plan" and command.stack:
        raise Refusal(
            "a plan's stack is chosen after the hand is won.",
            Omit(command, "stack"),
            Suggest(commands.Apply, "After the hand", who=command.who, stack=command.stack),
        )
    for option in ALL_OPTIONS:
        if getattr(command, option) and option not in OPTIONS_BY_ACTIVITY[command.kind]:
            raise Refusal(f"the {option} does not go with {command.kind}.", Omit(command, option))


def _rest(table: Table, character: Character, command: Activity) -> Events:
    """Improve one limb, ready one item, regain up to 3 chips, or gain 1 chip at any total."""
    who = character.name
    chosen = [option for option in REST_OPTIONS if getattr(command, option)]
    if len(chosen) != 1:
        raise Refusal("a rest gives exactly one thing.", Give(command, *REST_OPTIONS))
    yield Rested(who)
    if command.limb:
        yield improve_limb(table, who, command.limb, even_if_lost=False)
    elif command.item:
        item = equipment.choose_copy(character, command.item, ready=False)
        if not rest_can_ready(table, character, item):
            raise Refusal(
                f"in the jackrooms, a rest readies only an item that {who} started with.",
                Suggest(Activity, who=who, kind="scrounge", bet=...),
            )
        yield ready_item(table, who, item)
    elif command.chips:
        missing_effort = STARTING_EFFORT - character.effort
        if missing_effort <= 0:
            raise Refusal(
                f"{who} has {character.effort} effort, "
                f"and a rest's chips never go above {STARTING_EFFORT}.",
                Give(command, "point", why="instead"),
            )
        yield EffortGained(who, "effort", min(MAX_CHIPS_FROM_A_REST, missing_effort))
    else:
        yield EffortGained(who, "effort", 1)


def rest_can_ready(table: Table, character: Character, item: str) -> bool:
    """Return whether a rest can ready this item. In the jackrooms it must be a starting item."""
    return table.settings["realm"] != "jackrooms" or item in character.started_with
