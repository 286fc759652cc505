"""Lists the figures in a text: its dice, its numbers, and the words that the rules count in."""

import re

from ledger.games.daggerheart.stat_blocks import TRAITS

NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twice": 2}
# figure -> a pattern for the ways in which a text says it
RULES_WORDS = {
    **{word: word for word in (*TRAITS, "spellcast", "proficiency", "evasion", "stress", "hope")},
    **{word: word for word in ("fear", "vulnerable", "hidden", "restrained", "half", "melee")},
    **{word: word for word in ("major", "severe", "physical", "direct", "level", "tier", "vault")},
    "hp": "hp|hit points?",
    "magic": "magic damage",
    "armor": "armor (?:score|slots?)",
    "threshold": "thresholds?",
    "downtime move": "downtime moves?",
    "experience": "experiences?",
    "per rest": "per (?:short )?rest",
    "per long rest": "per long rest",
    "per session": "per session",
    "until a rest": "next (?:short )?rest",
    "until a long rest": "next long rest",
}
# "A" counts as 1 before something that is paid or marked.
A_AS_ONE = (
    r"\ban? (?:additional )?(?:hope|stress|fear|hp|hit point|armor slot|domain card|downtime)"
)


def figures_in(text: str) -> set[str]:
    text = re.sub("[−–—]", "-", text.lower()).replace("armour", "armor")
    figures = set(re.findall(r"\d*d\d+(?:[+-]\d+)?|(?<![\w-])-\d+|\d+", text))
    figures |= {str(NUMBERS[word]) for word in re.findall(r"[a-z]+", text) if word in NUMBERS}
    if re.search(A_AS_ONE, text):
        figures.add("1")
    words = (
        word for word, pattern in RULES_WORDS.items() if re.search(rf"\b(?:{pattern})\b", text)
    )
    return figures.union(words)
