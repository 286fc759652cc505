"""Rests, whose benefits come only when they finish, and only to those who choose them."""

from collections.abc import Sequence

from ledger.games.freedom_fantasies import commands, events
from ledger.games.freedom_fantasies.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.freedom_fantasies.rules.guards import present
from ledger.games.freedom_fantasies.rules.sheet import gain_stress, gained
from ledger.games.freedom_fantasies.state import Character, Choice, Length, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    admits,
    counted,
    decides,
    fold,
    listed,
    require_distinct,
)

STRESS_WITHOUT_SUPPLIES = 4
BEDS: tuple[Choice, ...] = ("camp", "lodge", "without")
LONG_ONLY = ("inn", *BEDS, "momentum", "momentum_for")


@decides(BeginRest)
def begin(turn: Turn[Table], command: BeginRest) -> Events:
    if turn.table.rest:
        raise Refusal(f"a {turn.table.rest} rest is under way already.", Suggest(FinishRest))
    yield events.RestBegun(command.length)


@decides(commands.TakeBenefit)
def take(turn: Turn[Table], command: commands.TakeBenefit) -> Events:
    table, who = turn.table, command.who
    if not table.roused and _open(table) == "long":
        raise Refusal(
            "a long rest gives more than a short one, and costs nobody their short-rest benefit.",
            f"If it is interrupted, {who} can take that benefit then.",
        )
    if not _ready(table, who).would_benefit:
        raise Refusal(f"{who} has nothing to regain.", "The benefit keeps for a later short rest.")
    yield from _benefits(table, [who]) if table.roused else [events.Chose(who, "take", "short")]


@decides(commands.PassRest)
def pass_by(turn: Turn[Table], command: commands.PassRest) -> Events:
    yield events.Chose(present(turn.table, command.who).name, "pass", _open(turn.table))


def _bed_down(table: Table, who: str, choice: Choice) -> Events:
    if table.rest != "long":
        raise Refusal(
            "that is for a long rest, and none is under way.",
            Suggest(FinishRest) if table.rest else Suggest(BeginRest, length="long"),
        )
    yield events.Chose(present(table, who).name, choice, "long")


@decides(commands.Camp)
def camp(turn: Turn[Table], command: commands.Camp) -> Events:
    return _bed_down(turn.table, command.who, "camp")


@decides(commands.Lodge)
def lodge(turn: Turn[Table], command: commands.Lodge) -> Events:
    return _bed_down(turn.table, command.who, "lodge")


@decides(commands.GoWithout)
def go_without(turn: Turn[Table], command: commands.GoWithout) -> Events:
    return _bed_down(turn.table, command.who, "without")


def undecided(table: Table) -> list[str]:
    """Those who could gain from a short rest, and have not said whether they will."""
    return [each.name for each in table.party if each.would_benefit and not each.choice]


def is_unasked(table: Table) -> bool:
    """Whether someone could gain from the short rest, and nobody has said a word about it."""
    return bool(undecided(table)) and not any(each.choice for each in table.party)


@admits(FinishRest)
def someone_has_said(table: Table, command: FinishRest, typed: bool) -> None:
    if table.rest != "short" or command.resting:
        return
    if command.among == "willing" and is_unasked(table):
        raise Refusal(
            f"{listed(undecided(table))} could take the short rest's benefit, which comes once "
            "between long rests, and nobody has said who does.",
            Give(command, resting=["NAMES", "all", "nobody"]),
            Suggest(commands.TakeBenefit, "Or each player says", who=...),
        )
    takers = [each.name for each in table.party if each.choice == "take"]
    if command.among == "nobody" and takers:
        raise Refusal(
            f"{listed(takers)} chose to take the benefit.",
            Omit(command, "resting", why="to give it to them alone"),
            Suggest(commands.PassRest, "For a change of mind", who=takers[0]),
        )


@decides(FinishRest)
def finish(turn: Turn[Table], command: FinishRest) -> Events:
    table = turn.table
    if _open(table) == "long":
        yield from _finish_long(turn, command)
        return
    if given := [field for field in LONG_ONLY if getattr(command, field)]:
        raise Refusal(
            "an inn, a camp, going without and Momentum are for a long rest.", Omit(command, *given)
        )
    everyone = command.among in ("all", None) and not command.resting
    willing = (
        each.name
        for each in table.party
        if each.would_benefit and each.name not in command.resting
        if each.choice == "take" or (everyone and not each.choice)
    )
    yield events.RestFinished("short")
    yield from _benefits(table, (*command.resting, *willing))


