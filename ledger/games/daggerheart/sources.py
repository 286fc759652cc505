"""Works out where each number on a character's sheet comes from."""

from collections import Counter

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.character import Character, Sheet
from ledger.games.daggerheart.stat_blocks import TRAITS, unarmored_thresholds

# The source of whatever part of a number the ledger cannot account for.
BY_HAND = "set by hand"
ADVANCEMENTS = "advancing"
STARTING_STRESS = 6
DOWNTIME_MOVES = 2

NUMBER_LABELS = {
    **{trait: trait.title() for trait in TRAITS},
    "proficiency": "Proficiency",
    "hp": "HP slots",
    "stress": "Stress slots",
    "armor": "Armor Score",
    "evasion": "Evasion",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "moves": "Downtime moves",
}


def numbers_on(sheet: Sheet) -> dict[str, int]:
    """Return each number that a sheet has, by its key in `NUMBER_LABELS`."""
    thresholds = asdict(sheet.thresholds) if sheet.thresholds else {}
    known = {**dict.fromkeys(TRAITS, 0), **sheet.traits, **thresholds}
    numbers = {key: known.get(key, getattr(sheet, key, None)) for key in NUMBER_LABELS}
    return {key: number for key, number in numbers.items() if number is not None}


def numbers_in_play(character: Character) -> dict[str, int]:
    """Return what `numbers_on` does, but with every bonus added."""
    return numbers_on(character.effective_sheet) | character.traits


def sources_of(character: Character) -> dict[str, dict[str, int]]:
    """Return number -> source -> amount. A number's amounts add up to its value in play."""
    sheet = character.sheet
    on_sheet = numbers_on(replace(sheet, thresholds=character.thresholds_before_bonuses))
    in_play = numbers_in_play(character)
    by_number = {}
    for key, own in on_sheet.items():
        amounts = Counter({"chosen": 0, **_from_the_book(character, key)})
        amounts["chosen" if key in TRAITS else BY_HAND] += own - amounts.total()
        for source, bonuses in character.bonus_sources:
            amounts[source] += bonuses.to(key)
        # A track has at most 12 slots, and a threshold is at least 1.
        amounts["its limit"] += in_play[key] - amounts.total()
        by_number[key] = {source: amount for source, amount in amounts.items() if amount}
    return by_number


def _from_the_book(character: Character, key: str) -> dict[str, int]:
    """Return what the class, the level, the armor and the advancements give to one number."""
    build = character.build
    sheet = character.sheet
    amounts = {}
    if key in ("hp", "evasion") and build.classes:
        amounts[build.classes[0].name] = getattr(build.classes[0], key)
    elif key in ("stress", "moves"):
        amounts["the usual"] = STARTING_STRESS if key == "stress" else DOWNTIME_MOVES
    elif key == "proficiency":
        amounts["tier"] = sheet.tier
    elif key == "armor":
        amounts = {name: armor.score for name, armor in character.worn.items()}
    elif key in ("major", "severe") and not character.wears_armor:
        amounts["level, unarmored"] = getattr(unarmored_thresholds(sheet.level), key)
    elif key in ("major", "severe"):
        for name, armor in character.worn.items():
            amounts = {name: getattr(armor.thresholds, key), "level": sheet.level}
    raised = sum(key in taken.names for taken in build.taken("traits"))
    return amounts | {ADVANCEMENTS: raised + len(build.taken(key))}
