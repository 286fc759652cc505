"""Assigns the words of a line to fields, for the commands whose words may come in any order.

Each public function but the last is the `shorthand` of one command. It is called with the line's
positional words, the options that were given, and a `Lookup`. It yields (field, word) pairs.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ledger.games.daggerheart.advancement import COMPANION_OPTIONS
from ledger.kit import BadUsage, Lookup, Refusal, names, notation, parsing

Options = dict[str, list[str]]
FieldWords = Iterator[tuple[str, str]]

# These patterns are compiled on first use, which keeps start-up short.

# A result that is called out instead of rolled, as in "17", "17h", "9 fear" or "crit".
CALLED_RESULT = r"(?i)(?:(-?\d{1,6}) ?)?(h|hope|f|fear|c|crit|critical)?"
# A number or dice, and perhaps further terms. It matches invalid ones too, such as "2d8+".
AMOUNT = r"(?i)[+-]?\s*(\d*d(\d+|%)(k[hl]?\d*)?|\d+)(\s*[+-].*)?"
# The roles of the dice in an adversary's rolls, which are the GM's.
GM_DIE_ROLES = ("attack", "attack modifier", "attack bonus", "new attack", "reaction")

# The words that may follow an amount of damage, and the standard form of each.
DAMAGE_WORDS = {
    "phy": "physical",
    "physical": "physical",
    "mag": "magic",
    "magic": "magic",
    "magical": "magic",
    "direct": "direct",
    "damage": "damage",
}


def roll(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the character, and then a trait, faces, a modifier and a result in any order."""
    if words:
        yield "who", words[0]
    field_words = list(_roll_words(words[1:]))
    has_result = "called" in dict(field_words)
    for field, word in field_words:
        # One number cannot be the faces of two dice, so it is a called total.
        if field == "dice" and word.isdecimal() and not has_result:
            yield "called", word
        else:
            yield field, word


def attack(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the target, and then the words of a roll. One number is a face: the GM rolls a d20."""
    if words:
        yield "who", words[0]
    yield from _roll_words(words[1:])


def damage(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read a target and an amount or, with no target, the faces, total or dice of a waiting hit."""
    text = " ".join(words)
    is_faces = re.fullmatch(r"\d+([\s,;/]+\d+)*,?", text) and re.search("[,;/]", text)
    if is_faces:
        yield "dice", text
    elif re.fullmatch(AMOUNT, text) or _is_dice_notation(text):
        yield "amount", text
    elif words:
        parts = [part for part in (words[0], " ".join(words[1:])) if part]
        yield from zip(("who", "amount"), parts, strict=False)


def use(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the user, and then the words of a feature and its targets, and last any faces or result.

    Only the state can tell where the feature's name ends, so its targets stay with it for now.
    """
    yield from zip(("who",), words, strict=False)
    names = words[1:]
    numbers: list[str] = []
    while len(names) > 1 and re.fullmatch(r"(?i)[\d\s,;/]+|[+-]\d+|\d+[hf]|crit", names[-1]):
        numbers.insert(0, names.pop())
    if names:
        yield "feature", " ".join(names)
    yield from _roll_words(numbers)


def avoid_death(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the character, and after "avoid" a scar, with the Hope Die's face before or after it."""
    yield "who", words[0]
    scar_words = words[2:]
    number_indexes = [
        index for index, word in enumerate(scar_words) if re.fullmatch(r"[\d\s,]+", word)
    ]
    if number_indexes in ([0], [len(scar_words) - 1]):
        yield "dice", scar_words.pop(number_indexes[0])
    elif number_indexes:
        raise BadUsage(
            f"{scar_words[number_indexes[0]]} could be the Hope Die's face, or a part of the scar.",
            'Put the scar in quotes, as in: death bram avoid "lost 2 fingers" 9',
        )
    if scar := " ".join(scar_words):
        yield "scar", scar


def move(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the character and the move, and then any project's name and the words of a roll."""
    yield from zip(("who", "move"), words, strict=False)
    is_project = len(words) > 1 and words[1].lower().startswith("pro")
    needs_project_name = is_project and "project" not in options
    for field, word in _roll_words(words[2:]):
        if field == "trait" and needs_project_name:
            needs_project_name = False
            yield "project", word
        else:
            yield field, word


def count(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the character, the thing and a number. A number with a sign is a change."""
    yield from zip(("who", "thing"), words, strict=False)
    amounts = words[2:]
    for amount in amounts:
        yield "amount", amount
    if amounts and parsing.is_signed(amounts[0]):
        yield "relative", ""


def give(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read who gets it, and then the thing's name, with any number before or after it."""
    yield from zip(("who",), words, strict=False)
    thing = words[1:]
    for end in (-1, 0):
        if len(thing) > 1 and re.fullmatch(r"[+-]?\d+", thing[end]):
            yield "amount", thing.pop(end)
            break
    if thing:
        yield "thing", " ".join(thing)


def companion_option(words: list[str], options: Options, lookup: Lookup) -> FieldWords:
    """Read the character, and after "companion" an option of any length and its choice."""
    yield "who", words[0]
    typed = words[2:]
    length = len(typed)
    while length > 1 and not names.abbreviation_matches(
        " ".join(typed[:length]), COMPANION_OPTIONS
    ):
        length -= 1
    for field, part in (("option", typed[:length]), ("choice", typed[length:])):
        if part:
            yield field, " ".join(part)


def split_damage_words(text: str) -> tuple[str, set[str]]:
    """Split damage as a stat block prints it, "3d8+2 phy", into "3d8+2" and {"physical"}.

    Text that has no such words, or that ends with any other word, is returned whole.
    """
    if text.isdecimal() or not _is_dice_notation(text):
        return text, set()
    written = notation.parse_with_note(text)
    label_words = _lowercase_words(" ".join(written.labels))
    note_words = _lowercase_words(written.note)
    known = {DAMAGE_WORDS[word] for word in label_words | note_words if word in DAMAGE_WORDS}
    if known and note_words <= DAMAGE_WORDS.keys():
        return written.bare, known
    return text, set()


def _roll_words(words: list[str]) -> FieldWords:
    """Tell from its form whether each word is a modifier, faces, a called result or a trait."""
    faces = []
    for word in map(str.strip, words):
        if word.isalpha() and not word.lower().startswith("crit"):
            yield "trait", word
        elif re.fullmatch(r"[+-]\d+", word):
            yield "mod", word
        elif re.fullmatch(r"[\d\s,;/]+", word):
            faces.append(word)
        # Without a number, only "crit" is a result, so that "f" can still mean Finesse.
        elif re.fullmatch(CALLED_RESULT, word) and re.match(r"-?\d|crit", word.lower()):
            yield "called", word
        else:
            yield "trait", word
    if faces:
        yield "dice", " ".join(faces)


@lru_cache(maxsize=256)  # `notation.read` caches only the text that it accepts.
def _is_dice_notation(text: str) -> bool:
    try:
        notation.parse_with_note(text)
    except Refusal:
        return False
    return True


def _lowercase_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
