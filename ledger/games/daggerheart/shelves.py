"""The kinds of thing that a Daggerheart library holds."""

from functools import partial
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


def _applied(listing: Listing[Any]) -> dict[str, str]:
    from ledger.games.daggerheart.importers.mechanics.applied import applied_in

    return applied_in(listing)


_shelf = partial(Shelf, describe=_describe, applied=_applied)

SHELVES = {
    "adversary": _shelf(StatBlock, plural="adversaries", synonyms=["foe"], secret=True),
    "weapon": _shelf(Weapon),
    "armor": _shelf(Armor, plural="armor"),
    "class": _shelf(CharacterClass, plural="classes"),
    "card": _shelf(PrintedCard),
    "subclass": _shelf(Subclass, plural="subclasses"),
    "ancestry": _shelf(Heritage, plural="ancestries"),
    "community": _shelf(Heritage, plural="communities"),
    "beastform": _shelf(Beastform),
    "consumable": _shelf(Loot),
    "item": _shelf(Loot),
    "environment": _shelf(Environment, secret=True),
}
