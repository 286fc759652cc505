"""What a `damage` command is of, and its one roll for all who were hit."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.core import limits
from ledger.dice.notation import parse
from ledger.games.daggerheart import commands
from ledger.games.daggerheart.blocks import DamageType
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events.tracks import DamageTaken
from ledger.games.daggerheart.rules import held
from ledger.games.daggerheart.rules.standing import numbers
from ledger.games.daggerheart.state import Table
from ledger.kit import Omit, Refusal, Suggest, Turn, listed, signed
from ledger.mechanics.targets import named


class Source(NamedTuple):
    targets: tuple[str, ...]
    terms: tuple[tuple[str, str], ...]
    types: tuple[DamageType, ...]
    critical: tuple[str, ...]
    direct: bool
    by: str
    settles: dict[str, tuple[str, ...]]  # by attacker, the targets; none means all
    block: bool = False  # the terms are an adversary's own
    rises: bool = False  # the attacker's rising dice count


def source_of(table: Table, command: Damage) -> Source:
    source = _owed(table, command) if command.is_owed else _given(table, command)
    terms = (*source.terms, *(("bonus", text) for text in command.bonus))
    parsed = [parse(text) for _, text in terms]
    if sum(term.dice for each in parsed for term in each.terms) > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Give fewer bonus dice.")
    if not parsed[0].terms and parsed[0].constant < 0:
        raise Refusal(
            "damage cannot be negative.",
            Suggest(commands.Clear, "To heal", who=source.targets[0], track="hp", amount=...),
        )
    if command.critical and not any(each.terms for each in parsed):
        raise Refusal(
            "critical damage adds the dice's maximum, so it needs dice.", "Give them: 2d8+3"
        )
    return source._replace(
        terms=terms,
        types=types_of(command.type) or source.types,
        critical=source.targets if command.critical else source.critical,
    )


def _given(table: Table, command: Damage) -> Source:
    """An amount for a target settles the latest that was owed to it."""
    targets = named(command)
    settles: dict[str, tuple[str, ...]] = {}
    for who in targets:
        owing = [by for by, each in table.owed.items() if who in each.targets]
        for by in [each for each in owing if command.by in (None, each)][-1:]:
            settles[by] = (*settles.get(by, ()), who)
    by = command.by or (next(iter(settles)) if len(settles) == 1 else "")
    return Source(targets, (("", command.amount),), (), (), command.direct, by, settles)


def _owed(table: Table, command: Damage) -> Source:
    by, only = command.by or "", named(command)
    owing = table.pending.get(by)
    if owing is None or not set(only) <= set(owing.targets):
        whose = f" by {by}" * bool(by) + f" to {listed(only)}" * bool(only)
        raise Refusal(
            f"no damage is owed{whose}.",
            "A hit leaves it owed, if the attacker's damage is known.",
            Suggest(Damage, "To deal some", who=only[0] if only else ..., amount=...),
        )
    terms, types, direct = owing.terms, owing.types, command.direct
    source = Source(only or owing.targets, terms, types, owing.critical, direct, by, {by: only})
    if by in table.foes:
        block = numbers(table, by)
        extra = (
            (name, f"{n:+}") for name, boon in block.boons.items() if (n := boon.bonuses.damage)
        )
        own = "its Horde at half HP" if block.thinned else "its stat block"
        source = source._replace(
            terms=(*(terms or [(own, block.damage or "0")]), *extra),
            types=types or block.tactics.types,
            direct=direct or (block.tactics.direct and not terms),
            block=True,
        )
    else:
        dice = held.rising(table, by).items()
        rising = ((name, f"{die.faces[0]:+}") for name, die in dice)
        source = source._replace(terms=(*terms, *rising), rises=True)
    if not command.amount:
        return source
    if parse(command.amount).terms:
        return source._replace(terms=(("", command.amount), *source.terms[1:]))
    if command.bonus:
        cause = f"{command.amount} is the final total, so more would change nothing."
        raise Refusal(cause, Omit(command, "bonus", why="and count it in the total"))
    return source._replace(terms=(("", command.amount),), critical=())


def roll(
    turn: Turn[Table], command: Damage, source: Source, spent: Sequence[held.Taken]
) -> list[DamageTaken]:
    """What each target is dealt. A critical adds the most that the dice that count can show."""
    is_theirs = command.is_owed and source.by in turn.table.characters
    role = f"{source.by}'s damage" if is_theirs else "damage"
    total, most, working = 0, 0, ""
    for at, (name, text) in enumerate(source.terms):
        expression = parse(text)
        value, shown = expression.roll(turn.dice, role)
        total, most = total + value, most + expression.dice_maximum
        if not at:
            working = shown or str(value) * bool(source.terms[1:] or spent)
        else:
            shown = f" + {shown}".replace("+ -", "-") if shown else signed(value)
            working += f"{shown} {'' if source.block and name != 'bonus' else name}".rstrip()
    for die in spent:
        total += (value := held.value(turn, die))
        working += f"{signed(value)} {die[1]}"
    sourced = () if source.block or not source.terms[0][0] else source.terms
    hits: list[DamageTaken] = []
    for who in source.targets:
        extra = most * (who in source.critical)
        dealt = max(0, total + extra)
        told = working + f"{signed(extra)} critical" * bool(extra)
        hits.append(
            DamageTaken(
                who,
                dealt,
                dealt,
                working=told,
                direct=source.direct,
                by=source.by,
                types=source.types,
                terms=() if hits else sourced,
            )
        )
    return hits
