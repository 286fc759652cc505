"""The kinds of thing that a Daggerheart library holds, and how each is described."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict

from ledger.games.daggerheart.character import TIER_START_LEVELS
from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Bonuses,
    CharacterClass,
    Cost,
    PrintedCard,
    StatBlock,
    Tactics,
    Weapon,
)
from ledger.kit import Description, Listing, Shelf, listed

BONUS_LABELS = {
    "evasion": "Evasion",
    "armor": "Armor Score",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "attack": "attack rolls",
    "damage": "damage",
    "proficiency": "Proficiency",
}
HANDS = {0: "", 1: "one-handed", 2: "two-handed"}


def _describe_adversary(listing: Listing[StatBlock]) -> Description:
    block = listing.numbers
    tactics = block.tactics
    role = tactics.role.title()
    figures = [f"Difficulty {block.difficulty}", f"HP {block.hp}"]
    damage = _damage(tactics.damage, tactics.types) if tactics.damage else ""
    experiences = [f"{name} {bonus:+}" for name, bonus in tactics.experiences.items()]
    return Description(
        heading=f"tier {tactics.tier} {role}" if tactics.tier else role,
        figures=figures,
        lines=[
            _joined(*figures, f"Stress {block.stress}", f"Thresholds {block.thresholds}"),
            *_labelled("Attack", tactics.attack, tactics.weapon, tactics.range, damage),
            *_labelled("Experience", *experiences),
            *_applied(*_automatic_rules(tactics)),
        ],
        about=[
            f"Motives: {text}" if key == "motives" else text for key, text in listing.about.items()
        ],
        costs=_costs(tactics.features),
        tier=tactics.tier,
        keywords=[tactics.role],
    )


def _describe_weapon(listing: Listing[Weapon]) -> Description:
    weapon = listing.numbers
    figures = [weapon.trait.title(), _damage(weapon.damage, weapon.types, weapon.either)]
    rules = list(_bonuses(weapon.bonuses))
    if weapon.fixed:
        rules.append("dice that do not go by Proficiency")
    if weapon.powerful:
        rules.append("an extra damage die (the lowest is dropped)")
    return Description(
        heading=f"tier {weapon.tier} {'secondary' if weapon.secondary else 'primary'}",
        figures=figures,
        lines=[_joined(*figures, weapon.range, HANDS[weapon.hands]), *_applied(*rules)],
        tier=weapon.tier,
        keywords=[weapon.trait],
    )


def _describe_armor(listing: Listing[Armor]) -> Description:
    armor = listing.numbers
    figures = [f"Thresholds {armor.thresholds}", f"Score {armor.score}"]
    return Description(
        heading=f"tier {armor.tier}",
        figures=figures,
        lines=[_joined(*figures), *_applied(*_bonuses(armor.bonuses))],
        tier=armor.tier,
    )


def _describe_class(listing: Listing[CharacterClass]) -> Description:
    calling = listing.numbers
    return Description(
        heading=listed(calling.domains),
        figures=[f"Evasion {calling.evasion}", f"HP {calling.hp}"],
        costs=_costs(calling.features),
        keywords=calling.domains,
    )


def _describe_card(listing: Listing[PrintedCard]) -> Description:
    card = listing.numbers
    return Description(
        heading=" ".join(filter(None, [f"level {card.level}", card.domain, card.type])),
        figures=[f"Recall {card.recall}"],
        tier=1 + sum(card.level >= start for start in TIER_START_LEVELS),
        keywords=[card.domain],
    )


SHELVES = {
    "adversary": Shelf(
        StatBlock, describe=_describe_adversary, plural="adversaries", synonyms=["foe"], secret=True
    ),
    "weapon": Shelf(Weapon, describe=_describe_weapon),
    "armor": Shelf(Armor, describe=_describe_armor, plural="armor"),
    "class": Shelf(CharacterClass, describe=_describe_class, plural="classes"),
    "card": Shelf(PrintedCard, describe=_describe_card),
}


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _labelled(label: str, *parts: str) -> list[str]:
    """Return one line that lists the parts after a label, or no line if they are all empty."""
    return [f"{label}: {_joined(*parts)}"] if any(parts) else []


def _applied(*rules: str) -> list[str]:
    return _labelled("The ledger applies", *rules)


def _damage(roll: str, types: Sequence[str], either: bool = False) -> str:
    return f"{roll} {listed(types, 'or' if either else 'and')}"


def _costs(features: Mapping[str, Cost]) -> dict[str, str]:
    costs = {}
    for name, cost in features.items():
        amounts = asdict(cost).items()
        costs[name] = ", ".join(f"{amount} {what.title()}" for what, amount in amounts if amount)
    return costs


def _automatic_rules(tactics: Tactics) -> Iterator[str]:
    """Yield the rules of an adversary that the ledger applies without being asked."""
    if tactics.minion:
        yield f"Minion ({tactics.minion})"
    if tactics.horde:
        yield f"Horde ({tactics.horde})"
    if tactics.momentum:
        yield "Momentum"
    if tactics.direct:
        yield "direct damage in every attack" if tactics.always_direct else "direct damage"
    if tactics.resists:
        yield f"resistance to {listed(tactics.resists)} damage"
    if tactics.immune:
        yield f"immunity to {listed(tactics.immune)} damage"


def _bonuses(bonuses: Bonuses) -> Iterator[str]:
    for field, label in BONUS_LABELS.items():
        if bonus := getattr(bonuses, field):
            yield f"{bonus:+} {label}"
    for trait, bonus in bonuses.traits.items():
        yield f"{bonus:+} {trait.title()}"
