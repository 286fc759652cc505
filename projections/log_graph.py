"""Lays the log out as a tree, for `log --graph`.

Each entry is built on an earlier entry, its base, so undos and rewinds make the log branch. The
tree is drawn from the newest entry down, in columns that are called lanes. Lane 0 is the path of
play, and each other lane is a branch that was undone or rewound.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.commands import Travel
from projections.entry_status import tell_with_status
from projections.narration import Told
from projections.replay import entry_range_of

# Stands in for an entry's number in a lane that is not in use.
FREE = 0


class GraphNode(NamedTuple):
    """One entry, with its place in the tree."""

    told: Told
    base: int  # the entry that it was built on
    in_force: bool
    lane: int | None  # None for an undo, redo or rewind that no later entry is built on
    lanes: tuple[bool, ...]  # whether each lane is in use in this row, including the entry's own
    join: tuple[int, int] | None  # (surviving lane, ending lane), if two lanes meet below this row
    is_newest: bool = False


def graph(
    campaign: Campaign, session: int | None = None, last: int | None = None
) -> Iterator[GraphNode]:
    """Yield every entry from the newest back, or only those of a session, or the `last` few."""
    history = campaign.history()
    wanted = entry_range_of(history, None if session is None else history.session(session))
    # lane index -> the number of the next entry that belongs in that lane, or `FREE`
    next_in_lane = [history.latest_on_path(wanted.last)]
    for entry in islice(history.entries_back(wanted.first, wanted.last, undone=True), last):
        step = history.in_force(entry)
        told = tell_with_status(history, entry, step)
        in_force = step is not None
        if entry.n not in next_in_lane:
            # Nothing is built on this entry, so it is the tip of a branch. A lone undo, redo or
            # rewind is not worth a lane.
            if isinstance(entry.command, Travel):
                yield GraphNode(told, entry.base, in_force, None, _in_use(next_in_lane), None)
                continue
            next_in_lane.append(entry.n)

        lane = next_in_lane.index(entry.n)
        lanes = _in_use(next_in_lane)
        next_in_lane[lane] = entry.base
        join = _join_lanes(next_in_lane, entry.base)
        yield GraphNode(told, entry.base, in_force, lane, lanes, join, entry.n == history.newest.n)
        while len(next_in_lane) > 1 and next_in_lane[-1] == FREE:
            next_in_lane.pop()


def _in_use(next_in_lane: list[int]) -> tuple[bool, ...]:
    return tuple(number != FREE for number in next_in_lane)


def _join_lanes(next_in_lane: list[int], base: int) -> tuple[int, int] | None:
    """If several lanes lead to `base`, free all but the leftmost, and return the first two."""
    meeting = [lane for lane, number in enumerate(next_in_lane) if number == base]
    # Entry 1 has no base, and free lanes do not meet.
    if base == FREE or len(meeting) < 2:
        return None
    for lane in meeting[1:]:
        next_in_lane[lane] = FREE
    return meeting[0], meeting[1]
