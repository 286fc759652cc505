"""Rounds of downtime, and resting in them."""

from ledger.games.jackrealms import commands, events
from ledger.games.jackrealms.commands import Activity
from ledger.games.jackrealms.rules.guards import present, require_no_hand
from ledger.games.jackrealms.rules.hands import require_obstacle, wager
from ledger.games.jackrealms.state import CONDITIONS, EFFORT, LOST, PROJECT_SIZES, Character, Table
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
    equipment,
    settings,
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
# A plan's mark on the stack that it emptied is nobody's hand.
PLAN = ""
NEW_PROJECT = Suggest(
    commands.AddStack, f"The dealer starts a project, with {PROJECT_SIZES}", kind="project"
)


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
            yield events.ChipLapsed(who, None)
        elif each.payout:
            yield events.PayoutLapsed(who, None)
    for name, _, _ in countdowns.pending_work(table, PLAN):
        yield countdown_events.WorkEnded(name, PLAN)
        yield events.PlanWorks(name)
    if stack and table.wins > 0:
        yield from countdowns.tick(turn, stack, 1)
    elif stack and table.wins < 0 and table.countdowns[stack].value:
        yield countdown_events.CountdownSet(stack, table.countdowns[stack].value + 1)
    yield events.RoundTallied()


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
    yield events.Rested(who)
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
        yield events.EffortGained(who, "effort", min(REST_CHIPS, EFFORT - character.effort))
    else:
        yield events.EffortGained(who, "effort", 1)


def improved(table: Table, who: str, limb: str, *, even_lost: bool) -> events.LimbImproved:
    if limb not in table.limbs:
        raise Refusal(f"there is no limb called {limb!r}.")
    place = table.limbs.index(limb)
    condition = present(table, who).injuries[place]
    if not condition or (condition == LOST and not even_lost):
        raise Refusal(
            f"{who}'s {limb} is {CONDITIONS[condition]}, which this cannot improve.",
            "Choose another.",
        )
    return events.LimbImproved(who, limb, place, condition - 1)


def readied(table: Table, who: str, item: str) -> events.ItemReadied:
    character = present(table, who)
    item = equipment.one_like(character, item, ready=False)
    if character.equipment.get(item, equipment.READY) == equipment.READY:
        raise Refusal(f"{who}'s {item} is not spent.", "Choose another.")
    return events.ItemReadied(who, item)
