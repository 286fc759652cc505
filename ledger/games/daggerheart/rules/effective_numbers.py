"""An answer gives a number as it is in play, with every bonus, and never as a second value."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from ledger.games.daggerheart.events.gear import ArmorChanged
from ledger.games.daggerheart.events.sheet import SheetChanged
from ledger.games.daggerheart.state import Table
from ledger.kit import Fix, Step

E = TypeVar("E", SheetChanged, ArmorChanged)


def with_numbers_in_play(table: Table, event: E) -> E:
    """The event, with the numbers that it leads to if a bonus changes any that it tells."""
    character = event.apply(table).characters[event.who]
    told: Iterable[str] = (
        event.changed if isinstance(event, SheetChanged) else ("thresholds", "armor")
    )
    in_play, base = character.in_play, character.sheet
    if all(getattr(in_play, field, None) == getattr(base, field, None) for field in told):
        return event
    return replace(event, in_play=in_play)


def _told_a_base_number(table: Table, step: Step) -> bool:
    changes = (event for event in step.events if isinstance(event, SheetChanged | ArmorChanged))
    return any(with_numbers_in_play(table, event) is not event for event in changes)  # type: ignore[type-var]


NUMBERS_IN_PLAY = Fix(3, "a change to a sheet is now told with its bonuses", _told_a_base_number)
