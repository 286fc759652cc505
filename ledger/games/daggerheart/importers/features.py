"""What the ledger can apply of a feature, read from its name and text.

A pattern has to fit a whole clause, so that a bonus with a condition on it is never taken.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ledger.core.text import shortened
from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.stat_blocks import TRAITS, Bonuses, Cost, DamageType
from ledger.kit.importing.records import BadField, Feature, checked, key_of
from ledger.mechanics.names import fold

FORMS = ("action", "reaction", "passive")
FORM = re.compile(rf" ?[-–—] ?({'|'.join(FORMS)})\b:? ?(.*)", re.IGNORECASE)
HEADING_END = re.compile(r": ?|\. | - ")
BRACKETS = r"\([^()]*\)"
NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
PRICE = rf"(?:spend|mark) (\d{{1,2}}|{'|'.join(NUMBERS)}) (fear|stress|hope)\b"
OPENING_PRICE = re.compile(rf"(?:• )?{PRICE}(?: and {PRICE})?")
# After a trigger. Where a target must mark Stress, that is what the feature does.
LATER_PRICE = re.compile(
    rf"(?:, |\byou (?:can|may|must) ){PRICE}(?: and {PRICE})?(?= to | before )"
)
OWNER = r"(?:the|this) (?:(?!\b(?:while|when|if|who|that|within|allies)\b)[^,;:]){1,100}?"
HAS = rf"(?:{OWNER} (?:is|are|has|have) |[\w-]+ (?:is|has) )?"
TYPES = r"(all|(?:physical|magic(?:al)?)(?: and (?:physical|magic(?:al)?))?) damage"
RESISTS = re.compile(rf"{HAS}resistan(?:t|ce) to {TYPES}")
IMMUNE = re.compile(rf"{HAS}immun(?:e|ity) to {TYPES}")
DIRECT = re.compile(rf"{OWNER} attacks? deals? direct damage")
ALWAYS_DIRECT = re.compile(rf"{OWNER}(?<!standard) attacks deal direct damage")
EXTRA_DIE = re.compile(
    r"(on a (successful attack|hit), )?roll an (additional|extra) damage die,? "
    r"and (discard|drop) the lowest( result| die)?"
)
MOMENTUM = ("momentum", "乘胜追击")
# The same rule goes by other names too.
FEAR_ON_A_HIT = re.compile(
    rf"when {OWNER} makes? a successful attack against a pc, you gain a fear"
)
RAISED = {
    "evasion": ("evasion",),
    "armor score": ("armor",),
    "major( damage)? threshold": ("major",),
    "severe( damage)? threshold": ("severe",),
    "(all )?(damage )?thresholds": ("major", "severe"),
    "attack rolls": ("attack",),
    "proficiency": ("proficiency",),
    # The ledger knows no distances, and such a pair of weapons is for Melee range.
    "primary weapon damage(( to targets)? within melee range)?": ("damage",),
    "all( character)? traits": TRAITS,
    **{trait: (trait,) for trait in TRAITS},
}


# What a standard feature of gear gives, for a file that has only its name.
STANDARD: dict[str, Callable[[int], dict[str, int]]] = {
    "barrier": lambda tier: {"armor": tier + 1, "evasion": -1},
    "brave": lambda tier: {"evasion": -1, "severe": tier},
    "cumbersome": lambda tier: {"finesse": -1},
    "destructive": lambda tier: {"agility": -1},
    "difficult": lambda tier: dict.fromkeys((*TRAITS, "evasion"), -1),
    "doubleduty": lambda tier: {"armor": 1, "damage": 1},
    "flexible": lambda tier: {"evasion": 1},
    "gilded": lambda tier: {"presence": 1},
    "heavy": lambda tier: {"evasion": -1},
    "massive": lambda tier: {"evasion": -1},
    "paired": lambda tier: {"damage": tier + 1},
    "protective": lambda tier: {"armor": tier},
    "reliable": lambda tier: {"attack": 1},
    "veryheavy": lambda tier: {"evasion": -2, "agility": -1},
}
POWERFUL = ("powerful", "massive")
# A later sentence such as "This works only at night" is a condition on all that came before it.
LIMITATION = re.compile(r"only\b|(?:this|these|it|but|the bonus)\b.{0,60}?\b(?:only|unless)\b")


class Read(NamedTuple):
    name: str
    text: str
    form: str
    cost: Cost
    sentences: list[str]  # in lower case, and without any heading that repeats the name
    source: Feature

    @property
    def clauses(self) -> list[str]:
        return clauses_of(self.sentences)


def sentences_of(name: str, text: str) -> list[str]:
    written = re.sub("[−–—]", "-", text.lower()).replace("armour", "armor")
    start = 0
    for mark in islice(HEADING_END.finditer(written, 0, 2 * values.LONGEST_NAME), 4):
        if _is_heading(written[: mark.start()], name):
            start = mark.end()
    return [sentence.rstrip(".") for sentence in written[start:].split(". ")]


def _is_heading(words: str, name: str) -> bool:
    """Return whether these words are the feature's own name, its form, or both."""
    if re.search(rf"(?:^|[-(] ?)(?:{'|'.join(FORMS)})\)?$", words.strip()):
        return True
    return key_of(re.sub(BRACKETS, "", words)) == key_of(re.sub(BRACKETS, "", name))


