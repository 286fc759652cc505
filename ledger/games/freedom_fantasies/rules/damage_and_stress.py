"""Rules for Damage and Stress, which both count up from 0.

A character with more Damage than Hit Points is wounded. Their story ends when their Damage is more
than twice their Hit Points, or their Stress is more than 20.
"""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.damage import DamageTaken, Healed, StoryEnded, Wounded
from ledger.games.freedom_fantasies.events.resources import StressGained, StressLost
from ledger.games.freedom_fantasies.rules.guards import require_in_story
from ledger.games.freedom_fantasies.state import MAX_STRESS, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, notation


@decides(commands.Damage)
def take_damage(turn: Turn[Table], command: commands.Damage) -> Events:
    who = command.who
    before = require_in_story(turn.table, who)
    if turn.table.rest and not before.away:
        raise Refusal(
            f"a {turn.table.rest} rest is under way, and nobody takes Damage during one.",
            Suggest(commands.InterruptRest),
            Suggest(commands.FinishRest),
        )
    amount, working = _roll_amount(turn, command)
    yield DamageTaken(who, amount, working)
    yield from end_story_if_overwhelmed(turn.table, who)
    after = turn.table.characters[who]
    if after.state == "wounded" and before.state != "wounded":
        yield Wounded(who)


@decides(commands.Heal)
def heal(turn: Turn[Table], command: commands.Heal) -> Events:
    character = require_in_story(turn.table, command.who)
    amount, working = _roll_amount(turn, command)
    yield Healed(command.who, min(amount, character.damage), working)


def _roll_amount(turn: Turn[Table], command: commands.Damage) -> tuple[int, str]:
    """Roll any dice in the command's amount. A rolled total below 0 counts as 0."""
    expression = notation.parse(command.amount)
    if not expression.terms and expression.constant < 1:
        raise Refusal(
            f"the amount must be at least 1, not {expression.constant}.", "Give a number, or dice."
        )
    total, working = expression.roll(turn.dice)
    return max(0, total), working


@decides(commands.Mark)
def mark_stress(turn: Turn[Table], command: commands.Mark) -> Events:
    require_in_story(turn.table, command.who)
    yield from gain_stress(turn, command.who, command.amount)


def gain_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    yield StressGained(who, "stress", amount)
    yield from end_story_if_overwhelmed(turn.table, who)


@decides(commands.Clear)
def clear_stress(turn: Turn[Table], command: commands.Clear) -> Events:
    character = require_in_story(turn.table, command.who)
    yield StressLost(command.who, "stress", min(command.amount, character.stress))


def end_story_if_overwhelmed(table: Table, who: str) -> Events:
    character = table.characters[who]
    if not character.living:
        return
    # The cause is stored in the event, so its words must not change.
    if character.damage > 2 * character.sheet.hp:
        yield StoryEnded(who, "Damage above twice their HP")
    elif character.stress > MAX_STRESS:
        yield StoryEnded(who, f"Stress above {MAX_STRESS}")
