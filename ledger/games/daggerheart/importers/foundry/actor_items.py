"""Finds the items of a Foundry character, and the effects that are in force on the character."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.kit import fold, limits, shortened
from ledger.kit.importing import Json

# The `featureState` that a subclass needs for these features. Its foundation features need 1.
SUBCLASS_STATES = {"specialization": 2, "mastery": 3}


class ActiveChange(NamedTuple):
    holder: Json  # the actor or the item that has the effect
    source: str  # the name that the report gives it
    change: Json


def of_type(items: Sequence[Json], item_type: str) -> list[Json]:
    return [item for item in items if item.get("type") == item_type]


def title_of(item: Json) -> str:
    return shortened(item["name"], limits.NAME)


def main_class(items: Sequence[Json]) -> Json | None:
    return next((item for item in of_type(items, "class") if not is_multiclass(item)), None)


def worn_armor(items: Sequence[Json]) -> Json | None:
    return next((item for item in of_type(items, "armor") if item["system"].get("equipped")), None)


def spellcast_trait(items: Sequence[Json]) -> str | None:
    """Return the first subclass's Spellcast trait, or else the one that multiclassing gave."""
    for subclass in sorted(of_type(items, "subclass"), key=is_multiclass):
        trait = fold(str(subclass["system"].get("spellcastingTrait")))
        if trait in TRAITS:
            return trait
    return None


def is_multiclass(item: Json) -> bool:
    return bool(item["system"].get("isMulticlass"))


def is_active(item: Json, items: Sequence[Json]) -> bool:
    """Return whether an item's effects apply to the character who has these items."""
    system = item["system"]
    if item["type"] in ("armor", "weapon"):
        return bool(system.get("equipped"))
    if item["type"] == "domainCard":
        return _is_active_card(system, items)
    return _is_unlocked_feature(system, items)


def _is_active_card(system: Json, items: Sequence[Json]) -> bool:
    cards = (card["system"] for card in of_type(items, "domainCard"))
    loadout_domains = [card.get("domain") for card in cards if not card.get("inVault")]
    if system.get("inVault") and not system.get("vaultActive"):
        return False
    # Some cards work only while the loadout has enough cards of their domain.
    return loadout_domains.count(system.get("domain")) >= int(system.get("domainTouched") or 0)


def _is_unlocked_feature(system: Json, items: Sequence[Json]) -> bool:
    granter = system.get("granter") or {}
    needed = SUBCLASS_STATES.get(system.get("identifier") or granter.get("identifier") or "", 1)
    from_multiclass = bool(system.get("multiclassOrigin") or granter.get("multiclass"))
    states = (
        subclass["system"].get("featureState", 1)
        for subclass in of_type(items, "subclass")
        if is_multiclass(subclass) == from_multiclass
    )
    reached: int = max(states, default=1)
    return needed <= reached


def active_changes(actor: Json) -> Iterator[ActiveChange]:
    items = actor["items"]
    # Some changes to armor count only with worn armor ("active"), and some only without it.
    unmet_interaction = "inactive" if worn_armor(items) else "active"
    for holder in (actor, *(item for item in items if is_active(item, items))):
        for effect in holder.get("effects") or ():
            is_on_actor = holder is actor or effect.get("transfer", True)
            if effect.get("disabled") or not is_on_actor:
                continue
            source = effect.get("name", "an effect") if holder is actor else holder["name"]
            for change in effect.get("changes") or effect.get("system", {}).get("changes", ()):
                value = change.get("value")
                if not isinstance(value, dict) or value.get("interaction") != unmet_interaction:
                    yield ActiveChange(holder, source, change)
