"""Describes each kind of thing in the library, for `library list` and `library show`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from ledger.games.daggerheart import descriptions, step_words
from ledger.games.daggerheart.character import tier_of
from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Beastform,
    Bonuses,
    CharacterClass,
    Cost,
    Environment,
    Heritage,
    Loot,
    Mechanics,
    PrintedCard,
    StatBlock,
    Subclass,
    Tactics,
    Weapon,
)
from ledger.kit import Description, Listing, counted, listed

BONUS_LABELS = {
    "evasion": "Evasion",
    "armor": "Armor Score",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "attack": "attack rolls",
    "damage": "damage",
    "proficiency": "Proficiency",
}
CARD_PLACES = {"": "", "vault": "it works from the vault", "beside": "it takes no loadout place"}
HANDS = {0: "", 1: "one-handed", 2: "two-handed"}


def _describe_adversary(listing: Listing[StatBlock]) -> Description:
    block = listing.numbers
    tactics = block.tactics
    role = tactics.role.title()
    figures = [f"Difficulty {block.difficulty}", f"HP {block.hp}"]
    stats = _stats(
        Difficulty=block.difficulty, HP=block.hp, Stress=block.stress, Thresholds=block.thresholds
    )
    damage = _damage(tactics.damage, tactics.types) if tactics.damage else ""
    experiences = [f"{name} {bonus:+}" for name, bonus in tactics.experiences.items()]
    return Description(
        heading=f"tier {tactics.tier} {role}" if tactics.tier else role,
        figures=figures,
        lines=[
            _joined(*_figures(stats)),
            *_labelled("Attack", tactics.attack, tactics.weapon, tactics.range, damage),
            *_labelled("Experience", *experiences),
        ],
        stats=stats,
        small_print=_applied(*_automatic_rules(tactics), *_steps(tactics.mechanics)),
        about=_about(listing),
        costs=_costs(tactics.features),
        tier=tactics.tier,
        role=role,
    )


def _describe_weapon(listing: Listing[Weapon]) -> Description:
    weapon = listing.numbers
    damage = _damage(weapon.damage, weapon.types, weapon.either)
    stats = _stats(
        Trait=weapon.trait.title(), Damage=damage, Range=weapon.range, Burden=HANDS[weapon.hands]
    )
    role = "secondary" if weapon.secondary else "primary"
    rules = [*_bonuses(weapon.bonuses), *_steps(weapon.mechanics)]
    if weapon.fixed:
        rules.append("dice that do not go by Proficiency")
    if weapon.powerful:
        rules.append("an extra damage die (the lowest is dropped)")
    return Description(
        heading=f"tier {weapon.tier} {role}",
        figures=[weapon.trait.title(), damage],
        lines=[_joined(*stats.values())],
        stats=stats,
        small_print=_applied(*rules),
        role=role.title(),
        tier=weapon.tier,
        keywords=[weapon.trait],
    )


def _describe_armor(listing: Listing[Armor]) -> Description:
    armor = listing.numbers
    stats = _stats(Thresholds=armor.thresholds, Score=armor.score)
    return Description(
        heading=f"tier {armor.tier}",
        figures=_figures(stats),
        stats=stats,
        small_print=_applied(*_bonuses(armor.bonuses), *_steps(armor.mechanics)),
        tier=armor.tier,
    )


def _describe_class(listing: Listing[CharacterClass]) -> Description:
    calling = listing.numbers
    stats = _stats(Evasion=calling.evasion, HP=calling.hp)
    figures = _figures(stats)
    traits = (f"{trait.title()} {value:+}" for trait, value in calling.suggested_traits.items())
    return Description(
        heading=listed(calling.domains),
        figures=figures,
        lines=[
            _joined(*figures),
            *_labelled("Subclasses", *calling.subclasses),
            *_labelled("Suggested traits", *traits),
            *_labelled("Suggested gear", *calling.suggested_gear),
        ],
        stats=stats,
        small_print=_applied(*_steps(calling.mechanics)),
        about=_about(listing),
        costs=_costs(calling.features),
        keywords=calling.domains,
    )


def _describe_card(listing: Listing[PrintedCard]) -> Description:
    card = listing.numbers
    stats = _stats(Recall=card.recall)
    return Description(
        heading=" ".join(filter(None, [f"level {card.level}", card.domain, card.type])),
        figures=_figures(stats),
        stats=stats,
        small_print=_own_mechanics(card.mechanics or Mechanics()),
        tier=tier_of(card.level),
        keywords=[f"level {card.level}", card.type],
        role=card.domain,
    )


def _describe_subclass(listing: Listing[Subclass]) -> Description:
    subclass = listing.numbers
    figures = [f"Spellcast {subclass.spellcast.title()}"] if subclass.spellcast else []
    features = {name: known for stage in subclass.stages for name, known in stage.items()}
    return _with_features(Description(figures=figures), features)


def _describe_heritage(listing: Listing[Heritage]) -> Description:
    features = listing.numbers.features
    description = _with_features(Description(), features)
    return replace(description, heading=listed(features))


def _with_features(description: Description, features: Mapping[str, Mechanics]) -> Description:
    costs = {name: _terms(known) for name, known in features.items()}
    return replace(description, small_print=_applied(*_steps(features)), costs=costs)


def _describe_loot(listing: Listing[Loot]) -> Description:
    loot = listing.numbers
    return Description(
        heading=_joined("relic" if loot.relic else "", f"roll {loot.roll}" if loot.roll else ""),
        small_print=_own_mechanics(loot.mechanics),
    )


def _describe_beastform(listing: Listing[Beastform]) -> Description:
    form = listing.numbers
    attack = form.attack
    figures = list(_bonuses(form.bonuses))
    parts = (
        (attack.trait.title(), attack.range, _damage(attack.damage, attack.types)) if attack else ()
    )
    return Description(
        heading=f"tier {form.tier}",
        figures=figures,
        lines=[
            *_labelled("Bonuses", *figures),
            *_labelled("Attack", *parts),
            *_labelled("Advantage on", *form.advantages),
        ],
        small_print=_applied(*_steps(form.mechanics)),
        tier=form.tier,
    )


def _describe_environment(listing: Listing[Environment]) -> Description:
    place = listing.numbers
    stats = _stats(Difficulty=place.difficulty or "special")
    return Description(
        heading=" ".join(
            filter(None, [f"tier {place.tier}" if place.tier else "", place.type.title()])
        ),
        figures=_figures(stats),
        stats=stats,
        small_print=_applied(*_steps(place.mechanics)),
        costs=_costs(place.features),
        about=_about(listing),
        tier=place.tier,
        role=place.type.title(),
    )


DESCRIBERS: dict[str, Callable[[Listing[Any]], Description]] = {
    "adversary": _describe_adversary,
    "weapon": _describe_weapon,
    "armor": _describe_armor,
    "class": _describe_class,
    "card": _describe_card,
    "subclass": _describe_subclass,
    "ancestry": _describe_heritage,
    "community": _describe_heritage,
    "beastform": _describe_beastform,
    "consumable": _describe_loot,
    "item": _describe_loot,
    "environment": _describe_environment,
}


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _stats(**numbers: object) -> dict[str, str]:
    return {label: str(value) for label, value in numbers.items() if value != ""}


def _figures(stats: Mapping[str, str]) -> list[str]:
    return [f"{label} {value}" for label, value in stats.items()]


def _labelled(label: str, *parts: str) -> list[str]:
    """Return one line that lists the parts after a label, or no line if they are all empty."""
    return [f"{label}: {_joined(*parts)}"] if any(parts) else []


def _applied(*rules: str) -> list[str]:
    return _labelled("The ledger applies", *rules)


def _about(listing: Listing[Any]) -> list[str]:
    """Return a listing's prose, with a label before all but its description."""
    paragraphs = listing.about.items()
    return [text if key == "description" else f"{key.title()}: {text}" for key, text in paragraphs]


def _steps(features: Mapping[str, Mechanics]) -> Iterator[str]:
    for name, mechanics in features.items():
        if mechanics.ways:
            limit = _terms(Mechanics(uses=mechanics.uses, per=mechanics.per))
            yield f"{name} ({_joined(_ways(mechanics), limit)})"


def _own_mechanics(mechanics: Mechanics) -> list[str]:
    """Return the lines for a card or a piece of loot, which is one feature."""
    terms = _terms(replace(mechanics, cost=Cost()) if mechanics.chosen_ways else mechanics)
    return _applied(terms, CARD_PLACES[mechanics.place], _ways(mechanics))


def _ways(mechanics: Mechanics) -> str:
    source = ", read from the text" if mechanics.source == "text" else ""
    rest = f", but not {mechanics.rest}" if mechanics.rest else ""
    return step_words.ways(mechanics) + source + rest


def _terms(mechanics: Mechanics) -> str:
    """Return a feature's cost and its limit, as in "1 Stress, 1 use per rest"."""
    cost = "" if mechanics.cost == Cost() else descriptions.price(mechanics.cost)
    limit = f"{counted(mechanics.uses, 'use')} per {mechanics.per.replace('-', ' ')}"
    return _joined(cost, limit if mechanics.per else "")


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
