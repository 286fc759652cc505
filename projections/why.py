"""The entries that made a value what it is."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from ledger.campaign import Campaign, Scene
from ledger.core.hints import Terminal
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Value
from ledger.mechanics.names import candidates, match
from ledger.mechanics.panel import Reading
from ledger.mechanics.table import Table
from projections.changes import Key, Readings, readings
from projections.entry_status import standing_told
from projections.narration import Told

MOST_CHANGES, MOST_ENTRIES = 20, 1_000

_Move = tuple[Scene, int | str | None, int | str | None, tuple[int, ...]]


class Cause(Value, omit_defaults=False):
    told: Told
    before: int | str | None
    after: int | str | None
    through: tuple[int, ...] = ()  # where it went within the entry, if it came back to where it was


class Why(Value, omit_defaults=False):
    owner: str
    reading: Reading
    causes: tuple[Cause, ...]
    earlier: int  # causes before these, among the entries that were read
    since: int = 1  # the first entry that was read
    more: bool = False  # whether there are, or may be, causes before these


def why(
    campaign: Campaign,
    who: str | None,
    field: str,
    last: int | None = None,
    *,
    everything: bool = False,
) -> Why:
    """The latest changes within the latest entries. `last` goes back as far as it must."""
    history = campaign.history()
    now = readings(campaign.game, history.table())
    key = _find(now, who, field)
    # Reading the whole table at every step would take as long again for each thing on it.
    owner = history.table().characters.get(now[key][0])
    names = {now[key][0] or key[2], *(owner.formerly if owner else ())}

    def read(table: Table) -> int | str | None:
        found = readings(campaign.game, table.only(names.__contains__)).get(key)
        return found[1].value if found else None

    moves: list[_Move] = []
    most = last or (None if everything else MOST_CHANGES)
    count, first, reach = 0, history.newest.n + 1, history.newest.n if everything else MOST_ENTRIES
    while first > 1 and (first > history.newest.n or (last and count < last)):
        first, upto = max(1, first - reach), first - 1
        kept: deque[_Move] = deque(maxlen=most and most - len(moves))
        for move in _moves(history.scenes(first, upto), read):
            kept.append(move)
            count += 1
        moves[:0] = kept
        reach *= 2
    causes = tuple(
        Cause(standing_told(history, scene.entry, scene.step), before, after, through)
        for scene, before, after, through in moves
    )
    return Why(*now[key], causes, count - len(causes), first, first > 1 or count > len(causes))


def explainable(campaign: Campaign) -> dict[str, list[str]]:
    """Return the names of the values that `why` knows, by owner. The table's own are under ""."""
    values: dict[str, list[str]] = {}
    for owner, reading in readings(campaign.game, campaign.history().table()).values():
        if reading.label and not reading.label.endswith(":"):
            values.setdefault(owner, []).append(reading.label)
    return values


def _moves(scenes: Iterable[Scene], read: Callable[[Table], int | str | None]) -> Iterator[_Move]:
    value = None
    for at, scene in enumerate(scenes):
        if not at and scene.entry.n > 1:
            value = read(scene.before)
        if scene.before is scene.after:
            continue
        if (new := read(scene.after)) != value:
            yield scene, value, new, ()
            value = new
        elif isinstance(value, int) and (through := _round_trip(scene, read, value)):
            yield scene, value, value, through


def _round_trip(
    scene: Scene, read: Callable[[Table], int | str | None], value: int
) -> tuple[int, ...]:
    """The other values that a number had within a step, as when Fear is spent and then gained."""
    tables = [scene.before]
    for event in scene.step.full_events:
        if (table := event.apply(tables[-1])) is not tables[-1]:
            tables.append(table)
    passed = (read(table) for table in tables[1:-1])
    return tuple(dict.fromkeys(n for n in passed if isinstance(n, int) and n != value))


def _find(now: Readings, who: str | None, field: str) -> Key:
    owners = {name: key[0] for key, (name, _) in now.items() if key[0]}
    owner = owners[match(who, owners, "character")] if who else ""
    labels = {
        label: key
        for key, (_, reading) in now.items()
        if key[0] == owner and not reading.label.endswith(":")
        for label in (reading.alias or reading.label,)
        if label
    }
    if not who and not candidates(field, labels) and (names := candidates(field, owners)):
        example = next(
            key[2] for key in now if key[0] == owners[names[0]] and key[2] not in ("", "Name")
        )
        raise Refusal(
            f"which of {names[0]}'s values?",
            Terminal(f"ledger why {quoted(names[0])} {quoted(example.lower())}"),
        )
    return labels[match(field, labels, "value")]