@decides(InterruptRest)
def interrupt(turn: Turn[Table], command: InterruptRest) -> Events:
    length, everyone = _open(turn.table), command.among == "all"
    if length == "short" and (command.resting or everyone):
        raise Refusal("an interrupted short rest gives nothing.", Omit(command, "resting"))
    yield events.RestInterrupted(length, command.reason)
    yield from _benefits(turn.table, undecided(turn.table) if everyone else command.resting)


def _ready(table: Table, who: str) -> Character:
    character = present(table, who)
    if not character.short_rest_ready:
        raise Refusal(
            f"{who} has had a short rest's benefit since the last long rest.",
            f"Leave {who} out. A long rest brings it back.",
        )
    return character


def _benefits(table: Table, names: Sequence[str]) -> Events:
    require_distinct(names)
    for who in names:
        character = _ready(table, who)
        yield events.BenefitTaken(who, min(character.damage, character.sheet.hp))


def beds(table: Table, command: FinishRest) -> dict[str, Choice]:
    """How each spends a long rest: as the command says, or as they chose, or as the party does."""
    named = [(who, bed) for bed in BEDS for who in getattr(command, bed)]
    for names in ([who for who, _ in named], command.resting):
        require_distinct([present(table, who).name for who in names])
    usual: Choice = "lodge" if command.inn else "camp"
    found = {
        each.name: each.choice or ("pass" if command.resting else usual) for each in table.party
    }
    return found | {who: usual for who in command.resting if found[who] == "pass"} | dict(named)


def _finish_long(turn: Turn[Table], command: FinishRest) -> Events:
    table, bed = turn.table, beds(turn.table, command)

    def those(*choices: Choice) -> tuple[str, ...]:
        return tuple(who for who in bed if bed[who] in choices)

    sleepers, cost = those(*BEDS), len(those("camp"))
    if command.among == "nobody" or (bed and not sleepers):
        raise Refusal("nobody takes this long rest.", Suggest(InterruptRest, "To call it off"))
    if awake := [who for who in command.momentum_for if who not in sleepers]:
        raise Refusal(f"this rest is not for {listed(awake)}.", Omit(command, "momentum_for"))
    paid = turn.afford(
        cost,
        table.supplies,
        f"the rest takes {counted(cost, 'Supply', 'Supplies')}, "
        f"and the party has {table.supplies}.",
        Give(command, "without", why=f"for {cost - table.supplies} more, who gain 4 Stress each"),
        Give(command, "lodge", why="for any who have a bed and a meal")
        if command.inn or any(each.choice == "camp" for each in table.party)
        else Give(command, "inn", why="to rest at an inn"),
    )
    hungry = tuple(dict.fromkeys((*command.without, *those("without"))))
    apart = those("camp" if command.inn else "lodge")
    yield events.RestFinished("long", command.inn, hungry, apart, those("pass"))
    yield events.Slept(sleepers)
    yield events.Spent("", "supplies", paid)
    for who in sleepers:
        amount = command.momentum_for.get(who, command.momentum or 1)
        # Momentum past its top is no news after every night's sleep.
        yield events.Gained(who, "momentum", gained(table, who, "momentum", amount).amount)
    for who in hungry:
        yield from gain_stress(turn, who, STRESS_WITHOUT_SUPPLIES)
    yield gained(table, None, "tension", at_the_table(table))


def at_the_table(table: Table) -> int:
    """The GM and the players. One whose living characters are all away is not there."""
    if isinstance(players := table.settings["players"], int):
        return players
    sheets = table.characters.values()
    absent = {fold(each.player) for each in sheets if each.living and each.away}
    named = {
        fold(each.player)
        for each in sheets
        if each.player and (each.present or fold(each.player) not in absent)
    }
    return 1 + len(named) + sum(not each.player for each in table.party)


def _counted_characters(table: Table, step: Step) -> bool:
    finished = isinstance(step.full_command, FinishRest) and table.rest == "long"
    by_sheets = table.settings["players"] is None
    return finished and by_sheets and at_the_table(table) != 1 + len(table.party)


TENSION_BY_PLAYERS = Fix(2, "Tension now counts players, not characters", _counted_characters)


def _open(table: Table) -> Length:
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(BeginRest))
    return table.rest
