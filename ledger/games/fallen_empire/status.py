"""The table at a glance, as JSON, and as a player's choices."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.rules.downtime import KINDS, NOT_FOR_SALE, RELAXING
from ledger.games.fallen_empire.state import ABILITIES, LEVELS, TRACKS, Character, Table
from ledger.kit import (
    Card,
    Offer,
    Panel,
    Reading,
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


def panel(table: Table) -> Panel:
    return Panel(
        readings=(
            panels.words("Assets", [_asset(table, each) for each in table.assets]),
            panels.words("Ruled out", _ruled_out(table), glance=table.downtime is not None),
        ),
        party=tuple(map(_card, table.characters.values())),
        rests=downtime.rests(table, table.party),
        owed=tuple(downtime.owed(table, table.party, commands.Activity)),
        for_gm=_for_gm,
    )


def _asset(table: Table, asset: str) -> str:
    serves = "market" if asset in table.markets else "healer" if asset in table.healers else ""
    return asset if serves in ("", fold(asset)) else f"{asset} ({serves})"


def _ruled_out(table: Table) -> list[str]:
    needs_market = not table.has_market and "restock" not in table.barred
    return [*table.barred, *["restock (no market)"] * needs_market]


def _card(each: Character) -> Card:
    sheet, wounds = (
        each.sheet,
        [f"{wound} ({level})" for level in LEVELS for wound in each.wounds(level)],
    )
    bar = "|".join(
        "".join(
            "□" if w is None else "■"
            for w, box in zip(each.harm, sheet.levels, strict=True)
            if box == level
        )
        for level in LEVELS
    )
    alerts = (["severe harm"] if each.wounds("severe") else []) + (
        ["-1 die"] if each.wounds("moderate") else []
    )
    readings = (
        *(panels.slots(track.title(), each.slots(track), chart=True) for track in TRACKS),
        Reading("Coins", each.coins, chart=True),
        Reading("Points", each.points),
        Reading("Harm", f"{bar} {', '.join(wounds)}".strip()),
        equipment.reading(each),
        panels.words("Enchanted", each.enchanted),
        *(Reading(ability.title(), getattr(sheet, ability), glance=False) for ability in ABILITIES),
        Reading("Equipment rating", sheet.equipment, glance=False),
        panels.words("Paths", sheet.paths, glance=False),
        presence.reading(each),
        Reading("Player", each.player, glance=False),
    )
    caption = ", ".join(f"{ability} {getattr(sheet, ability)}" for ability in ABILITIES)
    return Card(
        str(each.joined),
        each.name,
        caption,
        (*each.alerts, *alerts, *([f"next roll -{each.shaken}"] if each.shaken else [])),
        readings,
        not each.present,
    )


def facts(table: Table) -> dict[str, Any]:
    characters = {
        name: {
            **{ability: getattr(each.sheet, ability) for ability in ABILITIES},
            **{track: to_builtins(each.slots(track)) for track in TRACKS},
            "state": each.state,
            "away": each.away,
            "coins": each.coins,
            "points": each.points,
            "harm": list(each.harm),
            "harm_boxes": dict(zip(LEVELS, each.sheet.harm, strict=True)),
            "next_roll_penalty": each.shaken,
            "equipment": each.equipment,
            "equipment_rating": each.sheet.equipment,
            "enchanted": sorted(each.enchanted),
            "paths": sorted(each.sheet.paths),
        }
        for name, each in table.characters.items()
    }
    return {
        "downtime": downtime.facts(table, table.party),
        "assets": list(table.assets),
        "market": table.has_market,
        "healer": bool(table.healers),
        "ruled_out": list(table.barred),
        "characters": characters,
    }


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
