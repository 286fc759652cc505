"""Reads the damage of a Foundry attack or action, which is stored in parts."""

import re
from typing import Any, NamedTuple

from ledger.games.daggerheart.importers.foundry.fields import (
    MOST_MEMBERS,
    at,
    keyword,
    members,
    resource_name,
)
from ledger.kit import listed, shortened
from ledger.kit.importing import Json, as_whole

# A die with no count before it, and no Proficiency either.
BARE_DIE = re.compile(r"(?<![\w)@])(?<!@prof )d(?=\d)", re.IGNORECASE)
PROFICIENCY_BEFORE_DIE = re.compile(r"\(?@(?:prof|(?:system\.)?proficiency)\)? ?(?=d\d)")


class AttackDamage(NamedTuple):
    roll: str | None  # a die without a count is rolled by Proficiency
    horde_roll: str | None  # the lower damage of a Horde that has marked half of its HP
    types: list[Any]
    direct: bool
    warnings: list[str]


def damage_parts(action: Any) -> list[Json]:
    damage = at(action, "damage")
    parts = [at(damage, "main"), *members(at(damage, "parts")), *members(at(damage, "resources"))]
    return [part for part in parts if isinstance(part, dict)]


def damage_of(attack: Any, *, by_proficiency: bool) -> AttackDamage:
    """Add up the parts of an attack's damage, since the ledger gives an attack one damage roll."""
    hp_parts = []
    rolls = []
    warnings = []
    for part in damage_parts(attack):
        roll = as_dice(part.get("value"), by_proficiency=by_proficiency)
        resource = keyword(part.get("applyTo"))
        if roll and resource in ("", "hitpoints"):
            hp_parts.append(part)
            rolls.append(roll)
        elif roll:
            cost = f"{roll[:40]} {resource_name(resource)}"
            warnings.append(f"its attack also takes {cost}, which is not applied")

    types_by_part = [_types_of(part) for part in hp_parts]
    if len({tuple(sorted(map(str, types))) for types in types_by_part if types}) > 1:
        warnings.append(
            f"its {shortened(listed(rolls), 60)} damage are of different types, and are kept as "
            "one roll of both, which is halved only by resistance to both"
        )
    direct_by_part = [bool(part.get("direct") or at(attack, "damage.direct")) for part in hp_parts]
    if any(direct_by_part) and not all(direct_by_part):
        warnings.append("only a part of its damage is direct, so none of it is kept as direct")
    if any(part.get("resultBased") for part in hp_parts):
        warnings.append("its other damage for a roll with Fear is not applied")
    return AttackDamage(
        roll="+".join(rolls).replace("+-", "-") or None,
        horde_roll=as_dice(hp_parts[0].get("valueAlt"), by_proficiency=False) if hp_parts else None,
        types=[name for types in types_by_part for name in types],
        direct=bool(hp_parts) and all(direct_by_part),
        warnings=warnings,
    )


def as_dice(value: Any, *, by_proficiency: bool) -> str | None:
    """Write one part of damage in dice notation. A reference that is not known keeps its `@`."""
    if at(value, "custom.enabled"):
        formula = str(as_whole(at(value, "custom.formula")) or "")[:200].strip()
        # To Foundry, d8 is one die. To the ledger, it would be one die for each Proficiency.
        formula = BARE_DIE.sub("1d", formula)
        return PROFICIENCY_BEFORE_DIE.sub("", formula) if by_proficiency else formula
    die = at(value, "dice")
    if not die:
        return None
    multiplier = keyword(value.get("multiplier")) or ("prof" if by_proficiency else "flat")
    count = as_whole(value.get("flatMultiplier", 1))
    if multiplier == "prof" and by_proficiency:
        formula = f"{die}"
    elif multiplier in ("flat", "prof"):
        # An adversary has no Proficiency, so only its count can be meant.
        formula = "" if count == 0 else f"{count or 1}{die}"
    else:
        formula = f"(@{multiplier}){die}"
    if bonus := as_whole(value.get("bonus")):
        formula = f"{formula}+{bonus}".replace("+-", "-")
    return formula.removeprefix("+") or "0"


def _types_of(part: Json) -> list[Any]:
    types = part.get("type")
    if isinstance(types, list):
        return types[:MOST_MEMBERS]
    return [types] if types else []
