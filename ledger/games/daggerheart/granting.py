"""Puts the features of a class, a heritage, a card or an item on a character's sheet."""

from msgspec.structs import replace

from ledger.games.daggerheart.build import Granted
from ledger.games.daggerheart.character import Character, Feature
from ledger.games.daggerheart.stat_blocks import CharacterClass, Cost, Loot, Mechanics
from ledger.kit import same_as, tables


def with_features(character: Character, granted: Granted) -> Character:
    """Return a character with these features. One that they have keeps its cost and its uses."""
    features = dict(character.features)
    origin = granted.kind, granted.name
    for name, mechanics in granted.features.items():
        # A card or an item holds its own steps, so its feature is only its cost and its uses.
        held = None if granted.kind in ("card", "item") else mechanics
        old_name = same_as(name, features)
        old = features[old_name] if old_name else None
        if old_name and old and old.origin in (None, origin):
            features[old_name] = replace(old, origin=origin, mechanics=held)
        else:
            uses = mechanics.uses
            new = Feature(uses, uses, mechanics.per, mechanics.cost, origin, held)
            features[f"{name} ({granted.name})" if old else name] = new
        for other, uses in mechanics.sets_uses.items():
            if other in features and (more := uses - features[other].uses) > 0:
                features[other] = replace(
                    features[other], uses=uses, left=features[other].left + more
                )
    return replace(character, features=features)


def with_own_feature(
    character: Character, kind: str, name: str, known: Mechanics | None
) -> Character:
    """Return a character with a feature for a card or an item, if it has a cost or a limit."""
    if known is None or not (known.per or known.cost != Cost()):
        return character
    return with_features(character, Granted(kind, name, {name: known}))


def class_features(name: str, printed: CharacterClass, *, is_second: bool = False) -> Granted:
    """Return a class's features. A second class does not give its Hope feature."""
    left_out = (printed.hope_feature,) if is_second else ()
    return Granted("class", name, tables.without(printed.mechanics, *left_out))


def with_loot(character: Character, name: str, loot: Loot) -> Character:
    """Return a character who knows what one of their counted things is."""
    character = replace(character, loot=character.loot | {name: loot})
    return (
        character if loot.consumable else with_own_feature(character, "item", name, loot.mechanics)
    )
