"""Downtime: two activities each, more for a coin, and each resolves at once."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ledger.core.usage import fields_of
from ledger.games.fallen_empire import commands, events
from ledger.games.fallen_empire.commands import Activity
from ledger.games.fallen_empire.rules import harm, rolls, sheet
from ledger.games.fallen_empire.rules.standing import present
from ledger.games.fallen_empire.state import OUTCOMES, Table
from ledger.kit import Events, Give, Omit, Refusal, Suggest, Turn, admits, decides, require_distinct
from ledger.mechanics import countdowns, downtime
from ledger.mechanics.names import fold, require_room, same_as

ACTIVITIES_EACH = 2
PROJECT_BOXES = {"critical": 5, "full": 3, "partial": 2, "bad": 1}
OPTIONS = ("ability", "healer", "items", "project", "path", "asset", "bonus", "outcome")
ROLLED = ("bonus", "outcome")
# These clear as much as the die shows, so they roll even if the table gives the outcome.
DIE_COUNTS = ("relax", "meditate")


@decides(commands.AddCountdown)
def add_project(turn: Turn[Table], command: commands.AddCountdown) -> Events:
    return countdowns.begin(turn, command, "project", command.needs or "")


@decides(commands.StartDowntime)
def start(turn: Turn[Table], command: commands.StartDowntime) -> Events:
    yield downtime.begin(turn.table, ACTIVITIES_EACH)
    yield events.TownReached(command.no_market)
    if command.no_market:
        yield events.NoMarket()
    yield from rolls.end_the_scene(turn)
    for who, character in turn.table.characters.items():
        yield from (events.EnchantmentEnded(who, item, faded=True) for item in character.enchanted)
        if character.present and (upkeep := min(command.upkeep, character.coins)):
            yield events.Spent(who, "coins", upkeep)


@decides(commands.EndDowntime)
def end(turn: Turn[Table], command: commands.EndDowntime) -> Events:
    downtime.require_open(turn.table)
    yield downtime.DowntimeEnded()
    yield from rolls.end_the_scene(turn)


@admits(Activity)
def all_counts(table: Table, command: Activity, typed: bool) -> None:
    adds = "healer" if command.healer else "bonus" if command.bonus else ""
    if adds and command.buy:
        raise Refusal(
            f"a bought activity rolls exactly one die, so a {adds} would change nothing.",
            Omit(command, adds),
        )
    if adds and command.kind not in DIE_COUNTS:
        rolls.require_a_roll(command, adds, typed)


@decides(Activity)
def activity(turn: Turn[Table], command: Activity) -> Events:
    who, name, kind = command.who, command.kind, KINDS[command.kind]
    downtime.require_open(turn.table)
    present(turn.table, who)
    for field in OPTIONS:
        if field in kind.needs and not getattr(command, field):
            raise Refusal(
                f"{name} needs the {fields_of(Activity)[field].label}.", Give(command, field)
            )
        if field not in (*kind.needs, *kind.takes) and getattr(command, field):
            raise Refusal(
                f"the {fields_of(Activity)[field].label} does not go with {name}.",
                Omit(command, field),
            )
    if not command.buy:
        yield downtime.take(
            turn.table, who, name, Give(command, "buy", why="for one more at 1 coin")
        )
    elif name in ("work", "train"):
        raise Refusal(f"{name} cannot be bought.", "It has to be one of the two activities.")
    else:
        yield sheet.spent(turn, who, "coins", 1)
        yield events.ActivityBought(who, name)
    yield from kind.rule(turn, command)


def _roll(
    turn: Turn[Table], command: Activity, ability: str | None, pool: rolls.Pool | None = None
) -> events.Rolled:
    assert ability is not None
    if command.buy:
        pool = {"bought": 1}
    elif pool is None:
        pool = rolls.pool_of(turn.table.characters[command.who], ability, command.bonus)
    needs_a_die = command.kind in DIE_COUNTS
    return rolls.throw(
        turn, command.who, ability, pool, command.outcome, command.kind, needs_a_die=needs_a_die
    )


def _has(table: Table, asset: str) -> bool:
    return same_as(asset, table.assets) is not None


def _good_enough(table: Table, outcome: str, setting: str) -> bool:
    return OUTCOMES.index(outcome) <= OUTCOMES.index(str(table.settings[setting]))


def _recover(turn: Turn[Table], command: Activity) -> Events:
    character = turn.table.characters[command.who]
    healer = command.healer or _has(turn.table, "healer")
    pool = {"physical": character.sheet.physical, "healer": int(healer), "bonus": command.bonus}
    yield (rolled := _roll(turn, command, "physical", pool))
    yield from harm.recover(character, rolled.outcome)


def _relax(turn: Turn[Table], command: Activity) -> Events:
    if command.ability not in ("mental", "social"):
        raise Refusal(
            f"relaxing is mental or social, not {command.ability}.",
            "Choose one of those.",
        )
    yield (rolled := _roll(turn, command, command.ability))
    yield sheet.cleared(turn.table, command.who, "stress", rolled.counts or 0)


def _meditate(turn: Turn[Table], command: Activity) -> Events:
    yield (rolled := _roll(turn, command, "magical"))
    yield sheet.cleared(turn.table, command.who, "burnout", rolled.counts or 0)


def _restock(turn: Turn[Table], command: Activity) -> Events:
    who, rating = command.who, turn.table.characters[command.who].sheet.equipment
    if turn.table.no_market and not _has(turn.table, "market"):
        raise Refusal(
            "there is no market here, until someone acquires one.",
            Suggest(Activity, who=who, kind="acquire", asset="market", ability=...),
        )
    require_distinct([fold(item) for item in command.items])
    if len(command.items) > rating:
        raise Refusal(
            f"{who}'s equipment rating is {rating}, and that is {len(command.items)} items.",
            "Name fewer.",
        )
    yield events.Restocked(who, command.items)


def _train(turn: Turn[Table], command: Activity) -> Events:
    yield events.Trained(command.who)
    yield sheet.gained(turn.table, command.who, "points", 1)


def _work(turn: Turn[Table], command: Activity) -> Events:
    yield (rolled := _roll(turn, command, command.ability))
    if isinstance(wages := turn.table.settings["work-coins"], tuple):
        yield sheet.gained(turn.table, command.who, "coins", wages[OUTCOMES.index(rolled.outcome)])
    else:
        yield events.WorkUnpaid(command.who)


def _project(turn: Turn[Table], command: Activity) -> Events:
    name = command.project or ""
    needs = countdowns.require_running(turn.table, name).needs
    if needs and not _has(turn.table, needs):
        raise Refusal(
            f"{name} needs {needs} at hand for its first work.",
            Suggest(Activity, kind="acquire", asset=needs, ability=...),
        )
    yield (rolled := _roll(turn, command, command.ability))
    if needs:
        yield events.ProjectStarted(name)
    terrible: Any = turn.table.settings["terrible-boxes"]
    yield from countdowns.tick(turn, name, PROJECT_BOXES.get(rolled.outcome, terrible))


def _enchant(turn: Turn[Table], command: Activity) -> Events:
    who, character = command.who, turn.table.characters[command.who]
    if same_as("enchant", character.sheet.paths) is None:
        raise Refusal(
            f"{who} does not know the enchant path.",
            Suggest(commands.Set, who=who, paths=("enchant",)),
        )
    if len(command.items) > 1:
        raise Refusal("one activity enchants one item.", "Name only one.")
    require_room(len(character.enchanted) + 1, "enchanted item")
    yield (rolled := _roll(turn, command, "magical"))
    made = _good_enough(turn.table, rolled.outcome, "enchant-needs")
    yield (
        events.Enchanted(who, command.items[0], command.path or "")
        if made
        else events.CameToNothing()
    )


def _acquire(turn: Turn[Table], command: Activity) -> Events:
    asset = command.asset or ""
    require_room(len(turn.table.assets) + 1, "asset")
    yield (rolled := _roll(turn, command, command.ability))
    found = _good_enough(turn.table, rolled.outcome, "acquire-needs")
    yield (
        events.AssetAcquired(same_as(asset, turn.table.assets) or asset)
        if found
        else events.CameToNothing()
    )


class Kind(NamedTuple):
    rule: Callable[[Turn[Table], Activity], Events]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ROLLED


KINDS = {
    "recover": Kind(_recover, takes=("healer", *ROLLED)),
    "relax": Kind(_relax, ("ability",)),
    "meditate": Kind(_meditate),
    "restock": Kind(_restock, takes=("items",)),
    "train": Kind(_train, takes=()),
    "work": Kind(_work, ("ability",)),
    "project": Kind(_project, ("project", "ability")),
    "enchant": Kind(_enchant, ("items", "path")),
    "acquire": Kind(_acquire, ("asset", "ability")),
}
