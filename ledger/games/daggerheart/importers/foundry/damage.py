"""The parts that Foundry's Daggerheart documents share: collections, damage and actions."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.core.text import listed, shortened
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import BadField, Json, key_of

MOST_MEMBERS = 100
RESOURCES = {"hitpoints": "HP", "armor": "Armor Slots", "resource": "tokens"}
# The words that show a text to have mentioned a resource or a limit.
MENTIONS = {"hitpoints": "hp|hit point", "armor": "armor", "resource": ""}
LIMIT = re.compile(r"\b(?:once|twice|times|per|rest|session|scene)\b")


class Damage(NamedTuple):
    """An attack's damage. A die without a count is rolled by Proficiency."""

    roll: str | None
    reduced: str | None  # a Horde's
    types: list[Any]
    direct: bool
    warnings: list[str]


def at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def word(value: Any) -> str:
    """Return one of Foundry's fixed words, in whatever case or spacing it has been retyped."""
    return key_of(str(value or ""))


def members(value: Any) -> list[Json]:
    """Foundry keeps a collection as a list in one version, and by id in another."""
    if not isinstance(value, dict | list):
        return []
    if len(value) > MOST_MEMBERS:
        raise BadField("items, effects or actions", f"there are over {MOST_MEMBERS} in one list.")
    items = value.values() if isinstance(value, dict) else value
    return [item for item in items if item and isinstance(item, dict)]


def label(document: Json) -> str:
    """Return the name of an item, an effect or an action, short enough for a warning."""
    return shortened(" ".join(str(document.get("name") or "an effect")[:200].split()), 40)


def damage_parts(action: Any) -> list[Json]:
    damage = at(action, "damage")
    parts = [at(damage, "main"), *members(at(damage, "parts")), *members(at(damage, "resources"))]
    return [part for part in parts if isinstance(part, dict)]


def damage_of(attack: Any, *, by_proficiency: bool) -> Damage:
    """Add up the parts of an attack's damage, since an attack has one damage roll."""
    parts, rolls, warnings = [], [], []
    for part in damage_parts(attack):
        roll, track = formula(part.get("value"), by_proficiency), word(part.get("applyTo"))
        if roll and track in ("", "hitpoints"):
            parts.append(part)
            rolls.append(roll)
        elif roll:
            warnings.append(
                f"its attack also takes {roll[:40]} {resource_name(track)}: not applied"
            )
    types = [_as_list(part.get("type")) for part in parts]
    directs = [bool(part.get("direct") or at(attack, "damage.direct")) for part in parts]
    if len({str(sorted(map(str, named))) for named in types if named}) > 1:
        warnings.append(
            f"its {shortened(listed(rolls), 60)} damage are of different types, and are kept as "
            "one roll of both, which is halved only by resistance to both"
        )
    if any(directs) and not all(directs):
        warnings.append("only a part of its damage is direct, so none of it is kept as direct")
    if any(part.get("resultBased") for part in parts):
        warnings.append("its other damage for a roll with Fear is not applied")
    return Damage(
        "+".join(rolls).replace("+-", "-") or None,
        formula(parts[0].get("valueAlt"), by_proficiency=False) if parts else None,
        [name for named in types for name in named],
        bool(directs) and all(directs),
        warnings,
    )


def formula(value: Any, by_proficiency: bool) -> str | None:
    """Write one part of damage as dice. What cannot be worked out keeps its `@`."""
    if at(value, "custom.enabled"):
        written = str(as_whole(at(value, "custom.formula")) or "")[:200].strip()
        # To Foundry, d8 is one die.
        written = re.sub(r"(?<![\w)@])(?<!@prof )d(?=\d)", "1d", written, flags=re.IGNORECASE)
        if by_proficiency:
            return re.sub(r"\(?@(?:prof|(?:system\.)?proficiency)\)? ?(?=d\d)", "", written)
        return written
    if not (die := at(value, "dice")):
        return None
    multiplier = word(value.get("multiplier")) or ("prof" if by_proficiency else "flat")
    count = as_whole(value.get("flatMultiplier", 1))
    bonus = as_whole(value.get("bonus")) or 0
    if multiplier == "prof" and by_proficiency:
        dice = f"{die}"
    elif multiplier in ("flat", "prof"):
        # An adversary has no Proficiency, so only its count can be meant.
        dice = "" if count == 0 else f"{count or 1}{die}"
    else:
        dice = f"(@{multiplier}){die}"
    return (f"{dice}+{bonus}".replace("+-", "-") if bonus else dice).removeprefix("+") or "0"


def fixed_cost(action: Json) -> dict[str, Any]:
    """What an action always costs. The player sizes some costs, and some wait on a success."""
    return {
        word(cost.get("key")): amount
        for cost in members(action.get("cost"))
        if (amount := as_whole(cost.get("value", 1)))
        and not (cost.get("scalable") or cost.get("consumeOnSuccess") or cost.get("itemId"))
    }


def unsaid_numbers(action: Json, text: str, charged: Json) -> Iterator[str]:
    """Yield the numbers of an action that neither its feature's text nor its cost has kept."""
    text = text.lower()
    for cost in members(action.get("cost")):
        key, amount = word(cost.get("key")), as_whole(cost.get("value", 1))
        if amount and not cost.get("itemId") and charged.get(key) != amount:
            mention = MENTIONS.get(key, re.escape(key[:40]))
            if not re.search(mention, text):
                yield f"a cost of {str(amount)[:10]} {resource_name(key)}"
    if at(action, "uses.max") and not LIMIT.search(text):
        yield "a limit on its uses"
    for part in damage_parts(action):
        dice = re.search(r"d\d+", formula(part.get("value"), by_proficiency=True) or "")
        if dice and dice[0] not in text and not re.search("standard (attack|damage)", text):
            yield f"a roll of {(formula(part['value'], by_proficiency=True) or '')[:40]}"
    for path in ("save.difficulty", "roll.difficulty"):
        if (difficulty := as_whole(at(action, path))) and str(difficulty) not in text:
            yield f"a Difficulty of {str(difficulty)[:10]}"


def resource_name(key: Any) -> str:
    return RESOURCES.get(word(key), word(key)[:40].title())


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value[:MOST_MEMBERS]
    return [value] if value else []