def clauses_of(sentences: Iterable[str]) -> list[str]:
    return [clause.strip() for sentence in sentences for clause in sentence.split(";")]


def read(features: Sequence[Feature]) -> list[Read]:
    """With tidy names that differ, plain texts, and costs."""
    if len(features) > values.MOST_FEATURES:
        raise BadField("features", f"there are over {values.MOST_FEATURES} of them.")
    by_name: dict[str, Read] = {}
    for number, feature in enumerate(features, 1):
        label = f"feature {shortened(str(feature.name or number), 40)}"
        one = checked(label, _read, feature)
        name = f"{one.name} {number}" if fold(one.name) in by_name else one.name
        by_name[fold(name)] = one._replace(name=name)
    return list(by_name.values())


def _read(feature: Feature) -> Read:
    name, text = values.text(feature.name or "") or "Feature", values.text(feature.text or "")
    given_form = unicodedata.normalize("NFKC", values.text(feature.form or "")).lower()
    form = next((each for each in FORMS if given_form.startswith(each)), "")
    if found := FORM.search(name):
        name, form = name[: found.start()], found[1].lower()
        text = f"{found[2]}. {text}" if found[2] else text
    if len(name) > values.LONGEST_NAME:
        # It is a paragraph that was put in the wrong box, so it is kept as text.
        text = f"{text} {name}".strip()
        name = name.partition(": ")[0]
    text = text.removeprefix(f"{name}: ")
    sentences = sentences_of(name, text)
    cost = _as_cost(feature.cost) if feature.cost else _cost(sentences)
    if cost == Cost():
        cost = _as_cost(feature.action_cost)
    return Read(values.short_name(name), text, form, cost, sentences, feature)


def _as_cost(amounts: Mapping[str, Any]) -> Cost:
    return Cost(**{what: values.between(0, 12)(amount) for what, amount in amounts.items()})


def cost_in(text: str) -> dict[str, int]:
    """Read a field that holds nothing but a cost, such as `Mark a Stress` or `2 Fear`."""
    one = rf"(?:spend |mark )?(?:(\d{{1,2}}|{'|'.join(NUMBERS)}) )?(fear|stress|hope)"
    parts = [
        re.fullmatch(one, part) for part in re.split(", | and | & ", text.lower().rstrip(".:"))
    ]
    prices = [part.groups("a") for part in parts if part]
    if len(prices) < len(parts):
        return {}
    return {what: NUMBERS.get(count) or int(count) for count, what in prices}


def _cost(sentences: list[str]) -> Cost:
    """The price of using it at all. One that waits on a roll's outcome is left to the text."""
    sentences = [each for each in sentences if not re.match(r"(long-term )?countdown \(", each)]
    found = next(filter(None, map(OPENING_PRICE.match, sentences[:1])), None)
    found = found or next(filter(None, map(LATER_PRICE.search, sentences[:1])), None)
    found = found or next(filter(None, map(OPENING_PRICE.match, sentences[1:])), None)
    pairs = (found.group(1, 2), found.group(3, 4)) if found else ()
    return Cost(**{what: NUMBERS.get(count) or int(count) for count, what in pairs if what})


