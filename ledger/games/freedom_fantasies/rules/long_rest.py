"""Rules for the long rest."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.freedom_fantasies.events.resources import Gained, Spent
from ledger.games.freedom_fantasies.events.rests import Chose, RestFinished, Slept
from ledger.games.freedom_fantasies.rules.damage_and_stress import gain_stress
from ledger.games.freedom_fantasies.rules.guards import present
from ledger.games.freedom_fantasies.rules.resources import gained
from ledger.games.freedom_fantasies.state import Choice, Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    counted,
    decides,
    fold,
    listed,
    require_distinct,
)

STRESS_WITHOUT_SUPPLIES = 4
BEDS: tuple[Choice, ...] = ("camp", "lodge", "without")


def _bed_down(table: Table, who: str, choice: Choice) -> Events:
    if table.rest != "long":
        raise Refusal(
            "that is for a long rest, and none is under way.",
            Suggest(FinishRest) if table.rest else Suggest(BeginRest, length="long"),
        )
    yield Chose(present(table, who).name, choice, "long")


@decides(commands.Camp)
def camp(turn: Turn[Table], command: commands.Camp) -> Events:
    return _bed_down(turn.table, command.who, "camp")


@decides(commands.Lodge)
def lodge(turn: Turn[Table], command: commands.Lodge) -> Events:
    return _bed_down(turn.table, command.who, "lodge")


@decides(commands.GoWithout)
def go_without(turn: Turn[Table], command: commands.GoWithout) -> Events:
    return _bed_down(turn.table, command.who, "without")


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
    yield RestFinished("long", command.inn, hungry, apart, those("pass"))
    yield Slept(sleepers)
    yield Spent("", "supplies", paid)
    for who in sleepers:
        amount = command.momentum_for.get(who, command.momentum or 1)
        # Momentum past its top is no news after every night's sleep.
        yield Gained(who, "momentum", gained(table, who, "momentum", amount).amount)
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
