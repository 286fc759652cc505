"""Rules for downtime activities.

Each character has two free activities, and may buy more at 1 coin each. Hired help does a bought
activity, so it rolls a single fortune die in place of an ability. Every activity takes effect at
once, so a player can see its result before choosing the next.
"""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.commands import Activity
from ledger.games.fallen_empire.events.downtime import (
    ActivityBought,
    ActivityFailed,
    Trained,
    WorkUnpaid,
)
from ledger.games.fallen_empire.events.harm import HarmPenaltyEnded
from ledger.games.fallen_empire.events.items import Enchanted, Restocked
from ledger.games.fallen_empire.events.projects import ProjectStarted
from ledger.games.fallen_empire.events.rolls import Rolled
from ledger.games.fallen_empire.rules import assets, harm, rolls, tracks
from ledger.games.fallen_empire.rules.guards import require_present
from ledger.games.fallen_empire.rules.projects import as_project_events
from ledger.games.fallen_empire.state import OUTCOMES, Character, Table
from ledger.kit import (
    Event,
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    admits,
    countdowns,
    counted,
    decides,
    downtime,
    fields_of,
    fold,
    names,
    require_distinct,
    same_as,
)

CANNOT_BE_BOUGHT = ("work", "train")
RELAX_ABILITIES = ("mental", "social")
# outcome -> the project's boxes that it fills. The setting `terrible-boxes` covers "terrible".
PROJECT_BOXES = {"critical": 5, "full": 3, "partial": 2, "bad": 1}
# These activities clear as many boxes as the die shows, so they roll even with --outcome.
ALWAYS_ROLLED = ("relax", "meditate")
IGNORE_LESSER_HARM = ("recover", "relax", "meditate")

# The command's fields that go with every activity that rolls.
ROLL_OPTIONS = ("bonus", "outcome")
# All of the command's fields that go with some activities and not with others.
OPTIONS = ("ability", "healer", "items", "project", "path", "asset", "serves", *ROLL_OPTIONS)


@admits(Activity)
def refuse_useless_extra_dice(table: Table, command: Activity, typed: bool) -> None:
    if not (command.healer or command.bonus):
        return
    option = "healer" if command.healer else "bonus"
    if command.buy:
        raise Refusal(
            f"a bought activity rolls exactly one die, so a {option} would change nothing.",
            Omit(command, option),
        )
    if command.kind not in ALWAYS_ROLLED:
        rolls.require_dice_for(option, command, typed)


@decides(Activity)
def take_activity(turn: Turn[Table], command: Activity) -> Events:
    who, kind = command.who, command.kind
    downtime.require_open(turn.table)
    require_present(turn.table, who)
    if command.buy and kind in CANNOT_BE_BOUGHT:
        raise Refusal(f"{kind} cannot be bought.", "It has to be one of the two free activities.")
    if kind in turn.table.barred:
        raise Refusal(
            f"the GM has ruled out {kind} in this downtime.",
            Suggest(commands.Sync, "To allow it", values={kind: "yes"}),
        )
    _require_fitting_options(command)

    if command.buy:
        yield tracks.spend_resource(turn, who, "coins", 1)
        yield ActivityBought(who, kind)
    else:
        hint = Give(command, "buy", why="to take one more for 1 coin")
        yield downtime.take(turn.table, who, kind, hint)
    yield from ACTIVITY_KINDS[kind].rule(turn, command)


def _require_fitting_options(command: Activity) -> None:
    """Refuse if an option that this activity needs is missing, or one is given that it ignores."""
    kind = ACTIVITY_KINDS[command.kind]
    for option in OPTIONS:
        label = fields_of(Activity)[option].label
        is_given = bool(getattr(command, option))
        if not is_given and option in kind.required_fields(command.buy):
            raise Refusal(f"{command.kind} needs the {label}.", Give(command, option))
        if is_given and option not in (*kind.required, *kind.optional):
            raise Refusal(f"the {label} does not go with {command.kind}.", Omit(command, option))


