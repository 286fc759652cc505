"""Lists the values that differ between two states.

This works for any game. A state is flattened into readings (labelled values, such as HP): those on
its game's panel (status display), and those that all games have. Two states are then compared
reading by reading. A card holds the readings of one character or adversary.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.core.vocabulary import Value
from ledger.kit.game import Game
from ledger.mechanics.panel import Card, Owed, Panel, Reading, Underway
from ledger.mechanics.settings import spelled
from ledger.mechanics.table import Table
from projections.countdowns import clocks

# (card key, group, label). The card key is "" for a shared value, such as Fear.
Key = tuple[str, str, str]
# key -> (the name on the reading's card, the reading)
Readings = dict[Key, tuple[str, Reading]]

COUNTDOWNS = "Countdowns"
NAME = "Name"
PRESENT = "at the table"
SESSION = "Session"
UNDER_WAY = "Under way:"


class DiffOnlyReading(Reading):
    """A reading that exists only so that its changes are listed. `why` cannot be asked about it."""


_IS_PRESENT = DiffOnlyReading("", PRESENT)


class Change(Value, omit_defaults=False):
    """One value that changed. `before` or `after` is None if the value did not exist then."""

    owner: str  # "" for a shared value, such as Fear
    label: str  # "" if the owner joined or left
    before: int | str | None
    after: int | str | None
    limit_before: int | None = None
    limit: int | None = None
    marked: bool = False  # as in `Reading`
    fills: bool = False  # as in `Reading`

    @property
    def is_count(self) -> bool:
        """Return whether the value was a number and still is."""
        return isinstance(self.before, int) and isinstance(self.after, int)


def changes(game: Game[Any], before: Table, after: Table) -> list[Change]:
    """Return every value that differs between two states."""
    if before is after:
        return []
    old_panel = game.panel(before)
    new_panel = game.panel(after)
    # A step changes few cards, so skip the equal ones. Flattening them would be most of the work.
    old_cards = {card.key: card for card in _cards(old_panel)}
    unchanged = {card.key for card in _cards(new_panel) if card == old_cards.get(card.key)}
    return compare(_readings(before, old_panel, unchanged), _readings(after, new_panel, unchanged))


def counts_only(all_changes: Iterable[Change]) -> list[Change]:
    """Keep only the numbers that changed. A step's own sentences describe its other changes."""
    return [change for change in all_changes if change.is_count and change.before != change.after]


def newly_owed(game: Game[Any], before: Table, after: Table) -> list[Owed]:
    """Return what play is waiting for in the later state, but was not in the earlier one."""
    already_owed = game.panel(before).owed
    return [owed for owed in game.panel(after).owed if owed not in already_owed]


def readings(game: Game[Any], table: Table) -> Readings:
    """Return every value in a state: those on the game's panel, and those that all games have."""
    return _readings(table, game.panel(table), skipped_cards=set())


def compare(old: Readings, new: Readings) -> list[Change]:
    """Return the changes from one set of readings to another."""
    differences = []
    for key in new | old:
        old_owner, before = old.get(key, ("", None))
        new_owner, after = new.get(key, ("", None))
        reading = after or before
        if before == after or reading is None:
            continue
        # A card that joins or leaves is one change, and not a change for each of its values.
        card_key = key[0]
        presence = _presence_key(card_key)
        if key != presence and (presence in old) != (presence in new):
            continue
        change = Change(
            owner=new_owner or old_owner,
            label=reading.label,
            before=before.value if before else None,
            after=after.value if after else None,
            limit_before=before.limit if before else None,
            limit=reading.limit,
            marked=reading.marked,
            fills=reading.fills,
        )
        differs = change.before != change.after or change.limit_before != change.limit
        is_blank = change.before in (None, "") and change.after in (None, "")
        if differs and not is_blank:
            differences.append(change)
    return differences


def _cards(panel: Panel) -> tuple[Card, ...]:
    return (*panel.party, *panel.foes)


def _presence_key(card_key: str) -> Key:
    """Return the key of the reading that says that a card is at the table."""
    return card_key, "", ""


def _readings(table: Table, panel: Panel, skipped_cards: set[str]) -> Readings:
    by_key: Readings = {}
    for card in _cards(panel):
        if card.key in skipped_cards:
            continue
        by_key[_presence_key(card.key)] = card.name, _IS_PRESENT
        for reading in (Reading(NAME, card.name), *card.readings):
            by_key[card.key, reading.group, reading.label] = card.name, reading
    for reading in _table_readings(table, panel):
        by_key["", reading.group, reading.label] = "", reading
    return by_key


def _table_readings(table: Table, panel: Panel) -> Iterator[Reading]:
    """Yield the readings that belong to no card."""
    yield from panel.readings
    for clock in clocks(table):
        name = clock.name
        yield Reading(name, clock.value, clock.start, group=COUNTDOWNS, fills=clock.fills)
        yield DiffOnlyReading(f"{name}, times fired:", str(clock.fired or ""), group=COUNTDOWNS)
        yield DiffOnlyReading(f"{name}, hold:", "paused" if clock.paused else "", group=COUNTDOWNS)
    yield Reading(SESSION, "" if table.session is None else str(table.session))
    yield DiffOnlyReading(UNDER_WAY, "; ".join(map(_on_one_line, panel.in_progress)))
    for name, value in table.settings.items():
        yield Reading(name, spelled(value), group="Settings")


def _on_one_line(underway: Underway) -> str:
    if underway.lines:
        return f"{underway.title} ({' / '.join(underway.lines)})"
    return underway.title
