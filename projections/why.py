"""Finds the entries that made one value what it is, such as Mira's HP or the GM's Fear.

The story is replayed as it now stands, and the value is read after each step. By default only the
latest entries are replayed, so that the answer is quick in a long campaign.

A reading is one labelled value. "The table's own" values, such as Fear, belong to no character or
adversary. A `Table` is the game's state.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ledger.campaign import Campaign, History, ReplayedStep
from ledger.core.hints import Terminal
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Value
from ledger.mechanics.names import match, prefix_matches
from ledger.mechanics.panel import Reading
from ledger.mechanics.table import Table
from projections.changes import NAME, DiffOnlyReading, Key, Readings, readings
from projections.entry_status import tell_with_status
from projections.narration import Told

# By default, `why` lists at most this many changes, and looks through this many entries for them.
MOST_CHANGES = 20
MOST_ENTRIES = 1_000

# Returns one value from a state, or None if the value does not exist in that state.
ReadValue = Callable[[Table], int | str | None]


class Cause(Value, omit_defaults=False):
    """An entry that changed the value."""

    told: Told
    before: int | str | None  # None if this entry brought the value into being
    after: int | str | None
    through: tuple[int, ...] = ()  # if `before` equals `after`, the values in between


class Why(Value, omit_defaults=False):
    """A value as it is now, and the entries that changed it, oldest first."""

    owner: str  # "" for a value of the table's own
    reading: Reading
    causes: tuple[Cause, ...]
    earlier: int  # how many earlier causes were found but not listed
    since: int = 1  # the first entry that was read
    more: bool = False  # whether there are, or may be, causes before those listed


class _ValueChange(NamedTuple):
    """A cause that has not been put into words yet, since most are never listed."""

    replayed: ReplayedStep
    before: int | str | None
    after: int | str | None
    through: tuple[int, ...] = ()


class _Search(NamedTuple):
    """The result of looking back through the story."""

    latest: list[_ValueChange]  # the changes to list, oldest first
    total: int  # how many changes were found, listed or not
    first_entry: int  # the first entry that was read


def why(
    campaign: Campaign,
    who: str | None,
    field: str,
    last: int | None = None,
    *,
    everything: bool = False,
) -> Why:
    """Return the latest changes to a value. `who` is None for a value of the table's own.

    With `last`, this looks as far back as it must to find that many changes. With `everything`, it
    returns every change since the first entry.
    """
    history = campaign.history()
    current = readings(campaign.game, history.table())
    key = _find_key(current, who, field)
    owner, reading = current[key]
    read_value = _value_reader(history, key, owner or reading.label)

    window = history.newest.n if everything else MOST_ENTRIES
    if last:
        search = _search_until_enough(history, read_value, window, wanted=last)
    else:
        most = None if everything else MOST_CHANGES
        search = _search_window(history, read_value, history.newest.n, window, most)

    causes = tuple(
        Cause(tell_with_status(history, replayed.entry, replayed.step), before, after, through)
        for replayed, before, after, through in search.latest
    )
    not_listed = search.total - len(causes)
    return Why(
        owner=owner,
        reading=reading,
        causes=causes,
        earlier=not_listed,
        since=search.first_entry,
        more=search.first_entry > 1 or not_listed > 0,
    )


def explainable(campaign: Campaign) -> dict[str, list[str]]:
    """Return the names of the values that `why` knows, by owner. The table's own are under ""."""
    labels: dict[str, list[str]] = {}
    for owner, reading in readings(campaign.game, campaign.history().table()).values():
        if _can_be_asked_about(reading):
            labels.setdefault(owner, []).append(reading.label)
    return labels


def _can_be_asked_about(reading: Reading) -> bool:
    return bool(reading.label) and not isinstance(reading, DiffOnlyReading)


