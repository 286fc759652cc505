"""Lists the buttons for the downtime activities that a character can take now."""

from collections.abc import Iterator
from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.rules.activities import (
    ACTIVITY_KINDS,
    CANNOT_BE_BOUGHT,
    RELAX_ABILITIES,
    can_enchant,
)
from ledger.games.fallen_empire.rules.assets import has_asset
from ledger.games.fallen_empire.state import ABILITIES, Character, Table
from ledger.kit import Offer, Suggest, countdowns, list_replacement

RESTOCK_HELP = (
    "List everything that will be on hand. This replaces the equipment: what is left out is gone."
)
DETAILS = {
    "recover": "heal wounds",
    "relax": "clear stress",
    "meditate": "clear burnout",
    "restock": "new equipment",
    "train": "1 point",
    "work": "earn coins",
    "project": "fill its boxes",
    "enchant": "a one-use item",
    "acquire": "an asset",
}
LABELS = {
    "restock": {"items": "What will be on hand, with commas between the items"},
    "enchant": {"items": "The item to enchant"},
    "acquire": {"asset": "The asset, such as a healer or traders"},
}


def open_to(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the free activities or, once those are used up, the ones that a coin can buy."""
    if not table.downtime:
        return
    left = table.downtime.left(character.name)
    if not (left or character.coins):
        return
    for kind in ACTIVITY_KINDS:
        if not _is_available(table, character, kind, bought=not left):
            continue
        offer = _activity(table, character, kind, bought=not left)
        if left:
            yield offer.at("due", group=f"Downtime activities, {left} left")
        else:
            yield offer.at("roll", group="Buy an activity", detail="for 1 coin")


def _is_available(table: Table, character: Character, kind: str, *, bought: bool) -> bool:
    if kind in table.barred or (bought and kind in CANNOT_BE_BOUGHT):
        return False
    if kind == "restock":
        return table.has_market
    if kind == "project":
        return bool(_workable_projects(table))
    if kind == "enchant":
        return can_enchant(character)
    return True


def _activity(table: Table, character: Character, kind: str, *, bought: bool) -> Offer:
    activity = ACTIVITY_KINDS[kind]
    required = activity.required_fields(bought)
    choices: dict[str, Any] = {
        "ability": list(RELAX_ABILITIES if kind == "relax" else ABILITIES),
        "project": _workable_projects(table),
        "path": list(character.sheet.paths),
    }
    fields = {field: choices.get(field, ...) for field in required}
    labels = LABELS.get(kind, {})
    if kind == "restock":
        fields["items"] = ...
        if character.equipment:
            fields["items"] = list_replacement.Replaces(character.equipment, RESTOCK_HELP)
            labels = {"items": RESTOCK_HELP}
    elif kind == "recover" and not bought and not table.healers:
        # An acquired healer adds its die without being asked for.
        fields["healer"] = ...
    # A bought activity rolls exactly one die, and only the GM says what an asset serves as.
    left_out = ("healer", "serves", "bonus") if bought else ("healer", "serves")
    return Offer(
        "",
        kind.title(),
        Suggest(commands.Activity, who=character.name, kind=kind, buy=bought, **fields),
        detail=DETAILS[kind],
        shown={name: f"{name.title()} {getattr(character.sheet, name)}" for name in ABILITIES},
        labels=labels,
        required=required,
        more=tuple(field for field in activity.optional if field not in left_out),
    )


def _workable_projects(table: Table) -> list[str]:
    """Return the projects that are running, and that lack no asset."""
    return [
        name
        for name in countdowns.running(table)
        if table.is_project(name)
        and (not table.countdowns[name].needs or has_asset(table, table.countdowns[name].needs))
    ]
