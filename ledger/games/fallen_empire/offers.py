"""Lists the buttons on a Fallen Empire player's page and on the GM's page."""

from collections.abc import Iterator
from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.rules.activities import (
    ACTIVITY_KINDS,
    CANNOT_BE_BOUGHT,
    RELAX_ABILITIES,
    can_enchant,
)
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Character, Table
from ledger.kit import (
    Offer,
    Suggest,
    countdowns,
    downtime,
    equipment,
    list_replacement,
    panels,
    presence,
)

RESTOCK_HELP = (
    "List everything that will be on hand. This replaces the equipment: what is left out is gone."
)


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    yield from _activity_offers(table, character)
    yield from _roll_offers(character)
    yield from _track_offers(character)
    yield from _item_offers(character)


def _activity_offers(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the free activities or, once those are used up, the ones that a coin can buy."""
    if not table.downtime:
        return
    must_buy = not table.downtime.left(character.name)
    if must_buy and not character.coins:
        return
    offer = panels.offering(character.name)
    for kind in ACTIVITY_KINDS:
        if not _is_available(table, character, kind, must_buy):
            continue
        fields = {"kind": kind, "buy": must_buy} | _form_fields(table, character, kind, must_buy)
        if must_buy:
            label = f"{kind.title()}, for a coin"
            yield offer("Buy an activity for 1 coin", label, commands.Activity, **fields)
        else:
            yield offer("Downtime activities", kind.title(), commands.Activity, **fields).at("due")


def _is_available(table: Table, character: Character, kind: str, bought: bool) -> bool:
    if kind in table.barred or (bought and kind in CANNOT_BE_BOUGHT):
        return False
    if kind == "restock":
        return table.has_market
    if kind == "project":
        return bool(_running_projects(table))
    if kind == "enchant":
        return can_enchant(character)
    return True


def _form_fields(table: Table, character: Character, kind: str, bought: bool) -> dict[str, Any]:
    """Return the fields that an activity's form asks for, each with its choices or `...`."""
    fields = list(ACTIVITY_KINDS[kind].required_fields(bought))
    choices: dict[str, Any] = {
        "project": _running_projects(table),
        "path": list(character.sheet.paths),
    }
    if kind == "relax":
        choices["ability"] = list(RELAX_ABILITIES)
    elif kind == "restock":
        fields.append("items")
        if character.equipment:
            choices["items"] = list_replacement.Replaces(character.equipment, RESTOCK_HELP)
    elif kind == "recover" and not bought and not table.healers:
        # An acquired healer adds its die without being asked for.
        fields.append("healer")
    return {field: choices.get(field, ...) for field in fields}


def _running_projects(table: Table) -> list[str]:
    return [name for name in countdowns.running(table) if table.is_project(name)]


def _roll_offers(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for ability in ABILITIES:
        roll = offer("Roll", ability.title(), commands.Roll, ability=ability, bonus=...)
        yield roll.at("roll", detail=f"rating {getattr(character.sheet, ability)}")


def _track_offers(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for track in TRACKS:
        mark = offer("Tracks", f"Mark {track}", commands.Mark, track=track)
        clear = offer("Tracks", f"Clear {track}", commands.Clear, track=track)
        yield from panels.stepping(track.title(), mark, clear)
    for resource, singular in (("coins", "a coin"), ("points", "a point")):
        gain = offer("Tracks", f"Gain {singular}", commands.Gain, resource=resource)
        spend = offer("Tracks", f"Spend {singular}", commands.Spend, resource=resource)
        yield from panels.stepping(resource.title(), gain, spend)
    yield offer("Tracks", "Take harm", commands.Harm, level=..., wound=...)


def _item_offers(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for item in character.enchanted:
        yield offer("Items", f"Use {item}", commands.UseItem, item=item)
    for item, state in character.equipment.items():
        if state == equipment.READY:
            yield offer("Items", f"Use up {item}", commands.UseItem, item=item)
    if len(character.equipment) < character.sheet.equipment:
        yield offer("Items", "Have an item on hand", commands.AddItem, item=...)


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the GM's page has."""
    sheet_fields = dict.fromkeys(("name", *ABILITIES, "coins"), ...)
    yield Offer("The party", "Add a character", Suggest(commands.Add, **sheet_fields), "roll")
    start = Suggest(commands.StartDowntime, no_market=..., upkeep=..., rule_out=...)
    yield Offer("The scene", "Start downtime", start, "roll")
    yield Offer("The scene", "Add an asset", Suggest(commands.AddAsset, asset=...), "roll")
    if table.downtime:
        yield Offer("Downtime", "End downtime", Suggest(downtime.EndDowntime), "due")
    for who in table.party:
        harm = Suggest(commands.Harm, who=who, level=..., wound=...)
        yield Offer("Harm", "Harm", harm, "card", who)
