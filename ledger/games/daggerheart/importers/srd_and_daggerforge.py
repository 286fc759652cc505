"""Entries that have their fields side by side: the community SRD's, and DaggerForge's.

Nothing in such an entry names its kind or its layout, so both are told from its fields.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ledger.games.daggerheart.importers import features, values, warnings
from ledger.games.daggerheart.importers.unread_fields import could_hold_a_rule, is_blank, rule_paths
from ledger.kit.importing.markup import plain
from ledger.kit.importing.records import (
    OTHER_LAYOUT,
    BadField,
    Feature,
    Json,
    Record,
    key_of,
)

# For each of our fields, the keys that may hold it. Where there are two, the first is the SRD's.
KEYS = {
    "adversary": {
        "role": "type",
        "description": "description desc",
        "motives": "motives_and_tactics motives",
        "attack": "atk",
        "weapon": "attack weaponName",
        "range": "range weaponRange",
        "damage": "damage weaponDamage",
        "experiences": "experience xp",
        **{key: key for key in ("tier", "difficulty", "thresholds", "hp", "stress")},
    },
    "weapon": {
        "secondary": "primary_or_secondary",
        "type": "physical_or_magical",
        "hands": "burden",
        **{key: key for key in ("tier", "trait", "range", "damage")},
    },
    "armor": {"tier": "tier", "thresholds": "base_thresholds", "score": "base_score"},
    "class": {"hp": "hp", "evasion": "evasion"},
    "card": {key: key for key in ("level", "domain", "type", "recall", "text")},
}
# An entry of a kind has a key from each of these groups.
SIGNS = {
    "adversary": (
        {"difficulty", "atk", "motivesandtactics"},
        {"hp", "stress", "thresholds", "atk", "thresholdmajor", "weapondamage"},
    ),
    "weapon": ({"trait", "burden", "primaryorsecondary"}, {"damage", "burden"}),
    "armor": ({"basethresholds", "basescore"},),
    "class": ({"domain1", "subclass1"}, {"evasion", "hp"}),
    "card": ({"recall", "domain"}, {"recall", "text"}, {"level", "domain"}),
}
DAGGERFORGE = {"thresholdmajor", "weapondamage"}
# An unread field is taken for another tool's spelling of the first of these that it matches.
OTHER_SPELLINGS = {
    "thresholds": "threshold|major|severe",
    "hp": "hp|hitpoints|health",
    "stress": "stress",
    "difficulty": "difficulty",
    "recall": "recall",
    "score": "score",
    "damage": "damage|dmg",
    "attack": "attack|atk",
}
ESSENTIAL = {"hp", "difficulty", "recall", "score"}
# These say where an entry came from or how it is shown, or they only give advice.
NO_RULE = re.compile(
    r"(?:uu)?id|slug|key|index|no|row|unnamed\d*|count|source\w*|book|page|author|licen[sc]e"
    r"|version|(?:image|img|icon)\w*|art(?:ist|work|url)?|url|link|is(?:custom|homebrew)|custom|homebrew"
    r"|(?:last)?(?:created|updated|modified|edited|used)(?:at|on|by|date|time)?|featuresheading"
)
NO_RULE_OF_A_CLASS = re.compile(
    r"description|items|(?:subclass|suggested|background|connection)\w*"
)
MOST_FIELDS = 200
LISTS = ("feature", "features", "feats", "classfeats")
FEATURE_PART = re.compile(r"((?:hope|class)?feat(?:ure)?\d*)(name|text)")
# SRD 2.0 leaves a new class's whole chapter in its description.
CHAPTER = re.compile(r"HOPE FEATURE\n([^:\n]+):(.*?)(?:\nCLASS FEATURES?(.*))?\Z", re.DOTALL)
SMALL_WORDS = ("a", "an", "and", "by", "for", "in", "of", "on", "the", "to")


class Fields:
    """An entry's fields, in any spelling of their keys. It remembers which have been read."""

    def __init__(self, entry: Json) -> None:
        self.left = {label: value for label, value in entry.items() if not is_blank(value)}
        self.labels = {key_of(label): label for label in (*entry, *reversed(self.left))}

    def label(self, keys: str) -> str:
        """Return the file's spelling of the first of these keys that holds something."""
        labels = [self.labels[key] for key in map(key_of, keys.split()) if key in self.labels]
        filled = [label for label in labels if label in self.left]
        return (filled or labels or keys.split())[0]

    def take(self, keys: str) -> Any:
        return self.left.pop(self.label(keys), None)

    def unread(self) -> list[str]:
        return [
            label[:40]
            for label, value in self.left.items()
            if not NO_RULE.fullmatch(key_of(label)) and could_hold_a_rule(value)
        ]


def kind_of(labels: Iterable[str]) -> str | None:
    keys = set(map(key_of, labels))
    return next((kind for kind, signs in SIGNS.items() if all(keys & sign for sign in signs)), None)


