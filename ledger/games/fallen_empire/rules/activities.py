"""Rules for downtime activities."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.commands import Activity
from ledger.games.fallen_empire.events.downtime import (
    ActivityBought,
    CameToNothing,
    Trained,
    WorkUnpaid,
)
from ledger.games.fallen_empire.events.harm import Steadied
from ledger.games.fallen_empire.events.items import Enchanted, Restocked
from ledger.games.fallen_empire.events.projects import ProjectStarted
from ledger.games.fallen_empire.events.rolls import Rolled
from ledger.games.fallen_empire.rules import assets, harm, rolls
from ledger.games.fallen_empire.rules.guards import present
from ledger.games.fallen_empire.rules.projects import retold
from ledger.games.fallen_empire.rules.tracks import cleared, gained, spent
from ledger.games.fallen_empire.state import OUTCOMES, Table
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
    decides,
    downtime,
    fields_of,
    fold,
    names,
    require_distinct,
    same_as,
)

PROJECT_BOXES = {"critical": 5, "full": 3, "partial": 2, "bad": 1}
OPTIONS = ("ability", "healer", "items", "project", "path", "asset", "serves", "bonus", "outcome")
NOT_FOR_SALE = ("work", "train")
RELAXING = ("mental", "social")
ROLLED = ("bonus", "outcome")
# These clear as much as the die shows, so they roll even if the table gives the outcome.
DIE_COUNTS = ("relax", "meditate")
# Lesser harm takes no dice off these.
RESTFUL = ("recover", *DIE_COUNTS)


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
    if command.buy and name in NOT_FOR_SALE:
        raise Refusal(f"{name} cannot be bought.", "It has to be one of the two activities.")
    if name in turn.table.barred:
        raise Refusal(
            f"the GM has ruled out {name} in this downtime.",
            Suggest(commands.Sync, "To allow it", values={name: "yes"}),
        )
    for field in OPTIONS:
        if field in kind.asks(command.buy) and not getattr(command, field):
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
    else:
        yield spent(turn, who, "coins", 1)
        yield ActivityBought(who, name)
    yield from kind.rule(turn, command)


def is_shaken_by_harm(command: Activity) -> bool:
    """A bought activity has its one die whatever the harm, and so keeps the penalty for later."""
    return not command.buy and command.kind not in RESTFUL


def _roll(
    turn: Turn[Table], command: Activity, ability: str | None, pool: rolls.Pool | None = None
) -> Generator[Event, None, Rolled]:
    who, character, ability = command.who, turn.table.characters[command.who], ability or "fortune"
    pool = (
        {"bought": 1} if command.buy else pool or rolls.pool_of(character, ability, command.bonus)
    )
    penalised = character.shaken and is_shaken_by_harm(command)
    rolled = rolls.throw(
        turn,
        who,
        ability,
        pool | rolls.shaken(character) if penalised else pool,
        command.outcome,
        command.kind,
        needs_a_die=command.kind in DIE_COUNTS,
    )
    yield rolled
    if penalised:
        yield Steadied(who)
    return rolled


def _rolled_unshaken(table: Table, step: Step) -> bool:
    command = step.full_command
    if not isinstance(command, Activity) or command.kind in ("restock", "train"):
        return False
    character = table.characters.get(command.who)
    return bool(character and character.shaken and is_shaken_by_harm(command))


LESSER_HARM_IN_DOWNTIME = Fix(
    2, "a new lesser harm now takes a die off a downtime roll too", _rolled_unshaken
)


def _good_enough(table: Table, outcome: str, setting: str) -> bool:
    return OUTCOMES.index(outcome) <= OUTCOMES.index(str(table.settings[setting]))


def _recover(turn: Turn[Table], command: Activity) -> Events:
    character = turn.table.characters[command.who]
    healer = command.healer or bool(turn.table.healers)
    pool = {"physical": character.sheet.physical, "healer": int(healer), "bonus": command.bonus}
    rolled = yield from _roll(turn, command, "physical", pool)
    yield from harm.recover(character, rolled.outcome)


def _relax(turn: Turn[Table], command: Activity) -> Events:
    if command.ability not in (*RELAXING, None):
        raise Refusal(
            f"relaxing is mental or social, not {command.ability}.",
            "Choose one of those.",
        )
    rolled = yield from _roll(turn, command, command.ability)
    yield cleared(turn.table, command.who, "stress", rolled.counts or 0)


def _meditate(turn: Turn[Table], command: Activity) -> Events:
    rolled = yield from _roll(turn, command, "magical")
    yield cleared(turn.table, command.who, "burnout", rolled.counts or 0)


def _restock(turn: Turn[Table], command: Activity) -> Events:
    who, rating = command.who, turn.table.characters[command.who].sheet.equipment
    assets.require_market(turn.table, who)
    require_distinct([fold(item) for item in command.items])
    if len(command.items) > rating:
        raise Refusal(
            f"{who}'s equipment rating is {rating}, and that is {len(command.items)} items.",
            "Name fewer.",
        )
    yield Restocked(who, command.items)


def _train(turn: Turn[Table], command: Activity) -> Events:
    yield Trained(command.who)
    yield gained(turn.table, command.who, "points", 1)


def _work(turn: Turn[Table], command: Activity) -> Events:
    rolled = yield from _roll(turn, command, command.ability)
    if isinstance(wages := turn.table.settings["work-coins"], tuple):
        yield gained(turn.table, command.who, "coins", wages[OUTCOMES.index(rolled.outcome)])
    else:
        yield WorkUnpaid(command.who)


def _project(turn: Turn[Table], command: Activity) -> Events:
    name = command.project or ""
    needs = countdowns.require_running(turn.table, name).needs
    if needs and not assets.at_hand(turn.table, needs):
        raise Refusal(
            f"{name} needs {needs} at hand for its first work.",
            Suggest(Activity, kind="acquire", asset=needs, ability=...),
        )
    rolled = yield from _roll(turn, command, command.ability)
    if needs:
        yield ProjectStarted(name)
    terrible: Any = turn.table.settings["terrible-boxes"]
    yield from retold(countdowns.tick(turn, name, PROJECT_BOXES.get(rolled.outcome, terrible)))


def _enchant(turn: Turn[Table], command: Activity) -> Events:
    who, character = command.who, turn.table.characters[command.who]
    if same_as("enchant", character.sheet.paths) is None:
        raise Refusal(
            f"{who} does not know the enchant path.",
            Suggest(commands.Set, who=who, paths=("enchant",)),
        )
    if len(command.items) > 1:
        raise Refusal("one activity enchants one item.", "Name only one.")
    names.require_room(len(character.enchanted) + 1, "enchanted item")
    rolled = yield from _roll(turn, command, "magical")
    made = _good_enough(turn.table, rolled.outcome, "enchant-needs")
    yield (Enchanted(who, command.items[0], command.path or "") if made else CameToNothing())


def _acquire(turn: Turn[Table], command: Activity) -> Events:
    asset = assets.acquired(turn.table, command.asset or "", command.serves)
    rolled = yield from _roll(turn, command, command.ability)
    found = _good_enough(turn.table, rolled.outcome, "acquire-needs")
    yield asset if found else CameToNothing()


class Kind(NamedTuple):
    rule: Callable[[Turn[Table], Activity], Events]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ROLLED

    def asks(self, bought: bool) -> tuple[str, ...]:
        """What has to be given. Hired help rolls a fortune die, and so needs no ability."""
        return tuple(field for field in self.needs if not (bought and field == "ability"))


KINDS = {
    "recover": Kind(_recover, takes=("healer", *ROLLED)),
    "relax": Kind(_relax, ("ability",)),
    "meditate": Kind(_meditate),
    "restock": Kind(_restock, takes=("items",)),
    "train": Kind(_train, takes=()),
    "work": Kind(_work, ("ability",)),
    "project": Kind(_project, ("project", "ability")),
    "enchant": Kind(_enchant, ("items", "path")),
    "acquire": Kind(_acquire, ("asset", "ability"), ("serves", *ROLLED)),
}
