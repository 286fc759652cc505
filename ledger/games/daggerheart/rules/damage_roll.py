"""What a `damage` command is of, and its one roll for all who were hit."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events.attacks import HitSettled
from ledger.games.daggerheart.events.tracks import DamageTaken
from ledger.games.daggerheart.rules import held_dice
from ledger.games.daggerheart.rules.guards import numbers
from ledger.games.daggerheart.rules.pending_hits import place_of, waiting_hit
from ledger.games.daggerheart.stat_blocks import DamageType
from ledger.games.daggerheart.state import DamageRoll, Owing, Pending, Table
from ledger.kit import Events, Omit, Refusal, Suggest, Turn, limits, notation, signed, targets_of


class Kind(NamedTuple):
    types: tuple[DamageType, ...] = ()
    direct: bool = False


class Source(NamedTuple):
    targets: tuple[str, ...]
    terms: tuple[tuple[str, str], ...]
    critical: tuple[str, ...]
    by: str
    kinds: dict[str, Kind]  # by target
    settles: dict[str, Pending]  # by target, the hit that an amount settles
    owed: Pending | None = None  # the hit whose damage is rolled
    block: bool = False  # the terms are an adversary's own
    rises: bool = False  # the attacker's rising dice count
    bystanders: tuple[str, ...] = ()  # targets of an amount whom `by` did not hit

    @property
    def earlier(self) -> DamageRoll | None:
        """The hit's roll, if another of its targets has taken it already."""
        return self.owed.owing.rolled if self.owed else None


def source_of(table: Table, command: Damage) -> Source:
    source = _owed(table, command) if command.is_owed else _given(table, command)
    terms = (*source.terms, *(("bonus", text) for text in command.bonus))
    parsed = [notation.parse(text) for _, text in terms]
    if sum(term.dice for each in parsed for term in each.terms) > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Give fewer bonus dice.")
    if not source.earlier and not parsed[0].terms and parsed[0].constant < 0:
        raise Refusal(
            "damage cannot be negative.",
            Suggest(commands.Clear, "To heal", who=source.targets[0], track="hp", amount=...),
        )
    if command.critical and not source.earlier and not any(each.terms for each in parsed):
        raise Refusal(
            "critical damage adds the dice's maximum, so it needs dice.", "Give them: 2d8+3"
        )
    kinds = {
        who: Kind(types_of(command.type) or kind.types, command.direct or kind.direct)
        for who, kind in source.kinds.items()
    }
    return source._replace(
        terms=terms,
        kinds=kinds,
        critical=source.targets if command.critical else source.critical,
    )


def _kind_of(table: Table, hit: Pending) -> Kind:
    owing = hit.owing
    if owing.rolled:
        return Kind(owing.types, owing.rolled.direct)
    if hit.by not in table.foes:
        return Kind(owing.types)
    tactics = numbers(table, hit.by).tactics
    is_standard = not owing.terms
    direct = tactics.always_direct or (tactics.direct and is_standard)
    return Kind(owing.types or tactics.types, direct)


def _given(table: Table, command: Damage) -> Source:
    """An amount for a target settles the latest hit on it, and is of that hit's kind."""
    targets, settles = targets_of(command), command.settles(table)
    kinds = dict.fromkeys(targets, Kind())
    if command.from_hit:
        kinds |= {who: _kind_of(table, hit) for who, hit in settles.items()}
    attackers = {hit.by for hit in settles.values()}
    by = command.by or (attackers.pop() if len(attackers) == 1 else "")
    source = Source(targets, (("", command.amount),), (), by, kinds, settles)
    if command.from_hit and not command.by:
        return source._replace(bystanders=tuple(who for who in targets if who not in settles))
    return source


