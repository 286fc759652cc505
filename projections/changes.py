"""What differs between two states, value by value."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.core.vocabulary import Value
from ledger.kit.game import Game
from ledger.mechanics.panel import Reading, Underway
from ledger.mechanics.settings import spelled
from ledger.mechanics.table import Table

# A reading's place: its owner's key ("" for the table), its group and its label.
Key = tuple[str, str, str]
Readings = dict[Key, tuple[str, Reading]]

COUNTDOWNS = "Countdowns"
PRESENT = "at the table"


class Change(Value, omit_defaults=False):
    """`before` or `after` is None where the thing was not there."""

    owner: str
    label: str
    before: int | str | None
    after: int | str | None
    limit_before: int | None = None
    limit: int | None = None
    marked: bool = False
    fills: bool = False

    @property
    def is_count(self) -> bool:
        return isinstance(self.before, int) and isinstance(self.after, int)


def readings(game: Game[Any], table: Table) -> Readings:
    """Every value on the table, the game's own and those that all games have."""
    panel = game.panel(table)
    found: Readings = {}
    for card in (*panel.party, *panel.foes):
        found[card.key, "", ""] = card.name, Reading("", PRESENT)
        found[card.key, "", "Name"] = card.name, Reading("Name", card.name)
        for reading in card.readings:
            found[card.key, reading.group, reading.label] = card.name, reading
    own = (
        *panel.readings,
        *_countdowns(table),
        Reading("Session", "" if table.session is None else str(table.session)),
        Reading("Under way:", "; ".join(map(_underway, panel.in_progress))),
        *(
            Reading(name, spelled(value), group="Settings")
            for name, value in table.settings.items()
        ),
    )
    return found | {("", reading.group, reading.label): ("", reading) for reading in own}


def _underway(each: Underway) -> str:
    return f"{each.title} ({' / '.join(each.lines)})" if each.lines else each.title


def _countdowns(table: Table) -> Iterator[Reading]:
    for name, countdown in table.countdowns.items():
        yield Reading(
            name, countdown.value, countdown.start, group=COUNTDOWNS, fills=table.fills(name)
        )
        yield Reading(f"{name}, times fired:", str(countdown.fired or ""), group=COUNTDOWNS)
        yield Reading(f"{name}, hold:", "paused" if countdown.paused else "", group=COUNTDOWNS)


def compare(old: Readings, new: Readings) -> list[Change]:
    found = []
    for key in new | old:
        (owner, before), (name, after) = old.get(key, ("", None)), new.get(key, ("", None))
        reading = after or before
        # A card that comes or goes is one change, not one for each of its values.
        card = key[0], "", ""
        if (
            before == after
            or reading is None
            or (key[0] and key != card and (card in old) != (card in new))
        ):
            continue
        change = Change(
            name or owner,
            reading.label,
            before.value if before else None,
            after.value if after else None,
            before.limit if before else None,
            reading.limit,
            reading.marked,
            reading.fills,
        )
        moved = change.before != change.after or change.limit_before != change.limit
        if moved and {change.before, change.after} - {None, ""}:
            found.append(change)
    return found


def changes(game: Game[Any], before: Table, after: Table) -> list[Change]:
    return [] if before is after else compare(readings(game, before), readings(game, after))


def counts_only(found: Iterable[Change]) -> list[Change]:
    """The numbers that moved. The words of an ordinary step tell the rest."""
    return [change for change in found if change.is_count and change.before != change.after]