def _recover(turn: Turn[Table], command: Activity) -> Events:
    """Roll physical to heal wounds. A healer adds a die, and no harm takes any away."""
    character = turn.table.characters[command.who]
    pool = {
        "physical": character.sheet.physical,
        "healer": 1 if command.healer or turn.table.healers else 0,
        "bonus": command.bonus,
    }
    roll = yield from _roll(turn, command, "physical", pool)
    yield from harm.recover(character, roll.outcome)


def _relax(turn: Turn[Table], command: Activity) -> Events:
    """Roll mental or social, and clear stress equal to the deciding die."""
    if command.ability is not None and command.ability not in RELAX_ABILITIES:
        raise Refusal(
            f"relaxing rolls mental or social, not {command.ability}.", "Choose one of those."
        )
    roll = yield from _roll(turn, command, command.ability)
    yield tracks.clear_track(turn.table, command.who, "stress", roll.counts or 0)


def _meditate(turn: Turn[Table], command: Activity) -> Events:
    """Roll magical, and clear burnout equal to the deciding die."""
    roll = yield from _roll(turn, command, "magical")
    yield tracks.clear_track(turn.table, command.who, "burnout", roll.counts or 0)


def _restock(turn: Turn[Table], command: Activity) -> Events:
    """Replace the equipment on hand at a market, up to the equipment rating."""
    who = command.who
    assets.require_market(turn.table, who)
    require_distinct([fold(item) for item in command.items])
    rating = turn.table.characters[who].sheet.equipment
    if len(command.items) > rating:
        raise Refusal(
            f"{who}'s equipment rating is {rating}, "
            f"which is too low for {counted(len(command.items), 'item')}.",
            "Name fewer items.",
        )
    yield Restocked(who, command.items)


def _train(turn: Turn[Table], command: Activity) -> Events:
    yield Trained(command.who)
    yield tracks.gain_resource(turn.table, command.who, "points", 1)


def _work(turn: Turn[Table], command: Activity) -> Events:
    """Roll any ability for coins. If no setting gives the wages, the GM decides them."""
    roll = yield from _roll(turn, command, command.ability)
    wages = turn.table.settings["work-coins"]
    if isinstance(wages, tuple):
        coins = wages[OUTCOMES.index(roll.outcome)]
        yield tracks.gain_resource(turn.table, command.who, "coins", coins)
    else:
        yield WorkUnpaid(command.who)


def _work_on_project(turn: Turn[Table], command: Activity) -> Events:
    """Roll any ability to fill a project's boxes. The first roll may need an asset."""
    project = command.project or ""
    needed_asset = countdowns.require_running(turn.table, project).needs
    if needed_asset and not assets.has_asset(turn.table, needed_asset):
        raise Refusal(
            f"{project} needs {needed_asset} before work on it can begin.",
            Suggest(Activity, kind="acquire", asset=needed_asset, ability=...),
        )
    roll = yield from _roll(turn, command, command.ability)
    if needed_asset:
        yield ProjectStarted(project)
    boxes_if_terrible: Any = turn.table.settings["terrible-boxes"]
    boxes = PROJECT_BOXES.get(roll.outcome, boxes_if_terrible)
    yield from as_project_events(countdowns.tick(turn, project, boxes))


def can_enchant(character: Character) -> bool:
    return same_as("enchant", character.sheet.paths) is not None


def _enchant(turn: Turn[Table], command: Activity) -> Events:
    """Roll magical to store a spell in one item."""
    who = command.who
    character = turn.table.characters[who]
    if not can_enchant(character):
        raise Refusal(
            f"{who} does not know the enchant path.",
            Suggest(commands.Set, who=who, paths=("enchant",)),
        )
    if len(command.items) > 1:
        raise Refusal("one activity enchants one item.", "Name only one.")
    names.require_room(len(character.enchanted) + 1, "enchanted item")
    roll = yield from _roll(turn, command, "magical")
    if _is_at_least(roll.outcome, str(turn.table.settings["enchant-needs"])):
        yield Enchanted(who, command.items[0], command.path or "")
    else:
        yield ActivityFailed()


