"""Adds the effective numbers, with every bonus included, to an event that changes a sheet.

Otherwise an answer could give two numbers for one value: the sheet's, and the one in `status`.
"""

from typing import TypeVar

from msgspec.structs import replace

from ledger.games.daggerheart.events.gear import ArmorChanged
from ledger.games.daggerheart.events.sheet import SheetChanged
from ledger.games.daggerheart.state import Table
from ledger.kit import Fix, Step

E = TypeVar("E", SheetChanged, ArmorChanged)


def with_numbers_in_play(table: Table, event: E) -> E:
    """Return the event with `in_play` filled in, if a bonus changes any number that it reports."""
    character = event.apply(table).characters[event.who]
    reported = event.changed if isinstance(event, SheetChanged) else ("thresholds", "armor")
    in_play = character.effective_sheet
    for field in reported:
        if getattr(in_play, field, None) != getattr(character.sheet, field, None):
            return replace(event, in_play=in_play)
    return event


def _reported_a_number_without_its_bonus(table: Table, step: Step) -> bool:
    changes = (event for event in step.events if isinstance(event, SheetChanged | ArmorChanged))
    return any(with_numbers_in_play(table, event) is not event for event in changes)  # type: ignore[type-var]


SHEET_CHANGES_INCLUDE_BONUSES = Fix(
    3, "a change to a sheet is now told with its bonuses", _reported_a_number_without_its_bonus
)
