"""Works out what one copy has that the other lacks, as a list of entries to write.

The plan compares how each step stands in the two copies now, and never replays the other copy's
undos. Text that was taken back there is therefore not published here, and a second merge finds
nothing to do. `plan_steps.py` compares the steps, and `plan_record.py` the entries on the record.
"""

from operator import attrgetter
from typing import NamedTuple

from ledger.engine.merge.plan_record import RecordComparison
from ledger.engine.merge.plan_steps import StepComparison
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.sides import CopyIndex


class MergePlan(NamedTuple):
    here: CopyIndex
    there: CopyIndex
    entries: list[PlannedEntry]  # in the order in which they are to be written
    dropped_earlier: list[PlannedEntry]  # left out, because an earlier merge was told to drop them
    names: dict[str, str]  # name there -> the name that an earlier merge gave the thing here


def plan_merge(here: CopyIndex, there: CopyIndex) -> MergePlan:
    """Return the plan for bringing what only `there` has into `here`."""
    steps = StepComparison(here, there)
    record = RecordComparison(here, there, steps.new_steps, steps.rulings)
    # Rulings (strikes and corrections) go first, since the other copy's new steps build on its
    # corrected history.
    by_source = attrgetter("source")
    ordered = [
        *sorted(record.about_ruled_steps + steps.rulings, key=by_source),
        *sorted(steps.new_steps + record.about_the_rest, key=by_source),
    ]
    entries = [planned for planned in ordered if planned.identity not in here.dropped]
    dropped_earlier = [planned for planned in ordered if planned.identity in here.dropped]
    return MergePlan(here, there, entries, dropped_earlier, steps.names)
