"""Lists the buttons on the pages."""

from collections.abc import Iterator
from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.rules.activities import KINDS, NOT_FOR_SALE, RELAXING
from ledger.games.fallen_empire.state import ABILITIES, TRACKS, Character, Table
from ledger.kit import (
    Offer,
    Suggest,
    countdowns,
    downtime,
    equipment,
    fold,
    panels,
    presence,
    replacing,
)

RESTOCKING = (
    "All that is on hand afterwards. This replaces the equipment: what is left out is gone."
)


def offers(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], panels.offering(who)
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    if table.downtime and (table.downtime.left(who) or character.coins):
        buy = not table.downtime.left(who)
        group = "Buy an activity for 1 coin" if buy else "Downtime activities"
        for name in KINDS:
            if (asked := _asked(table, character, name, buy)) is not None:
                label = f"{name.title()}, for a coin" if buy else name.title()
                activity = offer(group, label, commands.Activity, kind=name, buy=buy, **asked)
                yield activity.at("list" if buy else "due")
    for ability in ABILITIES:
        roll = offer("Roll", ability.title(), commands.Roll, ability=ability, bonus=...)
        yield roll.at("roll", detail=f"rating {getattr(character.sheet, ability)}")
    for track in TRACKS:
        mark = offer("Tracks", f"Mark {track}", commands.Mark, track=track)
        clear = offer("Tracks", f"Clear {track}", commands.Clear, track=track)
        yield from panels.stepping(track.title(), mark, clear)
    for resource, one in (("coins", "a coin"), ("points", "a point")):
        gain = offer("Tracks", f"Gain {one}", commands.Gain, resource=resource)
        spend = offer("Tracks", f"Spend {one}", commands.Spend, resource=resource)
        yield from panels.stepping(resource.title(), gain, spend)
    yield offer("Tracks", "Take harm", commands.Harm, level=..., wound=...)
    for item in character.enchanted:
        yield offer("Items", f"Use {item}", commands.UseItem, item=item)
    for item, state in character.equipment.items():
        if state == equipment.READY:
            yield offer("Items", f"Use up {item}", commands.UseItem, item=item)
    if len(character.equipment) < character.sheet.equipment:
        yield offer("Items", "Have an item on hand", commands.AddItem, item=...)


def _for_gm(table: Table) -> Iterator[Offer]:
    sheet = dict.fromkeys(("name", *ABILITIES, "coins"), ...)
    yield Offer("The party", "Add a character", Suggest(commands.Add, **sheet), "roll")
    start = Suggest(commands.StartDowntime, no_market=..., upkeep=..., rule_out=...)
    yield Offer("The scene", "Start downtime", start, "roll")
    yield Offer("The scene", "Add an asset", Suggest(commands.AddAsset, asset=...), "roll")
    if table.downtime:
        yield Offer("Downtime", "End downtime", Suggest(downtime.EndDowntime), "due")
    for who in table.party:
        harm = Suggest(commands.Harm, who=who, level=..., wound=...)
        yield Offer("Harm", "Harm", harm, "card", who)


def _asked(table: Table, character: Character, name: str, buy: bool) -> dict[str, Any] | None:
    """What a player has to say for an activity, or None if it is not open to them."""
    paths, projects = (
        list(character.sheet.paths),
        list(filter(table.fills, countdowns.running(table))),
    )
    possible = {
        "restock": table.has_market,
        "project": bool(projects),
        "enchant": "enchant" in map(fold, paths),
    }
    if name in table.barred or (buy and name in NOT_FOR_SALE) or not possible.get(name, True):
        return None
    choices: dict[str, Any] = {"project": projects, "path": paths}
    if name == "relax":
        choices["ability"] = list(RELAXING)
    if name == "restock" and character.equipment:
        choices["items"] = replacing.Replaces(character.equipment, RESTOCKING)
    optional = {"restock": ["items"], "recover": [] if buy or table.healers else ["healer"]}
    fields = (*KINDS[name].asks(buy), *optional.get(name, ()))
    return {field: choices.get(field, ...) for field in fields}
