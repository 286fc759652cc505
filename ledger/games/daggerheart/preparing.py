"""Describes what a GM prepares on the page: encounters, and the uses of the library's listings."""

from collections.abc import Iterator

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.descriptions import roster
from ledger.games.daggerheart.encounters import Encounter, staged_encounters
from ledger.games.daggerheart.state import Table
from ledger.kit import Offer, Suggest


def staged_offers(table: Table) -> Iterator[Offer]:
    """Yield an offer to start each staged encounter."""
    return map(_start, staged_encounters(table))


def _start(encounter: Encounter) -> Offer:
    points = f"{encounter.battle_points} of {encounter.budget} Battle Points"
    return Offer(
        "Encounters",
        f"Start {encounter.name}",
        Suggest(commands.StartEncounter, encounter=encounter.name),
        place="staged",
        detail=f"{roster(encounter.staged)}; {points}",
    )
