"""Gathers the steps of one rest or downtime into a scene of a recap."""

from collections.abc import Iterator

from ledger.core.entry import Step
from ledger.core.vocabulary import Event, Value
from ledger.mechanics.downtime import ActivityTaken, DowntimeEnded
from projections.recap_moments import EndsARest, Moment, StepContext, moments_of


class Rest(Value, tag="rest", tag_field="scene", omit_defaults=False):
    """A rest or a downtime, as a scene of a recap."""

    entry: int  # its first entry
    last: int  # its last entry
    kind: str  # such as "short rest" or "downtime"
    taken: dict[str, tuple[str, ...]]  # character -> their moves. Empty if the rest was interrupted
    moments: tuple[Moment, ...]
    unfinished: bool = False  # it outlasts this recap, so its moves may not have taken effect yet


def is_resting(context: StepContext) -> bool:
    """Return whether a step begins a rest, takes a move in one, or finishes one."""
    before = context.before.rests.open
    after = context.after.rests.open
    if after is None:
        return before is not None and _finishes_a_rest(context.step)
    if before is None:
        return True
    return after.taken != before.taken and any(after.taken.values())


class RestBuilder:
    """Collects the steps of a rest, until the rest is no longer open."""

    def __init__(self, first_entry: int, kind: str) -> None:
        self.is_over = False
        self._first_entry = first_entry
        self._last_entry = first_entry
        self._kind = kind
        self._moves: dict[str, tuple[str, ...]] = {}
        self._moments: list[Moment] = []

    def add(self, context: StepContext) -> None:
        self._moments += moments_of(context, already_told=_told_by_the_scene(context))
        self._last_entry = context.step.n
        self._moves = {who: moves for who, moves in _moves_after(context).items() if moves}
        self.is_over = context.after.rests.open is None

    def scenes(self) -> Iterator[Rest]:
        yield self._rest(self._moves, unfinished=not self.is_over)

    def interrupted(self) -> Rest:
        """Return the rest as one that a fight broke off, so that its moves gave nothing."""
        return self._rest({}, unfinished=False)

    def _rest(self, moves: dict[str, tuple[str, ...]], *, unfinished: bool) -> Rest:
        moments = tuple(self._moments)
        return Rest(self._first_entry, self._last_entry, self._kind, moves, moments, unfinished)


def _finishes_a_rest(step: Step) -> bool:
    """Return whether a step ends a rest properly, as opposed to interrupting it."""
    return any(
        event.landmark == "rest" or isinstance(event, DowntimeEnded) for event in step.full_events
    )


def _told_by_the_scene(context: StepContext) -> list[Event]:
    """Return the events of a step that a rest's heading and its list of moves already tell."""
    events = context.step.full_events
    told: list[Event] = [
        event for event in events if isinstance(event, ActivityTaken | DowntimeEnded)
    ]
    if context.before.rests.open is None:
        # This step begins the rest, and its first milestone only says so.
        milestones = [event for event in events if event.milestone]
        told += milestones[:1]
    return told


def _moves_after(context: StepContext) -> dict[str, tuple[str, ...]]:
    """Return each character's moves in the rest, as they stand after a step."""
    events = context.step.full_events
    for event in reversed(events):
        if isinstance(event, EndsARest):
            return event.landed(context.table, events)
    if context.after.rests.open:
        return context.after.rests.open.taken
    if context.before.rests.open and _finishes_a_rest(context.step):
        return context.before.rests.open.taken
    # The rest was interrupted.
    return {}
