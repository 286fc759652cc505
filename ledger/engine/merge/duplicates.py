"""Steps that both copies may hold for one thing that happened once. The GM says which is meant."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from ledger.core.commands import Bookkeeping
from ledger.core.hooks import HappensOnce
from ledger.engine.merge.plan import Load
from ledger.engine.merge.sides import Side


def doubled(
    here: Side,
    ours: Iterable[Load],
    there: Side,
    theirs: Iterable[Load],
    named_here: Callable[[str], str],
) -> dict[int, int]:
    """By its number there, each new step that is like one which only this copy has."""
    waiting = defaultdict(list)
    for number, deed in _deeds(here, ours, named_here):
        waiting[deed].append(number)
    pairs: dict[int, int] = {}
    for number, deed in _deeds(there, theirs, named_here):
        if waiting[deed]:
            pairs.setdefault(number, waiting[deed].pop(0))
    return pairs


def _deeds(
    side: Side, loads: Iterable[Load], named_here: Callable[[str], str]
) -> Iterator[tuple[int, tuple[str, str]]]:
    for load in loads:
        entry = side.entry(load.source)
        if entry.approves:
            yield entry.n, ("", side.identity[entry.approves])
        if isinstance(entry.command, Bookkeeping):
            continue
        step = side.step(entry.n)
        if isinstance(step.full_command, HappensOnce):
            for who, what in step.full_command.once(step.full_events):
                yield entry.n, (named_here(who), what)
