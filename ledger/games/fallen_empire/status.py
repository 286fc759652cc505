"""Builds the Fallen Empire panel, and the buttons that the page offers."""

from collections.abc import Iterator
from typing import Any

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.party import CharacterFacts, Party
from ledger.games.fallen_empire.rules.downtime import KINDS, NOT_FOR_SALE, RELAXING
from ledger.games.fallen_empire.state import ABILITIES, LEVELS, TRACKS, Character, Table
from ledger.kit import (
    Card,
    Offer,
    Panel,
    Reading,
    Suggest,
    cached_by_identity,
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
    party = Party.of(table)
    return Panel(
        readings=(
            panels.words("Assets", [_asset(party, asset) for asset in party.assets]),
            panels.words("Ruled out", _ruled_out(party), glance=party.downtime is not None),
        ),
        party=tuple(map(_card, party.characters.values())),
        rests=party.rests,
        owed=tuple(downtime.owed(table, table.party, commands.Activity)),
        for_gm=_for_gm,
    )


def _asset(party: Party, asset: str) -> str:
    """Return an asset's name, followed by what it serves as unless the name says so."""
    if asset in party.markets:
        service = "market"
    elif asset in party.healers:
        service = "healer"
    else:
        return asset
    return asset if service == fold(asset) else f"{asset} ({service})"


def _ruled_out(party: Party) -> list[str]:
    if party.market or "restock" in party.ruled_out:
        return party.ruled_out
    return [*party.ruled_out, "restock (no market)"]


@cached_by_identity(size=128)
def _card(character: CharacterFacts) -> Card:
    ratings: dict[str, int] = {ability: getattr(character, ability) for ability in ABILITIES}
    readings = (
        panels.slots("Stress", character.stress, chart=True),
        panels.slots("Burnout", character.burnout, chart=True),
        Reading("Coins", character.coins, chart=True),
        Reading("Points", character.points),
        Reading("Harm", _harm(character)),
        equipment.reading(character.equipment),
        panels.words("Enchanted", character.enchanted),
        *(Reading(ability.title(), rating, glance=False) for ability, rating in ratings.items()),
        Reading("Equipment rating", character.equipment_rating, glance=False),
        panels.words("Paths", character.paths, glance=False),
        presence.reading(character),
        Reading("Player", character.player, glance=False),
    )
    caption = ", ".join(f"{ability} {rating}" for ability, rating in ratings.items())
    alerts = tuple(_alerts(character))
    gone = not character.present
    return Card(str(character.joined), character.name, caption, alerts, readings, gone)


def _harm(character: CharacterFacts) -> str:
    """Draw the harm bar, followed by the name and the level of each wound."""
    sections = []
    wounds = []
    for level in LEVELS:
        sections.append("".join("□" if box is None else "■" for box in character.boxes(level)))
        wounds += [f"{wound} ({level})" for wound in character.wounds(level)]
    return f"{'|'.join(sections)} {', '.join(wounds)}".strip()


def _alerts(character: CharacterFacts) -> Iterator[str]:
    yield from character.alerts
    if character.wounds("severe"):
        yield "severe harm"
    if character.wounds("moderate"):
        yield "-1 die"
    if character.next_roll_penalty:
        yield f"next roll -{character.next_roll_penalty}"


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
