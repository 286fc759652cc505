"""The community SRD's lists, as JSON or CSV, in its older layout and its current one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ledger.core.refusals import Refusal
from ledger.importers.library.records import BadField, Feature, Json, Record, key_of, picked, tables

KEYS = {
    "adversary": {
        "role": "type",
        "motives": "motives_and_tactics",
        "attack": "atk",
        "weapon": "attack",
        "experiences": "experience",
        **{key: key for key in ("tier", "difficulty", "thresholds", "hp", "stress")},
        **{key: key for key in ("range", "damage", "description")},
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
# Nothing in a file names its kind. It has a key from each of these groups.
SIGNS = {
    "adversary": ("difficulty atk motivesandtactics", "hp stress thresholds atk"),
    "weapon": ("trait burden primaryorsecondary", "damage burden"),
    "armor": ("basethresholds basescore",),
    "class": ("domain1 subclass1", "evasion hp"),
    "card": ("recall domain", "recall text", "level domain"),
}
LISTS = ("feature", "features", "feats", "classfeats")
FLAT = re.compile(r"((?:hope|class)?feat(?:ure)?\d*)(name|text)")
# SRD 2.0 leaves a new class's whole chapter in its description.
CHAPTER = re.compile(r"HOPE FEATURE\n([^:\n]+):(.*?)(?:\nCLASS FEATURES?(.*))?\Z", re.DOTALL)
SMALL_WORDS = ("a", "an", "and", "by", "for", "in", "of", "on", "the", "to")
DELIMITERS = ",;\t|"
HEADER_WITHIN = 8_000  # characters


def kind_of(labels: Iterable[str]) -> str | None:
    keys = set(map(key_of, labels))
    fitting = (
        kind
        for kind, groups in SIGNS.items()
        if all(keys.intersection(group.split()) for group in groups)
    )
    return next(fitting, None)


def from_json(entries: Sequence[object]) -> Iterator[Record]:
    usual = kind_of({key for each in entries if isinstance(each, dict) for key in each})
    for number, entry in enumerate(entries if usual else (), 1):
        if not isinstance(entry, dict):
            raise Refusal(f"entry {number} has no fields, unlike the others.")
        yield _record(kind_of(entry) or usual or "", f"entry {number}", entry)


def from_csv(text: str) -> Iterator[Record]:
    for delimiter in DELIMITERS:
        start = _rows(text[:HEADER_WITHIN], delimiter)
        first: tuple[int, list[str]] = (0, [])
        # With the wrong delimiter, quotes seem to be in the wrong places.
        with suppress(Refusal):
            first = next((each for each in start if kind_of(each[1])), first)
        top, header = first
        if kind := kind_of(header):
            rows = (each for each in _rows(text, delimiter) if each[0] > top)
            entries = (each for each in rows if each[1] != header and key_of(each[1][0]) != "total")
            yield from (_row(kind, line, header, row) for line, row in entries)
            return


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip() and not (cells[0].startswith("#") and not any(cells[1:])):
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} is not sound CSV ({error}).") from None


def _row(kind: str, line: int, header: list[str], cells: list[str]) -> Record:
    entry = dict(zip(header, cells, strict=False))
    record = _record(kind, f"line {line}", dict.fromkeys(header, "") | entry)
    if any(cells[len(header) :]):
        fault = BadField(f"column {len(cells)}", "it has no header.", "Quote any cell with commas.")
        return record._replace(fault=fault)
    return record


def _record(kind: str, place: str, entry: Json) -> Record:
    record = Record(kind, place, *picked(entry, {"name": "name"} | KEYS[kind]))
    if isinstance(name := record.fields["name"], str) and name.isupper():
        record.fields["name"] = _titled(name)
    keyed = {key_of(label): value for label, value in entry.items()}
    try:
        features = [each for each in _features(keyed) if each.name or each.text]
    except BadField as fault:
        return record._replace(fault=fault)
    if kind == "class":
        record.fields["domains"] = [keyed.get("domain1"), keyed.get("domain2")]
        features = features or _from_chapter(str(keyed.get("description")))
    return record._replace(features=features)


def _titled(name: str) -> str:
    """The older CSV has its names in capitals."""

    def word(found: re.Match[str]) -> str:
        small = found.start() and found[0].lower() in SMALL_WORDS
        return found[0].lower() if small else found[0].capitalize()

    return re.sub(r"[\w'’]+", word, name)


def _features(keyed: Json) -> Iterator[Feature]:
    for stem in dict.fromkeys(found[1] for found in map(FLAT.fullmatch, keyed) if found):
        yield Feature(keyed.get(stem + "name"), keyed.get(stem + "text"))
    for key in LISTS:
        yield from (
            Feature(each.get("name"), each.get("text")) for each in tables(keyed.get(key), key)
        )


def _from_chapter(chapter: str) -> list[Feature]:
    if not (found := CHAPTER.search(chapter[:20_000])):
        return []
    # The class's own features end at the next heading.
    rest = re.split(r"\n[A-Z][A-Z ]*SUBCLASSES", found[3] or "")[0].strip()[:5_000]
    return [
        Feature(found[1], found[2]),
        *([Feature("Class features", rest, "passive")] * bool(rest)),
    ]
