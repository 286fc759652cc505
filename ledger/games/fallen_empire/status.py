"""Builds the Fallen Empire status display, which `status` and the web page both show."""

from collections.abc import Iterator

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.offers import gm_offers
from ledger.games.fallen_empire.party import CharacterFacts, Party
from ledger.games.fallen_empire.state import ABILITIES, HARM_LEVELS, Table
from ledger.kit import (
    Card,
    Panel,
    Reading,
    cached_by_identity,
    downtime,
    equipment,
    fold,
    panels,
    presence,
)


def panel(table: Table) -> Panel:
    party = Party.of(table)
    return Panel(
        readings=(
            panels.words("Assets", [_asset_label(party, asset) for asset in party.assets]),
            panels.words("Ruled out", _ruled_out(party), glance=party.downtime is not None),
        ),
        party=tuple(map(_card, party.characters.values())),
        rests=party.rests,
        owed=tuple(downtime.owed(table, table.party, commands.Activity)),
        for_gm=gm_offers,
    )


def _asset_label(party: Party, asset: str) -> str:
    """Return an asset's name, followed by what it serves as unless the name says so."""
    if asset in party.markets:
        service = "market"
    elif asset in party.healers:
        service = "healer"
    else:
        return asset
    return asset if service == fold(asset) else f"{asset} ({service})"


def _ruled_out(party: Party) -> list[str]:
    """Return the activities that the GM has ruled out, and restocking if there is no market."""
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
        Reading("Harm", _harm_bar(character)),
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


def _harm_bar(character: CharacterFacts) -> str:
    """Draw the harm bar, followed by the name and the level of each wound."""
    sections = []
    wounds = []
    for level in HARM_LEVELS:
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
