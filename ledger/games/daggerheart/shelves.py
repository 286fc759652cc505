"""The kinds of thing that a Daggerheart library holds."""

from typing import Any

from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Beastform,
    CharacterClass,
    Environment,
    Heritage,
    Loot,
    PrintedCard,
    StatBlock,
    Subclass,
    Weapon,
)
from ledger.kit import Description, Listing, Shelf


def _describe(listing: Listing[Any]) -> Description:
    # A command of play describes no listing, so it starts sooner without this module.
    from ledger.games.daggerheart.listing_descriptions import DESCRIBERS

    return DESCRIBERS[listing.kind](listing)


SHELVES = {
    "adversary": Shelf(
        StatBlock, describe=_describe, plural="adversaries", synonyms=["foe"], secret=True
    ),
    "weapon": Shelf(Weapon, describe=_describe),
    "armor": Shelf(Armor, describe=_describe, plural="armor"),
    "class": Shelf(CharacterClass, describe=_describe, plural="classes"),
    "card": Shelf(PrintedCard, describe=_describe),
    "subclass": Shelf(Subclass, describe=_describe, plural="subclasses"),
    "ancestry": Shelf(Heritage, describe=_describe, plural="ancestries"),
    "community": Shelf(Heritage, describe=_describe, plural="communities"),
    "beastform": Shelf(Beastform, describe=_describe),
    "consumable": Shelf(Loot, describe=_describe),
    "item": Shelf(Loot, describe=_describe),
    "environment": Shelf(Environment, describe=_describe, secret=True),
}
