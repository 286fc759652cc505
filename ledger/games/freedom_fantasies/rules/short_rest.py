"""Rules for the short rest's benefit.

The benefit heals as much Damage as a character has Hit Points, and refills their resources. They
can have it only once between long rests, so it is never used unless their player or the GM says so.
"""

from collections.abc import Sequence

from ledger.games.freedom_fantasies.commands import FinishRest, PassRest, TakeBenefit
from ledger.games.freedom_fantasies.events.rests import BenefitTaken, RestChoiceMade, RestFinished
from ledger.games.freedom_fantasies.rules.guards import require_present, require_rest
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


@decides(TakeBenefit)
def take_benefit(turn: Turn[Table], command: TakeBenefit) -> Events:
    table = turn.table
    who = command.who
    if not table.roused and require_rest(table) == "long":
        raise Refusal(
            "this is a long rest, which gives more and does not use up the short-rest benefit.",
            f"If it is interrupted, {who} can take that benefit then.",
        )
    character = _require_unused_benefit(table, who)
    if not character.would_benefit:
        raise Refusal(
            f"{who} has nothing to regain.", "They keep the benefit for a later short rest."
        )
    if table.roused:
        # The interrupted long rest is over already, so there is no end to wait for.
        yield from give_benefit(table, [who])
    else:
        yield RestChoiceMade(who, "take", "short")


@admits(FinishRest)
def require_clear_choices(table: Table, command: FinishRest, typed: bool) -> None:
    """Refuse to finish a short rest if nobody has chosen, or if the GM contradicts a player."""
    if table.rest != "short" or command.resting:
        return
    if command.among == "willing" and awaits_first_choice(table):
        raise Refusal(
            f"{listed(undecided_characters(table))} could take the short rest's benefit, which "
            "comes once between long rests, and nobody has said who takes it.",
            Give(command, resting=[*undecided_characters(table), "all", "nobody"]),
            Suggest(TakeBenefit, "Or each player chooses", who=...),
        )
    takers = [character.name for character in table.party if character.choice == "take"]
    if command.among == "nobody" and takers:
        raise Refusal(
            f"{listed(takers)} chose to take the benefit.",
            Omit(command, "resting", why="to give it to them alone"),
            Suggest(PassRest, "For a change of mind", who=takers[0]),
        )


def finish_short_rest(table: Table, command: FinishRest) -> Events:
    """Give the benefit to those whom the GM names, and to those who chose it.

    If the rest is for everyone, those who made no choice get it too, but those who passed do not.
    """
    for_everyone = command.among in ("all", None) and not command.resting
    takers = list(command.resting)
    for character in table.party:
        is_willing = character.choice == "take" or (for_everyone and character.choice is None)
        if is_willing and character.would_benefit and character.name not in takers:
            takers.append(character.name)
    yield RestFinished("short")
    yield from give_benefit(table, takers)


def give_benefit(table: Table, names: Sequence[str]) -> Events:
    require_distinct(names)
    for who in names:
        character = _require_unused_benefit(table, who)
        yield BenefitTaken(who, healed=min(character.damage, character.sheet.hp))


def undecided_characters(table: Table) -> list[str]:
    """Return the names of those who could gain from a short rest, and have made no choice."""
    return [
        character.name
        for character in table.party
        if character.would_benefit and character.choice is None
    ]


def awaits_first_choice(table: Table) -> bool:
    """Return whether someone could gain from the short rest, and no player has chosen yet."""
    anyone_has_chosen = any(character.choice for character in table.party)
    return bool(undecided_characters(table)) and not anyone_has_chosen


def _require_unused_benefit(table: Table, who: str) -> Character:
    character = require_present(table, who)
    if not character.short_rest_ready:
        raise Refusal(
            f"{who} has had a short rest's benefit since the last long rest.",
            f"Leave {who} out. A long rest brings the benefit back.",
        )
    return character
