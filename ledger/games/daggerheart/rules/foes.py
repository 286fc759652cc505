"""Adversaries: never in the party, and defeated at their last HP."""

from itertools import count, islice

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import AddFoe, ClearFoes, RemoveFoe
from ledger.games.daggerheart.events import foes as events
from ledger.games.daggerheart.rules.sheet import thresholds_from
from ledger.games.daggerheart.rules.standing import numbers
from ledger.games.daggerheart.state import Numbers, Table
from ledger.kit import Events, Give, Refusal, Suggest, Turn, decides
from ledger.mechanics.names import fold, require_room, require_unused
from ledger.mechanics.table import Slots


@decides(AddFoe)
def add(turn: Turn[Table], command: AddFoe) -> Events:
    table, name = turn.table, command.name
    if command.hp is None:
        raise Refusal("an adversary needs its HP.", Give(command, "hp"))
    require_unused(name, table.characters, "adversary")
    require_room(len(table.foes) + command.count, "adversary")
    taken = {fold(each) for each in (*table.foes, *table.characters)}
    if command.count == 1 and not taken & {fold(name), fold(f"{name}1")}:
        names: tuple[str, ...] = (name,)
    else:
        # Reinforcements number on from those who are there.
        free = (
            f"{name}{n}"
            for n in count(1 + (fold(name) in taken))
            if fold(f"{name}{n}") not in taken
        )
        names = tuple(islice(free, command.count))
    thresholds = thresholds_from(command.thresholds) if command.thresholds else None
    yield events.FoesAppeared(names)
    yield events.FoesNumbered(
        names,
        Numbers(Slots(0, command.hp), Slots(0, command.stress), thresholds, command.difficulty),
    )


@decides(RemoveFoe)
def remove(turn: Turn[Table], command: RemoveFoe) -> Events:
    yield events.FoesLeft((command.who,))


@decides(ClearFoes)
def clear_scene(turn: Turn[Table], command: ClearFoes) -> Events:
    if not turn.table.foes:
        raise Refusal("there are no adversaries in the scene.", Suggest(AddFoe, hp=...))
    yield events.FoesLeft(tuple(turn.table.foes))


def require_standing(table: Table, who: str) -> None:
    if table.foes[who].defeated:
        raise Refusal(
            f"{who} is defeated already.",
            Suggest(commands.Clear, "To raise it again", who=who, track="hp"),
        )


def mark(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    require_standing(turn.table, who)
    free = getattr(numbers(turn.table, who), track).free
    yield events.FoeMarked(who, track, min(amount, free))
    if track == "stress" and amount > free:
        yield from mark(turn, who, "hp", 1)
    elif track == "hp" and amount >= free:
        yield events.FoeDefeated(who)


def clear(turn: Turn[Table], who: str, track: str, amount: int) -> Events:
    yield events.FoeMarked(
        who, track, -min(amount, getattr(numbers(turn.table, who), track).marked)
    )
    if track == "hp" and turn.table.foes[who].defeated:
        yield events.FoeRose(who)
