"""Gets values out of a Foundry document, whose shape varies between versions of the system."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

from ledger.games.daggerheart.importers.unread_fields import rule_paths
from ledger.kit import shortened
from ledger.kit.importing import BadField, Json, as_whole, key_of

MOST_MEMBERS = 100
MOST_UNREAD = 50
RESOURCE_NAMES = {"hitpoints": "HP", "armor": "Armor Slots", "resource": "tokens"}
# The fields under `system` that are read by special code, not through `FoundryLayout.paths`.
READ_BY_CODE = (
    r"attack\.damage\.(?:main|parts|resources|direct)|attack\.roll\.(?:type|useDefault)|baseScore"
    r"|experiences|resistance\.\w+\.(?:resistance|immunity)|actions|(?:weapon|armor)Features"
)
# These hold no rule: bookkeeping, what is marked just now, and leftovers of Foundry's forms.
WITHOUT_RULES = (
    r"attribution|notes|gmNotes|size|hordeHp|quantity|equipped|inVault|attached|marks"
    r"|armor\.current|resources\.\w+\.(?:value|isReversed)|resource\.(?:value|icon|dieFaces)"
    r"|attack\.(?:_id|img|name|description|baseAction|chatDisplay|originItem|roll\.diceRolling)"
    r"|attack\.(?:type|damage\.includeBase)|featureForm|identifier|origin\w*|granter"
)
# Every document has these values unless its author changes them.
DEFAULTS = {
    "system.criticalThreshold": 20,
    "system.attack.target.amount": 1,
    "system.rules.attack.damage.hpDamageMultiplier": 1,
    "system.rules.attack.damage.hpDamageTakenMultiplier": 1,
}


def at(value: Any, path: str) -> Any:
    """Return what is at a dotted path, or None if any step of the path is missing."""
    for key in path.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def members(collection: Any) -> list[Json]:
    """Return the objects of a collection, which is a list in one version and a map in another."""
    if not isinstance(collection, dict | list):
        return []
    if len(collection) > MOST_MEMBERS:
        raise BadField("items, effects or actions", f"there are over {MOST_MEMBERS} in one list.")
    values = collection.values() if isinstance(collection, dict) else collection
    return [value for value in values if value and isinstance(value, dict)]


def keyword(value: Any) -> str:
    """Return one of Foundry's fixed words, in lower case and without spaces or punctuation."""
    return key_of(str(value or ""))


def label(document: Json) -> str:
    """Return the name of an item, an effect or an action, short enough for a warning."""
    name = str(document.get("name") or "an effect")[:200]
    return shortened(" ".join(name.split()), 40)


def resource_name(key: Any) -> str:
    word = keyword(key)
    return RESOURCE_NAMES.get(word, word[:40].title())


def unread_paths(document: Json, read_paths: Iterable[str]) -> list[str]:
    """Return the paths under `system` that are not read, but that could hold a rule."""
    paths = rule_paths(document.get("system"), "system", _known_paths(*read_paths))
    return [
        path
        for path in islice(paths, MOST_UNREAD)
        if path not in DEFAULTS or as_whole(at(document, path)) != DEFAULTS[path]
    ]


@cache
def _known_paths(*read_paths: str) -> re.Pattern[str]:
    return re.compile(rf"system\.(?:{'|'.join([*read_paths, READ_BY_CODE, WITHOUT_RULES])})")
