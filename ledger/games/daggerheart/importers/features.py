"""Parses a feature into its name, form, cost and sentences."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ledger.games.daggerheart.importers import costs, values
from ledger.games.daggerheart.importers.records import WRITTEN_KEYS, RawFeature, Record
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.kit import fold, shortened
from ledger.kit.importing import BadField, key_of, parse_field, parsers

FORMS = ("action", "reaction", "passive")
# The end of a name such as "Brew - Reaction: Countdown (4)".
FORM_IN_NAME = re.compile(rf" ?[-–—] ?(?P<form>{'|'.join(FORMS)})\b:? ?(?P<rest>.*)", re.IGNORECASE)
ENDS_WITH_FORM = re.compile(rf"(?:^|[-(] ?)(?:{'|'.join(FORMS)})\)?$")
HEADING_END = re.compile(r": ?|\. | - ")
BRACKETS = re.compile(r"\([^()]*\)")


class Feature(NamedTuple):
    name: str
    text: str
    form: str
    cost: Cost
    sentences: list[str]  # as `sentences_of` gives them
    raw: RawFeature


def parse_features(raw_features: Sequence[RawFeature]) -> list[Feature]:
    """Parse an entry's features. A duplicate name gets the feature's position as a suffix."""
    if len(raw_features) > values.MOST_FEATURES:
        raise BadField("features", f"there are over {values.MOST_FEATURES} of them.")
    by_name: dict[str, Feature] = {}
    for number, raw in enumerate(raw_features, 1):
        label = f"feature {shortened(str(raw.name or number), 40)}"
        feature = parse_field(label, _parse_feature, raw)
        if fold(feature.name) in by_name:
            feature = feature._replace(name=f"{feature.name} {number}")
        by_name[fold(feature.name)] = feature
    return list(by_name.values())


def own_feature(record: Record) -> Feature:
    """Return a card or a piece of loot as the one feature that it is."""
    name = record.get("name", parsers.name)
    text = record.get("text", values.text, "")
    written = {key: record.fields[key] for key in WRITTEN_KEYS if key in record.fields}
    raw = RawFeature(name, text, written=written)
    return Feature(name, text, "", Cost(), sentences_of(name, text), raw)


def _parse_feature(raw: RawFeature) -> Feature:
    name = values.text(raw.name or "") or "Feature"
    text = values.text(raw.text or "")
    written_form = unicodedata.normalize("NFKC", values.text(raw.form or "")).lower()
    form = next((form for form in FORMS if written_form.startswith(form)), "")
    if suffix := FORM_IN_NAME.search(name):
        name = name[: suffix.start()]
        form = suffix["form"].lower()
        if suffix["rest"]:
            text = f"{suffix['rest']}. {text}"
    if len(name) > parsers.LONGEST_NAME:
        # This is a paragraph that was put in the wrong box, so it is kept as text.
        text = f"{text} {name}".strip()
        name = name.partition(": ")[0]
    text = text.removeprefix(f"{name}: ")
    sentences = sentences_of(name, text)
    cost = costs.from_amounts(raw.cost) if raw.cost else costs.from_sentences(sentences)
    if cost == Cost():
        cost = costs.from_amounts(raw.action_cost)
    return Feature(parsers.short_name(name), text, form, cost, sentences, raw)


def sentences_of(name: str, text: str) -> list[str]:
    """Split a feature's text into lower-case sentences, leaving out any heading at its start."""
    text = re.sub("[−–—]", "-", text.lower()).replace("armour", "armor")
    start = 0
    for separator in islice(HEADING_END.finditer(text, 0, 2 * parsers.LONGEST_NAME), 4):
        if _is_heading(text[: separator.start()], name):
            start = separator.end()
    return [sentence.rstrip(".") for sentence in text[start:].split(". ")]


def _is_heading(words: str, name: str) -> bool:
    """Return whether these words are the feature's own name, its form, or both."""
    if ENDS_WITH_FORM.search(words.strip()):
        return True
    return key_of(BRACKETS.sub("", words)) == key_of(BRACKETS.sub("", name))


def clauses_of(sentences: Iterable[str]) -> list[str]:
    return [clause.strip() for sentence in sentences for clause in sentence.split(";")]
