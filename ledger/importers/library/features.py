"""What the ledger can apply of a feature, read from its name and text.

A pattern has to fit a whole clause, so that a bonus with a condition on it is never taken.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ledger.core.text import shortened
from ledger.games.daggerheart.blocks import TRAITS, Bonuses, Cost, DamageType
from ledger.importers.library import values
from ledger.importers.library.records import BadField, Feature, checked
from ledger.mechanics.names import same_as

FORMS = ("action", "reaction", "passive")
FORM = re.compile(rf" ?[-–—] ?({'|'.join(FORMS)})\b:? ?(.*)", re.IGNORECASE)
NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4}
PRICE = rf"(?:spend|mark) (\d{{1,2}}|{'|'.join(NUMBERS)}) (fear|stress|hope)\b"
OPENING_PRICE = re.compile(rf"{PRICE}(?: and {PRICE})?")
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


class Read(NamedTuple):
    name: str
    text: str
    form: str
    cost: Cost

    @property
    def sentences(self) -> list[str]:
        written = re.sub("[−–]", "-", self.text.lower()).replace("armour", "armor")
        return [each.rstrip(".") for each in written.split(". ")]

    @property
    def clauses(self) -> list[str]:
        return [each.strip() for sentence in self.sentences for each in sentence.split(";")]


def read(features: Iterable[Feature]) -> list[Read]:
    """With tidy names that differ, plain texts, and costs."""
    found: dict[str, Read] = {}
    for number, feature in enumerate(features, 1):
        if number > values.MOST_FEATURES:
            raise BadField("features", f"there are over {values.MOST_FEATURES} of them.")
        label = f"feature {shortened(str(feature.name or number), 40)}"
        one = checked(label, _read, feature)
        name = f"{one.name} {number}" if same_as(one.name, found) else one.name
        found[name] = one._replace(name=name)
    return list(found.values())


def _read(feature: Feature) -> Read:
    name, text = values.text(feature.name or "Feature"), values.text(feature.text or "")
    given_form = unicodedata.normalize("NFKC", values.text(feature.form or "")).lower()
    form = next((each for each in FORMS if given_form.startswith(each)), "")
    if found := FORM.search(name):
        name, form = name[: found.start()], found[1].lower()
        text = f"{found[2]}. {text}" if found[2] else text
    one = Read(values.name(name), text, form, Cost())
    given = {key: values.between(0, 12)(each) for key, each in feature.cost.items()}
    return one._replace(cost=Cost(**given) if given else _cost(one.sentences))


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
    by_text = FEAR_ON_A_HIT.fullmatch(feature.text.lower().rstrip("."))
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


def is_powerful(features: Iterable[Read]) -> bool:
    return any(
        any(map(EXTRA_DIE.fullmatch, each.clauses)) or each.name.lower() in ("powerful", "massive")
        for each in features
    )


def offers_either_type(features: Iterable[Read]) -> bool:
    return any("physical or magic" in each.text.lower() for each in features)


def bonuses(features: Iterable[Read], given: Mapping[str, int]) -> Bonuses:
    """Those that open a feature's text. A number that the file gives outranks its wording."""
    sums: Counter[str] = Counter()
    for feature in features:
        for clause in feature.clauses:
            if not (raised := _raised(clause)):
                break
            sums.update(raised)
    bounded = values.between(-values.MOST_BONUS, values.MOST_BONUS)
    every = {key: checked(f"bonus to {key}", bounded, n) for key, n in {**sums, **given}.items()}
    traits = {trait: bonus for trait in TRAITS if (bonus := every.pop(trait, 0))}
    return Bonuses(**every, traits=traits)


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
