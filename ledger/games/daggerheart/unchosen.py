"""Lists what a character's player has still to choose. None of it blocks play."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.games.daggerheart import advancement, standing
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.state import Companion
from ledger.kit import counted, listed

STARTING_TRAITS = (2, 1, 1, 0, 0, -1)
STARTING_EXPERIENCES = 2
NEW_EXPERIENCE_BONUS = 2
STARTING_CARDS = 2


def unchosen(character: Character, companions: Mapping[str, Companion]) -> Iterator[str]:
    """Yield a phrase for each choice that is open, such as "a community" or "2 domain cards"."""
    if not character.living:
        return
    # A sheet that was typed in may leave out on purpose what the table keeps on paper.
    if character.build.classes:
        yield from _missing_from_sheet(character)
    yield from (f"the bonus of {name}" for name in features_to_choose_for(character))
    if left := advancement.left_by_level(character):
        levels = f"level {listed(left)}" if len(left) == 1 else f"levels {listed(left)}"
        yield f"{counted(sum(left.values()), 'advancement')} ({levels})"
    yield from _for_companion(character, companions)


def features_to_choose_for(character: Character) -> dict[str, Mechanics]:
    """Return the features whose bonus waits for the player to pick what it goes to."""
    features = features_with_a_choice(character).items()
    return {name: mechanics for name, mechanics in features if name not in character.choices}


def features_with_a_choice(character: Character) -> dict[str, Mechanics]:
    held = standing.held_mechanics(character)
    return {name: mechanics for name, mechanics, _ in held if mechanics.needs_a_choice}


def choices_for(character: Character, mechanics: Mechanics) -> list[str]:
    """Return what can be picked for a feature: its named ways, or else the Experiences."""
    if mechanics.picks:
        return [way.name for way in mechanics.ways if way.name]
    return list(character.sheet.experiences)


def numbers_to_pick(mechanics: Mechanics) -> list[int]:
    """Return each number of its choices that a feature allows."""
    counts = [mechanics.picks] if mechanics.picks else [way.experiences for way in mechanics.ways]
    return sorted(set(filter(None, counts)))


def experiences_due(character: Character) -> int:
    """Return how many Experiences a character of this level has: one more for each new tier."""
    return STARTING_EXPERIENCES + character.tier - 1


def missing_parts(character: Character) -> list[str]:
    """Return which of the things that every new character chooses are not on the sheet."""
    build = character.build
    raised = traits_raised(character)
    starting = (value - raised[trait] for trait, value in character.sheet.traits.items())
    # A trait of 0 need not be typed.
    has_all_traits = sum(map(bool, starting)) >= sum(map(bool, STARTING_TRAITS))
    parts = {
        "a subclass": build.classes[0].subclass,
        "an ancestry": build.ancestry,
        "a community": build.community,
        "traits": has_all_traits,
        "a weapon": character.weapons,
        "armor": character.wears_armor or character.has_base_thresholds,
    }
    return [part for part, is_chosen in parts.items() if not is_chosen]


def traits_raised(character: Character) -> Counter[str]:
    """Return how far advancements have raised each trait."""
    return Counter(trait for taken in character.build.taken("traits") for trait in taken.names)


def missing_cards(character: Character) -> list[int]:
    """Return the level at which each domain card that is still to choose was earned."""
    level = character.sheet.level
    from_features = [level] * standing.total(character, "cards")
    earned = [*[1] * STARTING_CARDS, *range(2, level + 1), *from_features]
    chosen = len(character.cards) - len(character.build.taken("card"))
    return earned[max(0, chosen) :]


def _missing_from_sheet(character: Character) -> Iterator[str]:
    yield from missing_parts(character)
    if (missing := experiences_due(character) - len(character.sheet.experiences)) > 0:
        yield counted(missing, "Experience")
    if cards := missing_cards(character):
        yield counted(len(cards), "domain card")


def _for_companion(character: Character, companions: Mapping[str, Companion]) -> Iterator[str]:
    own = {name: pet for name, pet in companions.items() if pet.owner == character.name}
    if not own and standing.total(character, "companion"):
        yield "a companion"
    for name, companion in own.items():
        missing = experiences_due(character) - len(companion.experiences)
        if character.build.classes and missing > 0:
            yield f"{counted(missing, 'Experience')} for {name}"
        if left := advancement.companion_options_left(character, companion):
            yield f"{counted(left, 'option')} for {name}"
