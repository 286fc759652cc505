"""Reads steps from a feature's own text. It gives steps only for what it understands in full."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ledger.games.daggerheart.importers.bonuses import has_later_condition
from ledger.games.daggerheart.importers.costs import NUMBER_WORDS
from ledger.games.daggerheart.importers.mechanics.figures import figures_in
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.games.daggerheart.steps import FeatureStep, Needs, StepAmount

NUMBER = r"(\d{1,2}|an?|one|two|three)"
ROLLED = rf"(\d?d\d{{1,2}}(?:\+\d{{1,2}})?|all|{NUMBER[1:-1]})"
TRACK = r"(hp|hit points?|stress|armor slots?)"
SHEET_NUMBERS = {
    "evasion": "evasion",
    "armor score": "armor",
    "(?:all )?(?:your )?damage thresholds": "thresholds",
    "major (?:damage )?threshold": "major",
    "severe (?:damage )?threshold": "severe",
    "proficiency": "proficiency",
    "spellcast rolls": "spellcast",
    "attack rolls": "attack",
    "damage rolls": "damage",
    **{trait: trait for trait in TRAITS},
}
TRAIT = f"({'|'.join(TRAITS)})"
TO_NUMBER = rf"to (?:your )?({'|'.join(SHEET_NUMBERS)})"
IN_ARMOR = r"(while you(?: are|'re) wearing armor, )?(?:you )?"
AT_CREATION = "(?: at character creation)?"
FIXED_BONUS = re.compile(
    rf"{IN_ARMOR}(?:gain an? (?:permanent )?)?([+-]\d{{1,2}}) (?:bonus )?{TO_NUMBER}{AT_CREATION}"
)
BONUS_BY_NUMBER = re.compile(
    rf"{IN_ARMOR}gain a bonus {TO_NUMBER} equal to (half )?your "
    rf"({'|'.join(TRAITS)}|proficiency|level|tier|spellcast)(?: trait)?"
)
EXTRA_SLOT = re.compile(rf"(?:you )?gain an additional (hit point|stress) slot{AT_CREATION}")
# What may be left of a consumable's text, once its steps are taken out, has none of these words.
RULES_WORDS = re.compile(
    r"\b(?:if|when|unless|or|instead|not|can't|don't|only|until|each|every|per|next|rolls?|result"
    r"|targets?|all(?:y|ies)|creatures?|adversar\w+|damage|attacks?|bonus|penalty|(?:dis)?advantage"
    r"|scar|die|dice|tokens?|cards?|double|additional|resist\w*|immun\w*)\b"
)


def standing_steps_in(sentences: Sequence[str]) -> tuple[list[FeatureStep], Sequence[str]]:
    """Return the bonuses that a text opens with, a sentence each, and the sentences after them."""
    steps: list[FeatureStep] = []
    if not has_later_condition(sentences):
        for sentence in sentences:
            step = _standing_step(sentence)
            if step is None:
                break
            steps.append(step)
    return steps, sentences[len(steps) :]


def _standing_step(sentence: str) -> FeatureStep | None:
    if slot := EXTRA_SLOT.fullmatch(sentence):
        return FeatureStep(bonus=_track(slot[1]))
    amount: StepAmount
    if fixed := FIXED_BONUS.fullmatch(sentence):
        in_armor, digits, number = fixed.groups()
        amount = int(digits)
    elif by_number := BONUS_BY_NUMBER.fullmatch(sentence):
        in_armor, number, half, word = by_number.groups()
        amount = f"{word} / 2" if half else word
    else:
        return None
    needs = Needs(armor=True) if in_armor else Needs()
    return FeatureStep(bonus=_sheet_number(number), amount=amount, needs=needs)


def consumable_steps_in(sentences: Sequence[str]) -> list[FeatureStep]:
    """Return a consumable's steps in the order of its text, or none if any rule is left over."""
    text = ". ".join(sentences)
    found: list[tuple[int, list[FeatureStep]]] = []
    for pattern, make_steps in PHRASES:
        for phrase in re.finditer(pattern, text):
            found.append((phrase.start(), make_steps(*phrase.groups())))
        # Blanks keep the places of the phrases that are still to be found.
        text = re.sub(pattern, lambda phrase: " " * len(phrase[0]), text)
    if figures_in(text) or RULES_WORDS.search(text):
        return []
    return [step for _, steps in sorted(found, key=lambda each: each[0]) for step in steps]


def _amount(words: str) -> StepAmount:
    return int(words) if words.isdecimal() else NUMBER_WORDS.get(words, words)


def _track(words: str) -> Any:
    return {"h": "hp", "s": "stress", "a": "armor"}[words[0]]


def _sheet_number(words: str) -> str:
    return next(name for pattern, name in SHEET_NUMBERS.items() if re.fullmatch(pattern, words))


def _pay(amount: str, resource: Any) -> list[FeatureStep]:
    return [FeatureStep(pay=resource, amount=_amount(amount))]


def _clear(amount: str, *tracks: str | None) -> list[FeatureStep]:
    return [FeatureStep(clear=_track(track), amount=_amount(amount)) for track in tracks if track]


def _gain_hope(amount: str) -> list[FeatureStep]:
    return [FeatureStep(gain="hope", amount=_amount(amount))]


def _for_next_roll(amount: str, trait: str) -> list[FeatureStep]:
    needs = Needs(trait=trait)
    return [FeatureStep(bonus="rolls", amount=int(amount), until="next-roll", needs=needs)]


def _until_a_rest(amount: str, number: str, long: str | None) -> list[FeatureStep]:
    until = "long-rest" if long else "rest"
    return [FeatureStep(bonus=_sheet_number(number), amount=int(amount), until=until)]


def _for_next_damage(damage_type: Any, dice: str) -> list[FeatureStep]:
    needs = Needs(damage=damage_type, weapon="any")
    return [FeatureStep(bonus="damage", amount=dice, until="next-damage", needs=needs)]


# A pattern for one phrase of a consumable's text, and the function that makes its steps.
PHRASES: list[tuple[str, Callable[..., list[FeatureStep]]]] = [
    (rf"\b(?:spend|mark) {NUMBER} (hope|stress)\b", _pay),
    (rf"\bclear (all) {TRACK} and {TRACK}\b", _clear),
    (rf"\bclear {ROLLED} {TRACK}\b", _clear),
    (rf"\bgain (?!all){ROLLED} hope\b", _gain_hope),
    (rf"\bgain a (\+\d) bonus to your next {TRAIT} roll\b", _for_next_roll),
    (rf"\bgain a (\+\d) bonus {TO_NUMBER} until your next (long )?rest\b", _until_a_rest),
    (
        r"\bweapon that deals (physical|magic) damage to add a (d[1-9]\d?) to your next damage "
        r"roll with that weapon\b",
        _for_next_damage,
    ),
]
