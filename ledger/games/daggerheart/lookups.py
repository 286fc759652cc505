"""Looks up what a command names in the library, so that its entry can store the mechanics.

This runs before a command is decided. No rule reads the library.
"""

import re
from collections.abc import Iterable
from typing import Any

from ledger.games.daggerheart.build import Build, Granted
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.stat_blocks import (
    CharacterClass,
    Heritage,
    Loot,
    Mechanics,
    PrintedCard,
    Subclass,
)
from ledger.kit import (
    Library,
    Listing,
    Refusal,
    Terminal,
    Value,
    counted,
    listed,
    names,
    same_as,
    shortened,
)


class Origins(Value):
    """The library's subclass, ancestry and community for a character."""

    subclass: Subclass | None = None
    heritage: tuple[Granted, ...] = ()


class Refreshed(Value):
    """The library's present mechanics for all that is on one sheet, each by the sheet's name."""

    classes: dict[str, CharacterClass] = {}
    subclasses: dict[str, Subclass] = {}
    heritage: tuple[Granted, ...] = ()
    cards: dict[str, PrintedCard] = {}
    gear: dict[str, dict[str, Mechanics]] = {}
    loot: dict[str, Loot] = {}


def require_listing(library: Library, typed: str, *kinds: str) -> Listing[Any]:
    """Return the listing that a typed name means, or refuse and say what the library has."""
    if listing := library.find(typed, *kinds):
        return listing
    known = [name for kind in kinds for name in library.names(kind)]
    cause = f"the library has no {listed(kinds, 'or')} called {shortened(typed)!r}."
    if not known:
        how = "To fill the library: ledger library add PATH, or ledger library add --sample"
        raise Refusal(cause, "It has none at all yet.", Terminal(how))
    if close := names.close_to(typed, known):
        raise Refusal(cause, f"Did you mean {close[0]}?")
    if len(known) > names.MOST_CHOICES_SHOWN:
        raise Refusal(cause, f"The library's list of each {kinds[0]} has the names.")
    raise Refusal(cause, f"Choose {listed(known, 'or')}.")


def subclass_of(library: Library, typed: str, calling: CharacterClass | None) -> Listing[Subclass]:
    """Return a subclass. If a short name fits several, one of the class's own is meant."""
    own = names.abbreviation_matches(typed, calling.subclasses if calling else ())
    is_whole_name = same_as(typed, library.names("subclass"))
    return require_listing(
        library, own[0] if len(own) == 1 and not is_whole_name else typed, "subclass"
    )


def class_with(library: Library, subclass: str) -> Listing[CharacterClass] | None:
    """Return the class that a subclass belongs to."""
    classes = library.listings("class")
    return next((found for found in classes if same_as(subclass, found.numbers.subclasses)), None)


def ancestry_of(library: Library, typed: str) -> tuple[Granted, ...]:
    """Return an ancestry's features. `a/b` has the first feature of a, and the second of b."""
    is_one_name = same_as(typed, library.names("ancestry"))
    parts = [typed] if is_one_name else [part.strip() for part in re.split("[/,+]", typed)]
    if len(parts) > 2:
        cause = "a mixed ancestry takes its two features from two ancestries."
        raise Refusal(cause, "Give the first feature's and then the second's, as in goblin/orc.")
    first, *others = (require_listing(library, part, "ancestry") for part in parts)
    if not others or others[0].name == first.name:
        return (granted_by(first),)
    return _one_feature_of(first, 0), _one_feature_of(others[0], 1)


def _one_feature_of(ancestry: Listing[Heritage], place: int) -> Granted:
    features = list(ancestry.numbers.features.items())
    if len(features) != 2:
        cause = f"{ancestry.name} has {counted(len(features), 'feature')}, so it cannot be mixed."
        raise Refusal(cause, "Mix ancestries that have two features each.")
    return Granted("ancestry", ancestry.name, dict([features[place]]))


def granted_by(heritage: Listing[Heritage]) -> Granted:
    return Granted(heritage.kind, heritage.name, heritage.numbers.features)


def heritage_of(
    library: Library, ancestry: str | None, community: str | None
) -> tuple[Granted, ...]:
    heritage = ancestry_of(library, ancestry) if ancestry else ()
    if community:
        heritage += (granted_by(require_listing(library, community, "community")),)
    return heritage


def name_in(heritage: Iterable[Granted], kind: str) -> str | None:
    """Return the full name of the ancestry or the community, if there is one."""
    return "/".join(granted.name for granted in heritage if granted.kind == kind) or None


def refreshed(library: Library, character: Character, build: Build) -> Refreshed:
    """Look up everything on a sheet by its whole name. What the library lacks is left out."""

    def numbers(kind: str, sheet_names: Iterable[str]) -> dict[str, Any]:
        listings = {name: library.get(kind, name) for name in sheet_names}
        return {name: listing.numbers for name, listing in listings.items() if listing}

    heritage: tuple[Granted, ...] = ()
    if all(library.get("ancestry", part) for part in build.ancestry.split("/")):
        heritage += ancestry_of(library, build.ancestry)
    if community := library.get("community", build.community):
        heritage += (granted_by(community),)
    gear = numbers("weapon", character.weapons) | numbers("armor", character.worn)
    return Refreshed(
        classes=numbers("class", (taken.name for taken in build.classes)),
        subclasses=numbers("subclass", (taken.subclass for taken in build.classes)),
        heritage=heritage,
        cards=numbers("card", character.cards),
        gear={name: piece.mechanics for name, piece in gear.items()},
        loot=numbers("item", character.counts) | numbers("consumable", character.counts),
    )