def _find_key(current: Readings, who: str | None, field: str) -> Key:
    """Return the key of the value that someone typed, or refuse."""
    card_keys = {name: card_key for (card_key, _, _), (name, _) in current.items() if card_key}
    card_key = card_keys[match(who, card_keys, "character")] if who else ""
    keys_by_label = _keys_by_label(current, card_key)
    if not who and not prefix_matches(field, keys_by_label):
        # The one word that was typed may be a character's name, with the value left out.
        names = prefix_matches(field, card_keys)
        if names:
            raise _needs_a_value(current, names[0], card_keys[names[0]])
    return keys_by_label[match(field, keys_by_label, "value")]


def _keys_by_label(current: Readings, card_key: str) -> dict[str, Key]:
    """Return label (or alias) -> key, for the values of one character, adversary or the table."""
    return {
        reading.alias or reading.label: key
        for key, (_, reading) in current.items()
        if key[0] == card_key and _can_be_asked_about(reading)
    }


def _needs_a_value(current: Readings, name: str, card_key: str) -> Refusal:
    labels = (label for _, _, label in _keys_by_label(current, card_key).values())
    example = next((label for label in labels if label != NAME), NAME)
    return Refusal(
        f"which of {name}'s values?",
        Terminal(f"ledger why {quoted(name)} {quoted(example.lower())}"),
    )


def _value_reader(history: History, key: Key, subject: str) -> ReadValue:
    """Return a function that reads one value. `subject` names its owner, or its countdown."""
    character = history.table().characters.get(subject)
    names = {subject, *character.formerly} if character else {subject}
    # Building every reading at every step would be slow, so the state is first narrowed to the
    # value's owner. Narrowing is skipped if it would lose the value, as when something else holds
    # the value for its owner, such as a companion's Stress.
    can_narrow = key in readings(history.game, history.table().only(names.__contains__))

    def read_value(table: Table) -> int | str | None:
        narrowed = table.only(names.__contains__) if can_narrow else table
        owner_and_reading = readings(history.game, narrowed).get(key)
        return owner_and_reading[1].value if owner_and_reading else None

    return read_value


def _search_until_enough(
    history: History, read_value: ReadValue, window: int, wanted: int
) -> _Search:
    """Search ever larger windows back from the newest entry, until `wanted` changes are found."""
    search = _Search([], total=0, first_entry=history.newest.n + 1)
    while search.first_entry > 1 and search.total < wanted:
        still_wanted = wanted - len(search.latest)
        earlier = _search_window(history, read_value, search.first_entry - 1, window, still_wanted)
        search = _Search(
            earlier.latest + search.latest, earlier.total + search.total, earlier.first_entry
        )
        window *= 2
    return search


def _search_window(
    history: History, read_value: ReadValue, last_entry: int, window: int, most: int | None
) -> _Search:
    """Search the `window` entries that end at `last_entry`, and keep the `most` latest changes."""
    first_entry = max(1, last_entry - window + 1)
    latest: deque[_ValueChange] = deque(maxlen=most)
    total = 0
    for change in _value_changes(history.replayed_steps(first_entry, last_entry), read_value):
        latest.append(change)
        total += 1
    return _Search(list(latest), total, first_entry)


def _value_changes(
    replayed_steps: Iterable[ReplayedStep], read_value: ReadValue
) -> Iterator[_ValueChange]:
    value = None
    for index, replayed in enumerate(replayed_steps):
        # Before entry 1 there is no table, so every value starts as None.
        if index == 0 and replayed.entry.n > 1:
            value = read_value(replayed.before)
        if replayed.before is replayed.after:
            continue
        new_value = read_value(replayed.after)
        if new_value != value:
            yield _ValueChange(replayed, value, new_value)
            value = new_value
        elif isinstance(value, int):
            through = _other_values_within(replayed, read_value, value)
            if through:
                yield _ValueChange(replayed, value, value, through)


def _other_values_within(
    replayed: ReplayedStep, read_value: ReadValue, value: int
) -> tuple[int, ...]:
    """Return the other values that a number had during a step, as when Fear is spent and gained."""
    tables = [replayed.before]
    for event in replayed.step.full_events:
        table = event.apply(tables[-1])
        if table is not tables[-1]:
            tables.append(table)
    between = (read_value(table) for table in tables[1:-1])
    others = (other for other in between if isinstance(other, int) and other != value)
    return tuple(dict.fromkeys(others))
