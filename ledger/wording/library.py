"""A library's listings in the game's words."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct, structs

from ledger.core.text import counted, listed
from ledger.games.daggerheart import stat_blocks
from ledger.mechanics.library import Listing
from projections.library import tier_of

PLURALS = {"adversary": "adversaries", "armor": "armor", "class": "classes"}
RAISED = {
    "evasion": "Evasion",
    "armor": "Armor Score",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "attack": "attack rolls",
    "damage": "damage",
    "proficiency": "Proficiency",
}


def plural(kind: str) -> str:
    return PLURALS.get(kind, kind + "s")


def counts(by_kind: Mapping[str, int]) -> str:
    return listed(counted(n, kind, plural(kind)) for kind, n in by_kind.items() if n) or "nothing"


def as_json(listing: Listing[Any]) -> dict[str, Any]:
    """With every field, though the stored form leaves out those at their defaults."""

    def whole(value: Any) -> Any:
        fields = structs.asdict(value) if isinstance(value, Struct) else value
        return {k: whole(v) for k, v in fields.items()} if isinstance(fields, dict) else value

    return {**whole(listing), "tier": tier_of(listing)}


def heading(listing: Listing[Any]) -> str:
    match listing.numbers:
        case stat_blocks.StatBlock(tactics=tactics):
            return f"tier {tactics.tier} " * bool(tactics.tier) + tactics.role.title()
        case stat_blocks.Weapon(tier=tier, secondary=secondary):
            return f"tier {tier} {'secondary' if secondary else 'primary'}"
        case stat_blocks.Armor(tier=tier):
            return f"tier {tier}"
        case stat_blocks.Calling(domains=domains):
            return listed(domains)
        case stat_blocks.PrintedCard(level=level, domain=domain, type=type):
            return " ".join(filter(None, [f"level {level}", domain, type]))
    return ""


def figures(listing: Listing[Any]) -> list[str]:
    """The few numbers that tell it from its neighbours in a list."""
    match numbers := listing.numbers:
        case stat_blocks.StatBlock():
            return [f"Difficulty {numbers.difficulty}", f"HP {numbers.hp}"]
        case stat_blocks.Weapon():
            return [numbers.trait.title(), _damage(numbers.damage, numbers.types, numbers.either)]
        case stat_blocks.Armor():
            return [f"Thresholds {numbers.thresholds}", f"Score {numbers.score}"]
        case stat_blocks.Calling():
            return [f"Evasion {numbers.evasion}", f"HP {numbers.hp}"]
        case stat_blocks.PrintedCard():
            return [f"Recall {numbers.recall}"]
    return []


def lines(listing: Listing[Any]) -> Iterator[str]:
    """All of its numbers, and what the ledger applies by itself."""
    numbers, first = listing.numbers, figures(listing)
    applied = list(_bonuses(getattr(numbers, "bonuses", stat_blocks.Bonuses())))
    rest: list[str] = []
    if isinstance(numbers, stat_blocks.StatBlock):
        first += [f"Stress {numbers.stress}", f"Thresholds {numbers.thresholds}"]
        rest, applied = list(_tactics(numbers.tactics)), list(_habits(numbers.tactics))
    elif isinstance(numbers, stat_blocks.Weapon):
        first += [numbers.range, ("", "one-handed", "two-handed")[numbers.hands]]
        if numbers.fixed:
            applied.append("dice that do not go by Proficiency")
        applied += ["an extra damage die (the lowest is dropped)"] * numbers.powerful
    yield ", ".join(filter(None, first))
    yield from rest
    if applied:
        yield f"The ledger applies: {', '.join(applied)}"


def feature(listing: Listing[Any], name: str) -> str:
    """Its name, with its form and its cost."""
    costs = getattr(getattr(listing.numbers, "tactics", listing.numbers), "features", {})
    price = structs.asdict(costs.get(name, stat_blocks.Cost())).items()
    notes = [listing.forms.get(name), *(f"{n} {what.title()}" for what, n in price if n)]
    return f"{name} ({', '.join(filter(None, notes))})" if any(notes) else name


def _damage(roll: str, types: tuple[str, ...], either: bool = False) -> str:
    return f"{roll} {listed(types, 'or' if either else 'and')}"


def _tactics(tactics: stat_blocks.Tactics) -> Iterator[str]:
    damage = tactics.damage and _damage(tactics.damage, tactics.types)
    if parts := list(filter(None, [tactics.attack, tactics.weapon, tactics.range, damage])):
        yield f"Attack: {', '.join(parts)}"
    if tactics.experiences:
        yield "Experience: " + ", ".join(f"{name} {n:+}" for name, n in tactics.experiences.items())


def _habits(tactics: stat_blocks.Tactics) -> Iterator[str]:
    for has, words in (
        (tactics.minion, f"Minion ({tactics.minion})"),
        (tactics.horde, f"Horde ({tactics.horde})"),
        (tactics.momentum, "Momentum"),
        (tactics.direct, f"direct damage{' in every attack' * tactics.always_direct}"),
        (tactics.resists, f"resistance to {listed(tactics.resists)} damage"),
        (tactics.immune, f"immunity to {listed(tactics.immune)} damage"),
    ):
        if has:
            yield words


def _bonuses(bonuses: stat_blocks.Bonuses) -> Iterator[str]:
    yield from (f"{n:+} {words}" for key, words in RAISED.items() if (n := getattr(bonuses, key)))
    yield from (f"{n:+} {trait.title()}" for trait, n in bonuses.traits.items())