def record(kind: str, place: str, entry: Json) -> Record:
    given = Fields(entry)
    labels = {ours: given.label(theirs) for ours, theirs in ({"name": "name"} | KEYS[kind]).items()}
    # Only another tool nests a field such as `attack`, so one that is nested stays unread.
    fields = {
        ours: given.left.pop(label, None)
        for ours, label in labels.items()
        if not isinstance(entry.get(label), dict) or ours in ("thresholds", "experiences")
    }
    name = fields.get("name")
    # The SRD's older CSV has its names in capitals.
    if isinstance(name, str) and name.isupper() and DAGGERFORGE.isdisjoint(given.labels):
        fields["name"] = _titled(name[:200])
    if kind == "adversary":
        _finish_adversary(fields, labels, given)
    elif kind == "class":
        fields["domains"] = [given.take("domain1"), given.take("domain2")]
    unread: list[str] = []
    try:
        found, fault = list(_features(given, unread)), None
    except BadField as error:
        found, fault = [], error
    if kind == "class":
        found = found or _from_chapter(str(given.take("description")))
        for label in [label for label in given.left if NO_RULE_OF_A_CLASS.fullmatch(key_of(label))]:
            del given.left[label]
    unread = [*given.unread(), *unread]
    if _is_another_layout(kind, fields, {label: entry[label] for label in given.left}):
        return in_another_layout(place, fields.get("name"), unread)
    return Record(kind, place, fields, labels, found, fault=fault, unread=unread)


def in_another_layout(place: str, name: Any, unread: Iterable[str]) -> Record:
    fields = warnings.field_names(list(unread))
    reason = f"{OTHER_LAYOUT}, with {fields}" if fields else OTHER_LAYOUT
    return Record("", place, {"name": name}, unfit=reason)


def _finish_adversary(fields: Json, labels: dict[str, str], given: Fields) -> None:
    if fields["thresholds"] is None:
        pair = [given.take("thresholdMajor"), given.take("thresholdSevere")]
        fields["thresholds"], labels["thresholds"] = pair, "thresholdMajor and thresholdSevere"
    # A hand-written list may mean the modifier by `attack`, which in the SRD is a weapon's name.
    weapon = fields.get("weapon")
    if fields.get("attack") is None and values.ROLL.fullmatch(str(weapon).replace("−", "-")):
        fields["attack"], labels["attack"] = fields.pop("weapon"), labels["weapon"]


def _is_another_layout(kind: str, fields: Json, left: Json) -> bool:
    """Return whether the entry keeps an essential number, or two others, under other keys."""
    elsewhere = set()
    for label, value in left.items():
        for path, _ in zip(rule_paths(value, label), range(20), strict=False):
            key = key_of(path)
            spelled = (ours for ours, words in OTHER_SPELLINGS.items() if re.search(words, key))
            ours = next(spelled, "")
            # Beside `hpMax`, a field called `hp` holds what is marked.
            if ours in KEYS[kind] and (fields.get(ours) in (None, [None, None]) or "max" in key):
                elsewhere.add(ours)
    return len(elsewhere) > 1 or bool(elsewhere & ESSENTIAL)


def _titled(name: str) -> str:
    def word(found: re.Match[str]) -> str:
        small = found.start() and found[0].lower() in SMALL_WORDS
        return found[0].lower() if small else found[0].capitalize()

    return re.sub(r"[\w'’]+", word, name)


def _features(given: Fields, unread: list[str]) -> Iterator[Feature]:
    parts = map(FEATURE_PART.fullmatch, given.labels)
    for stem in dict.fromkeys(part[1] for part in parts if part):
        name, text = given.take(stem + "name"), given.take(stem + "text")
        if name or text:
            yield Feature(name, text)
    for key in LISTS:
        label, entries = given.label(key), given.take(key) or []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise BadField(label, "it is not a list of things with a name and a text.")
        if len(entries) > values.MOST_FEATURES or any(len(e) > MOST_FIELDS for e in entries):
            raise BadField(label, f"there are over {values.MOST_FEATURES} of them.")
        for entry in map(Fields, filter(None, entries)):
            feature = _feature(entry)
            unread += (f"{label}.{part}" for part in entry.unread())
            if feature.name or feature.text:
                yield feature


def _feature(given: Fields) -> Feature:
    # DaggerForge moved a feature's text from `desc` to `richContent`, and may leave both.
    text = given.take("richContent text desc description")
    given.take("desc")
    written = given.left.get(given.label("cost"))
    cost = features.cost_in(plain(written[:200])) if isinstance(written, str) else {}
    if cost:
        given.take("cost")
    if isinstance(written, str) and isinstance(text, str | None):
        text = f"{written}: {text or ''}"
    return Feature(given.take("name"), text, given.take("type"), cost)


def _from_chapter(chapter: str) -> list[Feature]:
    if not (found := CHAPTER.search(chapter[:20_000])):
        return []
    # The class's own features end at the next heading.
    rest = re.split(r"\n[A-Z][A-Z ]*SUBCLASSES", found[3] or "")[0].strip()[:5_000]
    hope_feature = Feature(found[1], found[2])
    return [hope_feature, Feature("Class features", rest, "passive")] if rest else [hope_feature]
