"""Reads an entry of the community SRD or of DaggerForge, from JSON or from a row of CSV.

Such an entry is a flat set of fields. It does not name its kind or its layout, so both are
detected from its keys.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ledger.games.daggerheart.importers import costs, values
from ledger.games.daggerheart.importers.kinds.registry import KINDS
from ledger.games.daggerheart.importers.records import RawFeature, Record, in_another_layout
from ledger.games.daggerheart.importers.unread_fields import Fields, rule_paths
from ledger.kit.importing import BadField, Json, key_of

MOST_FIELDS = 200
DAGGERFORGE_KEYS = {"thresholdmajor", "weapondamage"}
# These fields may be JSON objects. Any other nested field, such as `attack`, comes from another
# tool and is left unread.
NESTED_FIELDS = ("thresholds", "experiences")
# field -> a pattern for the keys that other tools use for that field
OTHER_TOOLS_KEYS = {
    "thresholds": "threshold|major|severe",
    "hp": "hp|hitpoints|health",
    "stress": "stress",
    "difficulty": "difficulty",
    "recall": "recall",
    "score": "score",
    "damage": "damage|dmg",
    "attack": "attack|atk",
}
ESSENTIAL_FIELDS = {"hp", "difficulty", "recall", "score"}
# The keys that hold a list of features, and the stage of a subclass that each is for.
FEATURE_LISTS = {
    **dict.fromkeys(("feature", "features", "feats", "classfeats", "foundation", "foundations"), 0),
    **dict.fromkeys(("specialization", "specializations"), 1),
    **dict.fromkeys(("mastery", "masteries"), 2),
}
# A key such as `feature1name` or `hopefeattext`.
FEATURE_COLUMN = re.compile(
    r"(?P<stem>(?:(?:hope|class)?feat(?:ure)?|foundation|specialization|mastery)\d*)(?:name|text)"
)
SMALL_WORDS = ("a", "an", "and", "by", "for", "in", "of", "on", "the", "to")


def kind_of(labels: Iterable[str]) -> str | None:
    """Return the kind of an entry that has these fields, if it is one that the library holds."""
    keys = set(map(key_of, labels))
    for name, kind in KINDS.items():
        layout = kind.srd
        if layout is None or not all(keys & group for group in layout.identifying_keys):
            continue
        if layout.only_keys is None or all(map(layout.only_keys.fullmatch, filter(None, keys))):
            return name
    return None


def keys_of(kind: str) -> dict[str, tuple[str, ...]]:
    """Return each field of a kind, with the keys that may hold it."""
    layout = KINDS[kind].srd
    return layout.keys if layout else {}


def read_entry(kind: str, place: str, entry: Json) -> Record:
    given = Fields(entry)
    record = Record(kind, place, {}, is_from_srd=True)
    for field, keys in ({"name": ("name",)} | keys_of(kind)).items():
        record.labels[field] = given.label(*keys)
    for field, label in record.labels.items():
        if field in NESTED_FIELDS or not isinstance(entry.get(label), dict):
            record.fields[field] = given.remaining.pop(label, None)
    name = record.fields.get("name")
    # The SRD's older CSV has its names in capitals.
    if isinstance(name, str) and name.isupper() and DAGGERFORGE_KEYS.isdisjoint(given.labels):
        record.fields["name"] = _title_case(name[:200])

    unread_in_features: list[str] = []
    try:
        record.features = list(_features(given, unread_in_features))
    except BadField as fault:
        record.fault = fault
    layout = KINDS[kind].srd
    if layout and layout.finish:
        layout.finish(record, given)
    record.unread = [*given.unread(), *unread_in_features]
    if _is_another_layout(record, given):
        return in_another_layout(place, record.fields.get("name"), record.unread)
    return record


def _is_another_layout(record: Record, given: Fields) -> bool:
    """Return whether the entry keeps an essential number, or two others, under unknown keys."""
    misplaced = set()
    for label, value in given.remaining.items():
        for path in islice(rule_paths(value, label), 20):
            key = key_of(path)
            field = _field_meant_by(key)
            is_missing = record.fields.get(field) in (None, [None, None])
            # In an entry that has `hpMax`, the field `hp` holds what is marked.
            if field in keys_of(record.kind) and (is_missing or "max" in key):
                misplaced.add(field)
    return len(misplaced) > 1 or bool(misplaced & ESSENTIAL_FIELDS)


def _field_meant_by(key: str) -> str:
    for field, pattern in OTHER_TOOLS_KEYS.items():
        if re.search(pattern, key):
            return field
    return ""


def _title_case(name: str) -> str:
    def recase(word: re.Match[str]) -> str:
        if word.start() > 0 and word[0].lower() in SMALL_WORDS:
            return word[0].lower()
        return word[0].capitalize()

    return re.sub(r"[\w'’]+", recase, name)


def _features(given: Fields, unread: list[str]) -> Iterator[RawFeature]:
    """Yield the features in an entry's columns and lists. Add their unread fields to `unread`."""
    columns = filter(None, map(FEATURE_COLUMN.fullmatch, given.labels))
    for stem in dict.fromkeys(column["stem"] for column in columns):
        feature = RawFeature(given.take(f"{stem}name"), given.take(f"{stem}text"))
        feature = feature._replace(stage=FEATURE_LISTS.get(stem.rstrip("0123456789"), 0))
        if feature.name or feature.text:
            yield feature
    for key, stage in FEATURE_LISTS.items():
        label = given.label(key)
        items = given.take(key) or []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise BadField(label, "it is not a list of things with a name and a text.")
        if len(items) > values.MOST_FEATURES or any(len(item) > MOST_FIELDS for item in items):
            raise BadField(label, f"there are over {values.MOST_FEATURES} of them.")
        for fields in map(Fields, filter(None, items)):
            feature = _listed_feature(fields)._replace(stage=stage)
            unread += (f"{label}.{field}" for field in fields.unread())
            if feature.name or feature.text:
                yield feature


def _listed_feature(given: Fields) -> RawFeature:
    text = given.take("richContent", "text", "desc", "description")
    # DaggerForge moved a feature's text from `desc` to `richContent`, and may leave both.
    given.take("desc")
    # An environment's feature may have a list, and questions that only prompt the GM.
    given.take("questions", "question")
    if isinstance(points := given.remaining.get(given.label("bullets")), list):
        text = "\n- ".join(map(str, (text or "", *points[: values.MOST_FEATURES])))
        given.take("bullets")
    written_cost = given.remaining.get(given.label("cost"))
    cost = {}
    if isinstance(written_cost, str):
        cost = costs.amounts_in_field(values.plain_text(written_cost[:200]))
        if cost:
            given.take("cost")
        if isinstance(text, str | None):
            text = f"{written_cost}: {text or ''}"
    return RawFeature(given.take("name"), text, given.take("type"), cost)