def in_brackets(features: Iterable[Read], word: str) -> str | None:
    """The 3 of `Minion (3)`."""
    names = (unicodedata.normalize("NFKC", each.name) for each in features)
    found = (re.fullmatch(rf"{word} ?\((.*\d.*)\)", name, re.IGNORECASE) for name in names)
    return next((each[1] for each in found if each), None)


def is_momentum(feature: Read) -> bool:
    by_text = FEAR_ON_A_HIT.fullmatch(". ".join(feature.sentences))
    return feature.name.lower() in MOMENTUM or bool(by_text)


def _standing(features: Iterable[Read], pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """Only a first sentence, since a later one may hang on a condition in an earlier."""
    passive = (each for each in features if each.form in ("", "passive"))
    return [found for each in passive if (found := pattern.fullmatch(each.sentences[0]))]


def damage_types(features: Iterable[Read], pattern: re.Pattern[str]) -> tuple[DamageType, ...]:
    named = " ".join(found[1] for found in _standing(features, pattern))
    return values.types(named.replace("all", "physical magic"))


def is_direct(features: Iterable[Read]) -> bool:
    return bool(_standing(features, DIRECT))


def is_always_direct(features: Iterable[Read]) -> bool:
    """Return whether the attacks that its features make are direct too."""
    return bool(_standing(features, ALWAYS_DIRECT))


def is_powerful(features: Iterable[Read]) -> bool:
    return any(
        any(map(EXTRA_DIE.fullmatch, feature.clauses))
        or key_of(feature.source.standard or feature.name) in POWERFUL
        for feature in features
    )


def offers_either_type(features: Iterable[Read]) -> bool:
    return any("physical or magic" in each.text.lower() for each in features)


def bonuses(features: Iterable[Read], given: Mapping[str, int], tier: int = 1) -> Bonuses:
    """Those that open a feature's text. A number that the file gives outranks its wording."""
    worded: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for feature in features:
        if feature.source.standing and not is_limited(feature.sentences):
            opening = opening_bonuses(feature.sentences)
            worded.update(opening)
            named.update({} if opening else _standard_bonuses(feature, tier))
    sums = Counter({**worded, **given})
    # An effect without a name may be the very one that a named feature stands for.
    sums.update({key: bonus for key, bonus in named.items() if given.get(key) != bonus})
    bounded = values.between(-values.MOST_BONUS, values.MOST_BONUS)
    every = {key: checked(f"bonus to {key}", bounded, n) for key, n in sums.items()}
    traits = {trait: bonus for trait in TRAITS if (bonus := every.pop(trait, 0))}
    return Bonuses(**every, traits=traits)


def is_limited(sentences: Sequence[str]) -> bool:
    return any(map(LIMITATION.match, clauses_of(sentences)[1:]))


def opening_bonuses(sentences: Iterable[str]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for clause in clauses_of(sentences):
        if not (raised := _raised(clause)):
            break
        sums.update(raised)
    return sums


def _standard_bonuses(feature: Read, tier: int) -> dict[str, int]:
    """Homebrew may give a standard name to a rule of its own, so a text outranks the name."""
    standard = feature.source.standard
    if standard is None and not feature.text:
        standard = feature.name
    if key_of(standard or "") not in STANDARD or re.search(r"\d", feature.text):
        return {}
    return STANDARD[key_of(standard or "")](tier)


def _raised(clause: str) -> dict[str, int]:
    """`+1 to Agility and Evasion`, `+1 Evasion, -1 Finesse`; nothing unless all of it is known."""
    raised: dict[str, int] = {}
    bonus = None
    for part in re.split(r",? and |, ", re.sub(r"^(you )?gain (an? )?", "", clause)):
        if found := re.match(r"([+-]\d{1,3}) (?:(?:bonus |penalty )?to )?", part):
            bonus, part = int(found[1]), part[found.end() :]
        part = part.removeprefix("your ")
        keys = next((keys for words, keys in RAISED.items() if re.fullmatch(words, part)), None)
        if bonus is None or keys is None:
            return {}
        raised |= dict.fromkeys(keys, bonus)
    return raised
