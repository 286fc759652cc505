"""Works out which advancements a character may take, and which slot and level each would use.

Each level after the first gives two advancements, and each of those marks a slot of that level's
tier or of a lower one. A level's advancements wait until they are taken, however long that is.
"""

from ledger.games.daggerheart import standing
from ledger.games.daggerheart.build import Advancement, AdvancementKind, Build
from ledger.games.daggerheart.character import MOST_SLOTS, Character, tier_of
from ledger.games.daggerheart.stat_blocks import STAGES, TRAITS, PrintedCard
from ledger.games.daggerheart.state import TRACK_LABELS, Companion
from ledger.kit import same_as

ADVANCEMENTS_PER_LEVEL = 2
# advancement -> tier -> how many times that tier's slots allow it
SLOTS: dict[AdvancementKind, dict[int, int]] = {
    "traits": {2: 3, 3: 3, 4: 3},
    "hp": {2: 2, 3: 2, 4: 2},
    "stress": {2: 2, 3: 2, 4: 2},
    "experiences": {2: 1, 3: 1, 4: 1},
    "card": {2: 1, 3: 1, 4: 1},
    "evasion": {2: 1, 3: 1, 4: 1},
    "subclass": {3: 1, 4: 1},
    "proficiency": {3: 1, 4: 1},
    "multiclass": {3: 1, 4: 1},
}
TAKES_A_WHOLE_LEVEL = ("proficiency", "multiclass")
# Taking one of these crosses out the other in the same tier.
CROSSES_OUT = {"subclass": "multiclass", "multiclass": "subclass"}
# The highest level of card that each tier's slot can give.
TOP_CARD_LEVEL = {2: 4, 3: 7, 4: 10}
# A companion's option -> how many times it can be taken.
COMPANION_OPTIONS = {
    "Intelligent": 3,
    "Vicious": 3,
    "Resilient": 3,
    "Aware": 3,
    "Light in the Dark": 1,
    "Creature Comfort": 1,
    "Armored": 1,
    "Bonded": 1,
}


def cost_of(kind: str) -> int:
    """Return how many of a level's advancements this one takes."""
    return ADVANCEMENTS_PER_LEVEL if kind in TAKES_A_WHOLE_LEVEL else 1


def left_by_level(character: Character) -> dict[int, int]:
    """Return level -> its advancements that are still to take, for each level that has any."""
    build = character.build
    levels = range(build.since + 1, character.sheet.level + 1)
    left = dict.fromkeys(levels, ADVANCEMENTS_PER_LEVEL)
    for advancement in build.advancements:
        if advancement.level in left:
            left[advancement.level] -= cost_of(advancement.kind)
    return {level: count for level, count in left.items() if count > 0}


def slots_left(build: Build, kind: AdvancementKind, tier: int) -> int:
    is_crossed_out = any(other.tier == tier for other in build.taken(CROSSES_OUT.get(kind, "")))
    if is_crossed_out or (kind == "multiclass" and build.multiclass_level):
        return 0
    return SLOTS[kind].get(tier, 0) - sum(taken.tier == tier for taken in build.taken(kind))


def openings(character: Character, kind: AdvancementKind) -> list[Advancement]:
    """Return each level and slot that this advancement could use, the lowest first."""
    return [
        Advancement(kind, level, tier)
        for level, left in left_by_level(character).items()
        if left >= cost_of(kind)
        for tier in SLOTS[kind]
        if tier <= tier_of(level) and slots_left(character.build, kind, tier) > 0
    ]


def marked_traits(build: Build, level: int) -> list[str]:
    """Return the traits that cannot be raised for this level. Each new tier clears the marks."""
    raised = (taken for taken in build.taken("traits") if tier_of(taken.level) == tier_of(level))
    return [trait for taken in raised for trait in taken.names]


def unmarked_traits(character: Character) -> list[str]:
    """Return the traits that the next advancement of traits could raise, if it has two."""
    for opening in openings(character, "traits"):
        marked = marked_traits(character.build, opening.level)
        if len(unmarked := [trait for trait in TRAITS if trait not in marked]) >= 2:
            return unmarked
    return []


def top_card_level(build: Build, domain: str, level: int) -> int | None:
    """Return the top level of a domain's cards: 0 if it is not theirs, or None if unknown."""
    if not (domain and build.classes and build.classes[0].domains):
        return None
    first, *others = build.classes
    if same_as(domain, first.domains):
        return level
    is_from_second_class = any(same_as(domain, other.domains) for other in others)
    return (level + 1) // 2 if is_from_second_class and level >= build.multiclass_level else 0


def top_card_for(build: Build, card: PrintedCard, opening: Advancement) -> int:
    """Return the top level of card, in this card's domain, that an advancement's slot can give."""
    by_domain = top_card_level(build, card.domain, opening.level)
    return min(opening.level if by_domain is None else by_domain, TOP_CARD_LEVEL[opening.tier])


def may_take_card(character: Character, card: PrintedCard) -> bool:
    level = character.sheet.level
    top_level = top_card_level(character.build, card.domain, level)
    return card.level <= (level if top_level is None else top_level)


def domains_of(build: Build) -> list[str]:
    return list(dict.fromkeys(domain for taken in build.classes for domain in taken.domains))


def upgradable_subclasses(build: Build) -> list[str]:
    return [
        taken.subclass for taken in build.classes if taken.subclass and taken.stage < len(STAGES)
    ]


def why_pointless(character: Character, kind: AdvancementKind) -> str:
    """Say why an advancement could give this character nothing, or return ""."""
    who = character.name
    if kind in ("hp", "stress") and character.slots(kind).max >= MOST_SLOTS:
        return f"{who} has {MOST_SLOTS} {TRACK_LABELS[kind]} slots, the most that a sheet holds."
    if kind == "evasion" and character.evasion is None:
        return f"{who} has no Evasion on the sheet."
    if kind == "experiences" and len(character.sheet.experiences) < 2:
        return f"this raises two Experiences, and {who} has fewer."
    if kind == "subclass" and not upgradable_subclasses(character.build):
        return f"{who} has no subclass on the sheet with a stage left to reach."
    return ""


def open_kinds(character: Character) -> dict[AdvancementKind, list[Advancement]]:
    """Return each advancement that the character can take now, with its openings."""
    possible = (kind for kind in SLOTS if not why_pointless(character, kind))
    kinds = {kind: found for kind in possible if (found := openings(character, kind))}
    if not unmarked_traits(character):
        kinds.pop("traits", None)
    return kinds


def companion_options_left(character: Character, companion: Companion) -> int:
    """Return how many options a companion has yet to take. It gets one at each level-up."""
    build = character.build
    since = build.since
    for second_class in build.classes[1:]:
        foundation = second_class.granted_at(1).features.values()
        if any(step.bonus == "companion" for known in foundation for step in known.steps):
            since = build.multiclass_level
    earned = character.sheet.level - since + standing.total(character, "training")
    return max(0, earned - len(companion.training))


def open_companion_options(companion: Companion) -> list[str]:
    taken = companion.training
    return [option for option, slots in COMPANION_OPTIONS.items() if taken.count(option) < slots]
