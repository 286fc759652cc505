"""Turns a record from any kind of file into a listing whose numbers an entry can hold."""

from collections.abc import Callable
from typing import Any

from ledger.core.vocabulary import Value
from ledger.games.daggerheart import stat_blocks
from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.importers import features, values, warnings
from ledger.games.daggerheart.importers.features import Read
from ledger.games.daggerheart.importers.values import MOST, between
from ledger.games.daggerheart.stat_blocks import PHYSICAL, Cost
from ledger.kit.importing.records import BadField, Record, checked
from ledger.mechanics.library import Listing


def listing(record: Record, source: str) -> tuple[Listing[Any], list[str]]:
    """Return the listing, with a warning for each part of the entry that it leaves or lacks."""
    if record.fault:
        raise record.fault
    name, found = record.get("name", values.name), features.read(record.features)
    texts = {each.name: each.text for each in found}
    if text := record.get("text", values.text, ""):
        texts[name] = text
    about = {key: record.get(key, values.text, "") for key in ("description", "motives")}
    numbers = NUMBERS[record.kind](record, found)
    made = Listing(
        record.kind,
        name,
        numbers,
        texts,
        source,
        {each.name: each.form for each in found if each.form},
        {key: text for key, text in about.items() if text},
    )
    return made, warnings.warnings(record, found, numbers)


def _adversary(record: Record, found: list[Read]) -> stat_blocks.StatBlock:
    damage = record.get("damage", values.damage, values.Damage(""))
    minion, horde = (features.in_brackets(found, word) for word in ("minion", "horde"))
    spill = checked("feature Minion", between(1, MOST), minion) if minion else 0
    spill = record.get("minion", between(0, MOST), spill)
    reduced = checked("feature Horde", values.damage, horde) if horde else values.Damage("")
    reduced = record.get("horde", values.damage, reduced)

    def guarded(key: str, pattern: Any) -> tuple[stat_blocks.DamageType, ...]:
        both = [record.get(key, values.types, None) or (), features.damage_types(found, pattern)]
        return values.types([each for types in both for each in types])

    tactics = stat_blocks.Tactics(
        name=record.get("name", values.name),
        tier=record.get("tier", values.tier, 0),
        role=record.get(
            "role", values.role, "minion" if spill else "horde" if reduced.roll else "standard"
        ),
        attack=record.get("attack", values.modifier, ""),
        weapon=record.get("weapon", values.short_name, ""),
        range=record.get("range", values.reach, ""),
        damage=damage.roll,
        types=damage.types or record.get("type", values.types, ()) or PHYSICAL,
        direct=record.get("direct", values.yes, False)
        or damage.direct
        or features.is_direct(found),
        always_direct=features.is_always_direct(found),
        minion=spill,
        horde=reduced.roll,
        momentum=record.get("momentum", values.yes, any(map(features.is_momentum, found))),
        resists=guarded("resists", features.RESISTS),
        immune=guarded("immune", features.IMMUNE),
        experiences=record.get("experiences", values.experiences, {}),
        features={
            each.name: cost
            for each in found
            if (cost := Cost(stress=each.cost.stress, fear=each.cost.fear)) != Cost()
            or _is_usable(each)
        },
    )
    return stat_blocks.StatBlock(
        hp=record.get("hp", between(1, MOST)),
        stress=record.get("stress", between(0, MOST), 0),
        thresholds=record.get("thresholds", values.thresholds, None),
        difficulty=record.get("difficulty", between(1, MOST)),
        tactics=tactics,
    )


def _is_usable(feature: Read) -> bool:
    """Return whether the GM chooses to use a feature. The ledger applies some others itself."""
    if features.is_momentum(feature):
        return False
    if feature.form:
        return feature.form != "passive"
    is_applied = any(features.in_brackets([feature], word) for word in ("minion", "horde"))
    return feature.source.has_action and not is_applied


def _weapon(record: Record, found: list[Read]) -> stat_blocks.Weapon:
    fixed, tier = record.get("fixed", values.yes, False), record.get("tier", values.tier, 1)
    damage = record.get("damage", values.damage if fixed else values.weapon_damage)
    types = damage.types or record.get("type", values.types, ()) or PHYSICAL
    either = damage.either or " or " in str(record.fields.get("type")).lower()
    return stat_blocks.Weapon(
        trait=record.get("trait", values.one_of((*stat_blocks.TRAITS, stat_blocks.SPELLCAST))),
        damage=damage.roll,
        types=types,
        either=len(types) > 1 and (either or features.offers_either_type(found)),
        secondary=record.get("secondary", values.secondary, False),
        tier=tier,
        hands=record.get("hands", values.hands, 0),
        range=record.get("range", values.reach, ""),
        bonuses=features.bonuses(found, record.bonuses, tier),
        powerful=record.get("powerful", values.yes, features.is_powerful(found)),
        fixed=fixed,
    )


def _armor(record: Record, found: list[Read]) -> stat_blocks.Armor:
    thresholds = record.get("thresholds", values.thresholds)
    if thresholds is None or thresholds.severe is None:
        raise BadField(record.labels.get("thresholds", "thresholds"), "armor has two, as in 5/11.")
    tier = record.get("tier", values.tier, 1)
    return stat_blocks.Armor(
        thresholds=thresholds,
        score=record.get("score", between(0, MOST_SLOTS)),
        tier=tier,
        bonuses=features.bonuses(found, record.bonuses, tier),
    )


def _class(record: Record, found: list[Read]) -> stat_blocks.Calling:
    return stat_blocks.Calling(
        hp=record.get("hp", between(1, MOST_SLOTS)),
        evasion=record.get("evasion", between(0, values.MOST_BONUS)),
        domains=record.get("domains", values.domains, ()),
        features={
            each.name: cost
            for each in found
            if (cost := Cost(each.cost.hope, each.cost.stress)) != Cost()
        },
    )


def _card(record: Record, found: list[Read]) -> stat_blocks.PrintedCard:
    return stat_blocks.PrintedCard(
        recall=record.get("recall", between(0, MOST_SLOTS)),
        level=record.get("level", between(1, 10), 1),
        domain=record.get("domain", values.name, ""),
        type=record.get("type", values.name, "").lower(),
    )


NUMBERS: dict[str, Callable[[Record, list[Read]], Value]] = {
    "adversary": _adversary,
    "weapon": _weapon,
    "armor": _armor,
    "class": _class,
    "card": _card,
}