def _acquire(turn: Turn[Table], command: Activity) -> Events:
    """Roll any ability to gain an asset for the party."""
    # Build the event first: that can refuse, and a refusal after the roll would reveal the dice.
    acquired = assets.asset_acquired(turn.table, command.asset or "", command.serves)
    roll = yield from _roll(turn, command, command.ability)
    if _is_at_least(roll.outcome, str(turn.table.settings["acquire-needs"])):
        yield acquired
    else:
        yield ActivityFailed()


def _is_at_least(outcome: str, needed: str) -> bool:
    """Return whether an outcome is as good as the one that is needed, or better."""
    return OUTCOMES.index(outcome) <= OUTCOMES.index(needed)


def _roll(
    turn: Turn[Table], command: Activity, ability: str | None, pool: rolls.Pool | None = None
) -> Generator[Event, None, Rolled]:
    """Yield the events of an activity's roll, and return the roll.

    Pass `pool` for an activity that does not count its dice in the usual way.
    """
    character = turn.table.characters[command.who]
    ability = ability or "fortune"
    if command.buy:
        pool = {"bought": 1}
    elif pool is None:
        pool = rolls.ability_pool(character, ability, command.bonus)
    has_penalty = character.shaken > 0 and lesser_harm_applies(command)
    if has_penalty:
        pool = pool | rolls.lesser_harm_penalty(character)

    roll = rolls.roll_pool(
        turn,
        command.who,
        ability,
        pool,
        command.outcome,
        command.kind,
        always_roll=command.kind in ALWAYS_ROLLED,
    )
    yield roll
    if has_penalty:
        yield HarmPenaltyEnded(command.who)
    return roll


def lesser_harm_applies(command: Activity) -> bool:
    """Return whether new lesser harm takes dice off this activity's roll.

    If it does not, the penalty waits for the character's next roll.
    """
    return not command.buy and command.kind not in IGNORE_LESSER_HARM


def _rolled_with_new_lesser_harm(table: Table, step: Step) -> bool:
    """Return whether a step is an activity's roll that new lesser harm now takes dice off."""
    command = step.full_command
    if not isinstance(command, Activity) or command.kind in ("restock", "train"):
        return False
    character = table.characters.get(command.who)
    return bool(character and character.shaken and lesser_harm_applies(command))


LESSER_HARM_IN_DOWNTIME = Fix(
    2, "a new lesser harm now takes a die off a downtime roll too", _rolled_with_new_lesser_harm
)


class ActivityKind(NamedTuple):
    """One activity's rule, and the fields of the command that it requires and allows."""

    rule: Callable[[Turn[Table], Activity], Events]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ROLL_OPTIONS

    def required_fields(self, bought: bool) -> tuple[str, ...]:
        """Return the fields that must be given. A bought activity needs no ability."""
        if bought:
            return tuple(field for field in self.required if field != "ability")
        return self.required


ACTIVITY_KINDS = {
    "recover": ActivityKind(_recover, optional=("healer", *ROLL_OPTIONS)),
    "relax": ActivityKind(_relax, required=("ability",)),
    "meditate": ActivityKind(_meditate),
    "restock": ActivityKind(_restock, optional=("items",)),
    "train": ActivityKind(_train, optional=()),
    "work": ActivityKind(_work, required=("ability",)),
    "project": ActivityKind(_work_on_project, required=("project", "ability")),
    "enchant": ActivityKind(_enchant, required=("items", "path")),
    "acquire": ActivityKind(
        _acquire, required=("asset", "ability"), optional=("serves", *ROLL_OPTIONS)
    ),
}
