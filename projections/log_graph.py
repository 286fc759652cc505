"""The log as a tree: the path of play, and the branches that were undone or rewound."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.commands import Travel
from projections.entry_status import standing_told
from projections.narration import Told
from projections.replay import stretch_of


class GraphNode(NamedTuple):
    """An entry in its lane. Lane 0 is the path of play, and each other lane is a branch."""

    told: Told
    base: int  # the entry that it was built on
    in_force: bool
    lane: int | None  # None for an undo that was itself passed over, and has nothing built on it
    lanes: tuple[bool, ...]  # which lanes run past it, its own included
    join: tuple[int, int] | None  # just below it, the second of these lanes ends in the first
    is_newest: bool = False


def graph(
    campaign: Campaign, session: int | None = None, last: int | None = None
) -> Iterator[GraphNode]:
    """Every entry, from the newest."""
    history = campaign.history()
    stretch = stretch_of(history, None if session is None else history.session(session))
    # For each lane, the entry that it is waiting for, or 0 if it is free.
    awaited = [history.latest_on_path(stretch.last)]
    for entry in islice(history.entries_back(stretch.first, stretch.last, undone=True), last):
        step = history.in_force(entry)
        told, in_force = standing_told(history, entry, step), step is not None
        if entry.n not in awaited:
            if isinstance(entry.command, Travel):
                yield GraphNode(told, entry.base, in_force, None, tuple(map(bool, awaited)), None)
                continue
            awaited.append(entry.n)
        lane, lanes = awaited.index(entry.n), tuple(map(bool, awaited))
        awaited[lane] = entry.base
        meeting = [at for at, each in enumerate(awaited) if each and each == entry.base]
        for ending in meeting[1:]:
            awaited[ending] = 0
        join = (meeting[0], meeting[1]) if meeting[1:] else None
        yield GraphNode(told, entry.base, in_force, lane, lanes, join, entry.n == history.newest.n)
        while len(awaited) > 1 and not awaited[-1]:
            awaited.pop()
