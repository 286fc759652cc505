"""Asks for a class, a subclass, an ancestry and a community."""

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.sources import BY_HAND, sources_of
from ledger.games.daggerheart.stat_blocks import CharacterClass, Subclass
from ledger.games.daggerheart.unchosen import missing_parts
from ledger.games.daggerheart.walkthroughs.listings import Walk, as_choice, mention_lack
from ledger.kit import Listing, listed
from ledger.kit.walkthroughs import Choice, Step

# No ancestry is called this, since a slash joins the names of a mixed one.
MIXED = "/"


def choose(walk: Walk, who: str) -> None:
    """Ask for the subclass, the ancestry and the community, if a sheet lacks them."""
    character = walk.table.characters[who]
    missing = missing_parts(character)
    calling = walk.library.get("class", character.build.classes[0].name)
    subclass = ancestry = community = None
    if calling and "a subclass" in missing:
        subclass = ask_subclass(walk, calling, can_wait=True)
    if "an ancestry" in missing:
        ancestry = ask_ancestry(walk, can_wait=True)
    if "a community" in missing:
        community = ask_community(walk, can_wait=True)
    if subclass or ancestry or community:
        # Only a number that was typed in can have a new feature's bonus in it already.
        has_typed_numbers = any(BY_HAND in parts for parts in sources_of(character).values())
        walk.do(
            commands.UpdateFeatures(
                who, subclass, ancestry, community, bonuses=None if has_typed_numbers else "missing"
            )
        )


def ask_class(walk: Walk) -> Listing[CharacterClass]:
    classes = {listing.name: listing for listing in walk.listings("class")}
    choices = [
        as_choice(
            listing,
            listed(listing.numbers.domains),
            f"Evasion {listing.numbers.evasion}",
            f"HP {listing.numbers.hp}",
        )
        for listing in classes.values()
    ]
    return classes[walk.pick(Step("Class", "Choose a class", choices))]


def subclasses_of(walk: Walk, calling: Listing[CharacterClass]) -> list[Listing[Subclass]]:
    found = (walk.library.get("subclass", name) for name in calling.numbers.subclasses)
    return [listing for listing in found if listing]


def ask_subclass(
    walk: Walk, calling: Listing[CharacterClass], *, can_wait: bool = False
) -> str | None:
    choices = []
    for listing in subclasses_of(walk, calling):
        subclass = listing.numbers
        spellcast = f"Spellcast trait: {subclass.spellcast.title()}" if subclass.spellcast else ""
        foundation = subclass.stages[0] if subclass.stages else ()
        choices.append(as_choice(listing, spellcast, features=foundation))
    if not choices:
        mention_lack(walk, f"{calling.name} subclass")
        return None
    title = f"Choose a {calling.name} subclass"
    return walk.pick(Step("Subclass", title, choices, can_wait=can_wait)) or None


def ask_ancestry(walk: Walk, *, can_wait: bool = False) -> str | None:
    ancestries = walk.listings("ancestry")
    if not ancestries:
        mention_lack(walk, "ancestries")
        return None
    choices = [as_choice(listing) for listing in ancestries]
    features = {listing.name: list(listing.numbers.features) for listing in ancestries}
    mixable = [listing for listing in ancestries if len(features[listing.name]) == 2]
    if len(mixable) > 1:
        how = "The first feature of one, and the second of another"
        choices.insert(0, Choice(MIXED, "Mixed ancestry", how))
    ancestry = walk.pick(Step("Ancestry", "Choose an ancestry", choices, can_wait=can_wait))
    if ancestry != MIXED:
        return ancestry or None
    parts: list[str] = []
    for place, ordinal in enumerate(("first", "second")):
        choices = [
            as_choice(listing, features=[features[listing.name][place]])
            for listing in mixable
            if listing.name not in parts
        ]
        topic = f"{ordinal.title()} feature"
        parts.append(walk.pick(Step(topic, f"Choose the {ordinal} ancestry feature", choices)))
    return MIXED.join(parts)


def ask_community(walk: Walk, *, can_wait: bool = False) -> str | None:
    choices = [as_choice(listing) for listing in walk.listings("community")]
    if not choices:
        mention_lack(walk, "communities")
        return None
    return walk.pick(Step("Community", "Choose a community", choices, can_wait=can_wait)) or None