def _owed(table: Table, command: Damage) -> Source:
    hit = waiting_hit(table, command)
    by, terms, targets = hit.by, hit.owing.terms, targets_of(command) or hit.owing.targets
    kinds = dict.fromkeys(targets, _kind_of(table, hit))
    source = Source(targets, terms, hit.owing.critical, by, kinds, {}, hit)
    if by in table.foes:
        block = numbers(table, by)
        extra = (
            (name, f"{n:+}") for name, boon in block.boons.items() if (n := boon.bonuses.damage)
        )
        own = "its Horde at half HP" if block.thinned else "its stat block"
        source = source._replace(
            terms=(*(terms or [(own, block.damage or "0")]), *extra), block=True
        )
    elif not source.earlier:
        dice = held_dice.rising(table, by).items()
        rising = ((name, f"{die.faces[0]:+}") for name, die in dice)
        source = source._replace(terms=(*terms, *rising), rises=True)
    if not command.amount or source.earlier:
        return source
    if notation.parse(command.amount).terms:
        return source._replace(terms=(("", command.amount), *source.terms[1:]))
    if command.bonus:
        cause = f"{command.amount} is the final total, so more would change nothing."
        raise Refusal(cause, Omit(command, "bonus", why="and count it in the total"))
    return source._replace(terms=(("", command.amount),), critical=())


def roll(
    turn: Turn[Table], command: Damage, source: Source, spent: Sequence[held_dice.Taken]
) -> DamageRoll:
    """Roll the damage. If another target has taken it already, only what is added is rolled."""
    is_theirs = command.is_owed and source.by in turn.table.characters
    role = f"{source.by}'s damage" if is_theirs else "damage"
    terms, (total, most, working) = source.terms, (0, 0, "")
    if earlier := source.earlier:
        terms = tuple(("bonus", text) for text in command.bonus)
        total, most, working = earlier.total, earlier.most, earlier.working or str(earlier.total)
    for at, (name, text) in enumerate(terms):
        expression = notation.parse(text)
        value, shown = expression.roll(turn.dice, role)
        total, most = total + value, most + expression.dice_maximum
        if not (at or earlier):
            working = shown or str(value) * bool(terms[1:] or spent)
        else:
            shown = f" + {shown}".replace("+ -", "-") if shown else signed(value)
            working += f"{shown} {'' if source.block and name != 'bonus' else name}".rstrip()
    for die in spent:
        total += (value := held_dice.value(turn, die))
        working += f"{signed(value)} {die[1]}"
    return DamageRoll(total, most, working, source.kinds[source.targets[0]].direct)


def dealt(source: Source, rolled: DamageRoll) -> list[DamageTaken]:
    """What each target is dealt. A critical adds the most that the dice that count can show."""
    is_sourced = source.terms[0][0] and not (source.block or source.earlier)
    hits: list[DamageTaken] = []
    for who in source.targets:
        extra = rolled.most if who in source.critical else 0
        amount, kind = max(0, rolled.total + extra), source.kinds[who]
        hits.append(
            DamageTaken(
                who,
                amount,
                amount,
                working=rolled.working + (f"{signed(extra)} critical" if extra else ""),
                direct=kind.direct,
                by="" if who in source.bystanders else source.by,
                types=kind.types,
                terms=source.terms if is_sourced and not hits else (),
            )
        )
    return hits


def settle(turn: Turn[Table], command: Damage, source: Source, rolled: DamageRoll) -> Events:
    """End the hits that this was the damage of. Any other targets will take the same roll."""
    if hit := source.owed:
        only, owing = targets_of(command), turn.table.owed[hit.by][hit.place - 1].owing
        others = tuple(name for name in owing.targets if only and name not in only)
        left = _left_for(others, owing, command, source, rolled) if others else None
        yield HitSettled(hit.by, only, place_of(turn.table, hit.by, hit.place), left)
    settled: dict[tuple[str, int], list[str]] = {}
    for who, hit in source.settles.items():
        settled.setdefault((hit.by, hit.place), []).append(who)
    # The latest first, so that no hit's place changes before it is reached.
    for by, place in sorted(settled, key=lambda key: -key[1]):
        yield HitSettled(by, tuple(settled[by, place]), place_of(turn.table, by, place))


def _left_for(
    others: tuple[str, ...], owing: Owing, command: Damage, source: Source, rolled: DamageRoll
) -> Owing:
    if source.earlier:
        return replace(owing, targets=others)
    critical = others if command.critical else owing.critical
    types = source.kinds[source.targets[0]].types
    return Owing(others, owing.terms, types, critical, rolled)
