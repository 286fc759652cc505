"""Rules for Damage and Stress."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.events.damage import DamageTaken, Healed, StoryEnded, Wounded
from ledger.games.freedom_fantasies.events.resources import StressGained, StressLost
from ledger.games.freedom_fantasies.rules.guards import in_the_story
from ledger.games.freedom_fantasies.state import MOST_STRESS, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, notation


def _maybe_end(table: Table, who: str) -> Events:
    character = table.characters[who]
    if character.living and character.damage > 2 * character.sheet.hp:
        yield StoryEnded(who, "Damage above twice their HP")
    elif character.living and character.stress > MOST_STRESS:
        yield StoryEnded(who, f"Stress above {MOST_STRESS}")


@decides(commands.Damage)
def damage(turn: Turn[Table], command: commands.Damage) -> Events:
    who, was = command.who, in_the_story(turn.table, command.who).state
    if turn.table.rest and not turn.table.characters[who].away:
        raise Refusal(
            f"a {turn.table.rest} rest is under way, and nobody takes Damage during one.",
            Suggest(commands.InterruptRest),
            Suggest(commands.FinishRest),
        )
    yield DamageTaken(who, *_amount(turn, command))
    yield from _maybe_end(turn.table, who)
    if was != turn.table.characters[who].state == "wounded":
        yield Wounded(who)


@decides(commands.Heal)
def heal(turn: Turn[Table], command: commands.Heal) -> Events:
    taken = in_the_story(turn.table, command.who).damage
    amount, working = _amount(turn, command)
    yield Healed(command.who, min(amount, taken), working)


def _amount(turn: Turn[Table], command: commands.Damage) -> notation.Result:
    expression = notation.parse(command.amount)
    if not expression.terms and expression.constant < 1:
        raise Refusal(
            f"the amount must be at least 1, not {expression.constant}.", "Give a number, or dice."
        )
    total, working = expression.roll(turn.dice)
    return notation.Result(max(0, total), working)


@decides(commands.Mark)
def mark(turn: Turn[Table], command: commands.Mark) -> Events:
    yield from gain_stress(turn, in_the_story(turn.table, command.who).name, command.amount)


def gain_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    yield StressGained(who, "stress", amount)
    yield from _maybe_end(turn.table, who)


@decides(commands.Clear)
def clear(turn: Turn[Table], command: commands.Clear) -> Events:
    yield StressLost(
        command.who, "stress", min(command.amount, in_the_story(turn.table, command.who).stress)
    )
