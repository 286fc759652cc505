"""The sheet, Damage, Stress and resources."""

from msgspec.structs import replace

from ledger.games.freedom_fantasies import commands, events
from ledger.games.freedom_fantasies.rules.guards import in_the_story, present
from ledger.games.freedom_fantasies.state import (
    MOST_STRESS,
    RESOURCES,
    Sheet,
    Table,
)
from ledger.kit import (
    Events,
    Give,
    Refusal,
    Suggest,
    Turn,
    characters,
    decides,
    limits,
    notation,
    relative_numbers,
    require_new,
)


def _maybe_end(table: Table, who: str) -> Events:
    character = table.characters[who]
    if character.living and character.damage > 2 * character.sheet.hp:
        yield events.StoryEnded(who, "Damage above twice their HP")
    elif character.living and character.stress > MOST_STRESS:
        yield events.StoryEnded(who, f"Stress above {MOST_STRESS}")


def _filled(sheet: Sheet, command: commands.SheetFields) -> Sheet:
    abilities = characters.merged(sheet.abilities, command.abilities, "ability")
    return replace(
        characters.filled(sheet, relative_numbers.as_values(command, sheet), "hp", *RESOURCES),
        abilities=abilities,
    )


@decides(commands.Add)
def add(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    if command.hp is None:
        raise Refusal(f"{command.name} needs Hit Points.", Give(command, "hp"))
    yield events.CharacterAdded(
        command.name, _filled(Sheet(0), command), command.player or "", turn.number
    )


@decides(commands.Set)
def set_sheet(turn: Turn[Table], command: commands.Set) -> Events:
    who, old = command.who, turn.table.characters[command.who]
    if changed := characters.given(command):
        yield events.SheetChanged(
            who, _filled(old.sheet, command), command.player or old.player, tuple(changed)
        )
        yield from _maybe_end(turn.table, who)
    yield from characters.rename(turn.table, who, command.name)


@decides(commands.Damage)
def damage(turn: Turn[Table], command: commands.Damage) -> Events:
    who, was = command.who, in_the_story(turn.table, command.who).state
    if turn.table.rest and not turn.table.characters[who].away:
        raise Refusal(
            f"a {turn.table.rest} rest is under way, and nobody takes Damage during one.",
            Suggest(commands.InterruptRest),
            Suggest(commands.FinishRest),
        )
    yield events.DamageTaken(who, *_amount(turn, command))
    yield from _maybe_end(turn.table, who)
    if was != turn.table.characters[who].state == "wounded":
        yield events.Wounded(who)


@decides(commands.Heal)
def heal(turn: Turn[Table], command: commands.Heal) -> Events:
    taken = in_the_story(turn.table, command.who).damage
    amount, working = _amount(turn, command)
    yield events.Healed(command.who, min(amount, taken), working)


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
    yield events.StressGained(who, "stress", amount)
    yield from _maybe_end(turn.table, who)


@decides(commands.Clear)
def clear(turn: Turn[Table], command: commands.Clear) -> Events:
    yield events.StressLost(
        command.who, "stress", min(command.amount, in_the_story(turn.table, command.who).stress)
    )


def _held(table: Table, who: str | None, resource: str) -> tuple[int, int]:
    if who is None:
        return getattr(table, resource), limits.NUMBER
    character = in_the_story(table, who)
    return character.has(resource), character.limit(resource)


def gained(table: Table, who: str | None, resource: str, amount: int) -> events.Gained:
    have, limit = _held(table, who, resource)
    fits = min(amount, limit - have)
    return events.Gained(who or "", resource, fits, amount - fits)


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield gained(turn.table, command.owner(), command.resource, command.amount)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    who, resource = command.owner(), command.resource
    if who:
        present(turn.table, who)
    have, _ = _held(turn.table, who, resource)
    cause = f"{who or 'the table'} has {have} {resource.title()}, and this takes {command.amount}."
    hint = Suggest(
        commands.Gain, "If the paper says otherwise", who=who, resource=resource, amount=...
    )
    yield events.Spent(who or "", resource, turn.afford(command.amount, have, cause, hint))
