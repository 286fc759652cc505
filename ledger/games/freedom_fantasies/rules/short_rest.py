"""Rules for the short rest."""

from collections.abc import Sequence

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.commands import FinishRest
from ledger.games.freedom_fantasies.events.rests import BenefitTaken, Chose
from ledger.games.freedom_fantasies.rules.guards import _open, present
from ledger.games.freedom_fantasies.state import Character, Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    decides,
    listed,
    require_distinct,
)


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
    yield from _benefits(table, [who]) if table.roused else [Chose(who, "take", "short")]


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
        yield BenefitTaken(who, min(character.damage, character.sheet.hp))
