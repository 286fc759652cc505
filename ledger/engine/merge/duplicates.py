"""Finds steps that may record the same thing in both copies, such as one level-up entered twice.

The ledger cannot tell whether such a thing happened once or twice, so the merge asks the GM.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ledger.core.commands import Bookkeeping
from ledger.core.hooks import HappensOnce
from ledger.engine.merge.plan import MergePlan

# A character's name, or "" for none, and a description of what happened.
Happening = tuple[str, str]


def possible_duplicates(
    plan: MergePlan, reverse_plan: MergePlan, name_here: Callable[[str], str]
) -> dict[int, int]:
    """Pair steps that only one copy has with like steps in the other, as {their number: ours}.

    `reverse_plan` is for a merge in the other direction, so it lists this copy's own steps.
    """
    unmatched_here = defaultdict(list)
    for our_number, happening in _rare_happenings(reverse_plan, name_here):
        unmatched_here[happening].append(our_number)
    duplicates: dict[int, int] = {}
    for their_number, happening in _rare_happenings(plan, name_here):
        if unmatched_here[happening]:
            duplicates.setdefault(their_number, unmatched_here[happening].pop(0))
    return duplicates


def _rare_happenings(
    plan: MergePlan, name_here: Callable[[str], str]
) -> Iterator[tuple[int, Happening]]:
    """Yield (entry number, happening) for each planned thing unlikely to happen twice."""
    side = plan.there
    for planned in plan.entries:
        entry = side.entry(planned.source)
        if entry.approves:
            # A request is granted only once, whatever it asks for.
            yield entry.n, ("", side.identity[entry.approves])
        if isinstance(entry.command, Bookkeeping):
            continue
        step = side.step(entry.n)
        if isinstance(step.full_command, HappensOnce):
            for who, what in step.full_command.once(step.full_events):
                yield entry.n, (name_here(who), what)
