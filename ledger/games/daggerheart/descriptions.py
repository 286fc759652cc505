"""Gear, bonuses and stat blocks in words, for both answers and the table."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from ledger.games.daggerheart.character import Boon, HeldDice
from ledger.games.daggerheart.stat_blocks import PHYSICAL, Armor, Bonuses, Cost, Weapon
from ledger.games.daggerheart.state import Numbers, Owing, Staged
from ledger.kit import listed

UNTIL = {
    "": "",
    "rest": " until a rest",
    "long-rest": " until a long rest",
    "session": " until the session ends",
}
WITH_BONUSES = " (with gear and effects)"
BONUSES = {
    "evasion": "Evasion",
    "armor": "Armor Score",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "attack": "attack",
    "damage": "damage",
    "proficiency": "Proficiency",
}


def bonuses(given: Bonuses) -> Iterator[str]:
    yield from (
        f"{n:+} {label}" for field, label in BONUSES.items() if (n := getattr(given, field))
    )
    yield from (f"{n:+} {trait.title()}" for trait, n in given.traits.items())


def guards(resists: Iterable[str], immune: Iterable[str]) -> Iterator[str]:
    yield from (f"resists {each}" for each in resists)
    yield from (f"immune to {each}" for each in immune)


def boon(given: Boon | None) -> str:
    """In brackets, if there is anything."""
    parts = [*bonuses(given.bonuses), *guards(given.resists, given.immune)] if given else []
    return f" ({', '.join(parts)})" if parts else ""


def price(cost: Cost) -> str:
    return listed(f"{n} {what.title()}" for what, n in asdict(cost).items() if n) or "nothing"


def typed(dice: str, types: tuple[str, ...], either: bool = False) -> str:
    return dice if types in (PHYSICAL, ()) else f"{dice} {listed(types, 'or' if either else 'and')}"


def weapon(held: Weapon, proficiency: int) -> str:
    dice = typed(held.dice(proficiency), held.types, held.either)
    return ", ".join(filter(None, (held.trait.title(), held.range, dice, *bonuses(held.bonuses))))


def armor(worn: Armor) -> str:
    return ", ".join((f"base {worn.thresholds}", f"score {worn.score}", *bonuses(worn.bonuses)))


def dice(held: HeldDice) -> str:
    if any(held.faces):
        return f"d{held.sides} showing {listed(held.faces)}"
    return f"{len(held.faces)}d{held.sides}".removeprefix("1" * (len(held.faces) == 1))


def sourced(terms: Iterable[tuple[str, str]]) -> str:
    return listed(f"{text}{f' from {source}' * bool(source)}" for source, text in terms)


def summed(terms: Iterable[tuple[str, str]]) -> str:
    """Several terms as one roll, as in 1d8+3."""
    parts = [
        part for _, text in terms for part in re.findall(r"[+-]?[^+-]+", text.replace(" ", ""))
    ]
    flat = sum(int(part) for part in parts if part.lstrip("+-").isdecimal())
    rolled = "".join(
        part if part[0] in "+-" else f"+{part}" for part in parts if "d" in part.lower()
    )
    return (rolled + f"{flat:+}" * bool(flat)).lstrip("+")


def owed(owing: Owing) -> str:
    """A hit's damage as far as the players know it, as in "1d8+3 critical"."""
    amount = summed(owing.terms)
    if rolled := owing.rolled:
        totals = {rolled.against(target, owing) for target in owing.targets}
        amount = " or ".join(map(str, sorted(totals)))
    return f"{amount} critical".lstrip() if owing.critical else amount


def tactics(numbers: Numbers) -> Iterator[str]:
    """How an adversary fights just now."""
    how = numbers.tactics
    if numbers.to_hit is not None:
        yield f"difficulty {numbers.to_hit}"
    if numbers.limits:
        yield f"thresholds {numbers.limits}"
    if how.attack:
        yield f"attack {how.attack}"
    if numbers.damage:
        yield f"{'direct ' * how.direct}damage {typed(numbers.damage, how.types)}"
    if how.minion:
        yield f"Minion ({how.minion})"
    if how.horde:
        yield f"Horde ({how.horde})"
    if how.momentum:
        yield "Momentum"
    yield from guards(how.resists, how.immune)


def block(numbers: Numbers) -> str:
    return listed((f"{numbers.hp.max} HP", f"{numbers.stress.max} Stress", *tactics(numbers)))


def roster(staged: Iterable[Staged]) -> str:
    return listed(f"{each.count} × {each.name}" if each.count > 1 else each.name for each in staged)
