"""Gives a feature the steps of the first source that knows it.

The GM's own homebrew comes first, then the table of mechanics, and then what can be read from the
text. Failing all three, the feature is a reminder, with only a plain cost or limit.
"""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from ledger.games.daggerheart.importers.bonuses import total_bonuses
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.mechanics import actions, reader, table, written
from ledger.games.daggerheart.importers.mechanics.terms import with_terms
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.stat_blocks import TRAITS, Bonuses, Mechanics
from ledger.games.daggerheart.steps import Way
from ledger.kit.importing import parse_field, parsers

# Words that speak of a number on the sheet. A hit that is cut "by one threshold" does not.
SPEAKS_OF_A_NUMBER = re.compile(
    r"evasion|armor score|(?:damage|major|severe) threshold|(?:hit point|stress|hope) slot\b"
    r"|(?<!using )your proficiency|additional (?:downtime move|domain card)|loadout places?"
    r"|(?:bonus|penalty|[+-]\d) to (?:\w+ ){0,3}?"
    rf"(?:{'|'.join(TRAITS)}|traits?|experiences?|spellcast|attack rolls?|damage rolls?)\b"
)


def mechanics_for(kind: str, feature: Feature, record: Record) -> Mechanics:
    """Return a feature's mechanics. Notes on misprints and other doubts go on the record."""
    mechanics = _from_homebrew(feature) or _from_table(kind, feature, record)
    mechanics = mechanics or _from_text(kind, feature)
    if kind in ("weapon", "armor"):
        return mechanics
    mechanics = with_terms(mechanics, feature, is_card=kind == "card")
    return replace(mechanics, uses=1, per="") if kind == "consumable" else mechanics


def all_mechanics(kind: str, features: Iterable[Feature], record: Record) -> dict[str, Mechanics]:
    return {feature.name: mechanics_for(kind, feature, record) for feature in features}


def gear_mechanics(kind: str, features: Iterable[Feature], record: Record) -> dict[str, Mechanics]:
    """Return the mechanics of the features that a weapon's or armor's own bonuses do not cover."""
    owner = record.get("name", parsers.name)
    by_name = {}
    for feature in features:
        own_entry = _from_table(kind, feature, record, key=f"{owner}: {feature.name}", quiet=True)
        if own_entry and not feature.raw.written:
            mechanics = own_entry
        elif not feature.raw.written and total_bonuses([feature], {}) != Bonuses():
            # The table has only what such a feature does besides its bonuses.
            mechanics = _from_table(kind, feature, record, quiet=True) or Mechanics()
        elif feature.raw.always_on:
            mechanics = mechanics_for(kind, feature, record)
        else:
            mechanics = _reminder(feature.sentences)
        # A bonus that the file also gives as a number is among the gear's own bonuses already.
        standing = (step for way in mechanics.ways if way.when == "always" for step in way.steps)
        if any(record.bonuses.get(step.bonus.replace("thresholds", "major")) for step in standing):
            continue
        if mechanics.ways or (mechanics.left_out and not record.bonuses):
            by_name[feature.name] = mechanics
    return by_name


def gm_mechanics(kind: str, features: Iterable[Feature], record: Record) -> dict[str, Mechanics]:
    """Return the mechanics of those features of an adversary or an environment that have steps."""
    owner = record.get("name", parsers.name)
    by_name = {}
    for feature in features:
        mechanics = (
            _from_homebrew(feature)
            or _from_table(kind, feature, record, key=f"{owner}: {feature.name}")
            or _from_table(kind, feature, record, quiet=True)
            or actions.mechanics_in(feature)
        )
        if mechanics.ways:
            by_name[feature.name] = mechanics
    return by_name


def _from_homebrew(feature: Feature) -> Mechanics | None:
    if not feature.raw.written:
        return None
    mechanics = parse_field(f"feature {feature.name}", written.parse_mechanics, feature.raw.written)
    if mechanics.ways or mechanics.place:
        return replace(mechanics, source="homebrew")
    # Only its limit was written, so its text may still have something to say.
    return replace(mechanics, left_out=_reminder(feature.sentences).left_out)


def _from_table(
    kind: str, feature: Feature, record: Record, *, key: str = "", quiet: bool = False
) -> Mechanics | None:
    """Return the table's steps. With `quiet`, a namesake with other figures is simply passed by."""
    entry = table.look_up(kind, key or feature.name, feature.text)
    if entry is None or (quiet and entry.difference):
        return None
    if entry.difference:
        doubt = f"it is not the text that the ledger knows by that name: it {entry.difference}"
        record.warnings.append(f"{feature.name} is not applied, since {doubt}")
        record.notes[feature.name] = f"Not applied, since {doubt}."
        return _reminder(feature.sentences)
    if entry.misprints:
        record.notes[feature.name] = " ".join(entry.misprints)
    mechanics = written.parse_mechanics(entry.written)
    return replace(mechanics, source="table") if mechanics.ways or mechanics.per else mechanics


def _from_text(kind: str, feature: Feature) -> Mechanics:
    if kind == "consumable":
        steps = reader.consumable_steps_in(feature.sentences)
        way = Way(tuple(steps))
        return Mechanics((way,), "text") if steps and written.can_be_done(way) else Mechanics()
    steps, others = reader.standing_steps_in(feature.sentences)
    mechanics = _reminder(others)
    if not steps:
        return mechanics
    rest = "the rest of its text" if others else ""
    return replace(mechanics, ways=(Way(tuple(steps), "always"),), source="text", rest=rest)


def _reminder(sentences: Iterable[str]) -> Mechanics:
    return Mechanics(left_out=any(map(SPEAKS_OF_A_NUMBER.search, sentences)))
