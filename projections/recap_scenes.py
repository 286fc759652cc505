"""A stretch of play, gathered into scenes: fights, rests, and the moments between them.

No game is named here. Events say what they are with `milestone`, `landmark` and `blow`, and the
game's panel says who is at the table and whether they are resting.
"""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.vocabulary import Event, RollEvent, Value
from ledger.mechanics.downtime import ActivityTaken, DowntimeEnded
from ledger.mechanics.panel import Card, Panel, Reading
from projections.recap_moments import EndsARest, Moment, StepContext, milestones_in, moments_of

__all__ = ["Cost", "Fight", "Moment", "RecapScene", "Rest", "StepContext", "gather_scenes"]

# A fight that nobody ended is over after this many steps with no blow: with adversaries, without.
LULL, SHORT_LULL = 30, 8


class Cost(Value):
    who: str
    amount: int
    track: str


class Fight(Value, tag="fight", tag_field="scene", omit_defaults=False):
    """With no `foes`, it is harm that came from nobody whom the ledger knows."""

    entry: int
    last: int
    party: tuple[str, ...]
    foes: tuple[str, ...]
    blows: int
    defeated: dict[str, str]  # each adversary that fell, and who felled it, if that is known
    fell: tuple[str, ...]  # of the party
    costs: tuple[Cost, ...]
    moments: tuple[Moment, ...]


class Rest(Value, tag="rest", tag_field="scene", omit_defaults=False):
    entry: int
    last: int
    kind: str  # as in "short rest" or "downtime"
    taken: dict[str, tuple[str, ...]]  # what each did, unless an interruption took that away
    moments: tuple[Moment, ...]
    unfinished: bool = False  # it goes on past this recap, so `taken` may not have landed yet


RecapScene = Moment | Fight | Rest


def gather_scenes(shots: Iterable[StepContext]) -> Iterator[RecapScene]:
    under_way: _Fighting | _Resting | None = None
    for shot in shots:
        if _is_fighting(shot):
            if isinstance(under_way, _Resting):
                # An ambush is often played before the rest that it broke is closed.
                yield under_way.broken_off()
            if not isinstance(under_way, _Fighting):
                under_way = _Fighting(shot)
        elif isinstance(under_way, _Fighting) and _is_resting(shot):
            yield from under_way.told()
            under_way = None
        if under_way is None and (rest := shot.before.rests.open or shot.after.rests.open):
            under_way = _Resting(shot.step.n, rest.kind)
        if under_way is None:
            yield from moments_of(shot)
        elif not under_way.goes_on_after(shot):
            yield from under_way.told()
            under_way = None
    if under_way:
        yield from under_way.told()


def _is_fighting(shot: StepContext) -> bool:
    return any(event.landmark == "fight" or event.blow() for event in shot.step.full_events)


def _is_resting(shot: StepContext) -> bool:
    """Whether a step begins a rest, takes a move in one, or finishes one."""
    was, now = shot.before.rests.open, shot.after.rests.open
    if now is None:
        return bool(was) and _finishes(shot.step)
    return was is None or (now.taken != was.taken and any(now.taken.values()))


def _finishes(step: Step) -> bool:
    return any(e.landmark == "rest" or isinstance(e, DowntimeEnded) for e in step.full_events)


def _standing(panel: Panel) -> dict[str, tuple[object, ...]]:
    return {card.name: (card.alerts, card.gone) for card in panel.party}


def _fates(shot: StepContext) -> set[str]:
    """Those of the party who fall, die, wake or the like in a step."""
    before, after = _standing(shot.before), _standing(shot.after)
    told_of = {getattr(event, "who", "") for event in milestones_in(shot.step)}
    return {name for name in told_of if before.get(name) != after.get(name)}


def _is_personal(shot: StepContext) -> bool:
    """Whether a step is news of a sheet, such as a level, which no fight brings about."""
    party = {card.name for card in shot.after.party}
    is_news = any(getattr(event, "who", "") in party for event in milestones_in(shot.step))
    rolls = any(event.is_roll for event in shot.step.full_events)
    return is_news and not (rolls or _is_fighting(shot) or _fates(shot))


class _Fighting:
    def __init__(self, opening: StepContext) -> None:
        self._first = self._last = opening.step.n
        self._start = opening.before
        self._end = {card.key: card for card in opening.after.party}
        self._party: dict[str, None] = {}
        self._foes: dict[str, None] = {}
        self._fallen: dict[str, str] = {}
        self._joining: list[str] = []  # who has rolled since the latest blow
        self._moments: list[Moment] = []
        self._personal: set[int] = set()  # entries that are told after the fight, not within it
        self._blows = self._lull = 0

    def goes_on_after(self, shot: StepContext) -> bool:
        step, party = shot.step, {card.name for card in shot.after.party}
        before, after = ({card.name: card for card in p.foes} for p in (shot.before, shot.after))
        blows = [blow for event in step.full_events if (blow := event.blow())]
        arrived = [name for name in after if name not in before]
        beaten = [
            n for n, card in after.items() if card.gone and n in before and not before[n].gone
        ]
        self._moments += moments_of(shot)
        if _is_personal(shot):
            self._personal.add(step.n)
        self._joining += (e.who for e in step.full_events if isinstance(e, RollEvent))
        self._lull += not isinstance(step.command, Bookkeeping)
        if _is_fighting(shot) or beaten or before.keys() != after.keys():
            struck = [name for blow in blows for name in (blow.by, *blow.at) if name]
            self._party |= dict.fromkeys(n for n in (*self._joining, *struck) if n in party)
            met = (*arrived, *struck, *beaten)
            self._foes |= dict.fromkeys(name for name in met if name in before or name in after)
            for name in (*(name for blow in blows if blow.fell for name in blow.at), *beaten):
                self._fallen[name] = next((blow.by for blow in blows if blow.by), "")
            self._blows += bool(blows)
            self._joining.clear()
            self._last, self._lull = step.n, 0
            self._end = {card.key: card for card in shot.after.party}
        else:
            self._count_an_answer(shot)
        if not _fates(shot).isdisjoint(self._fallen):
            # What becomes of someone who fell is part of the fight.
            self._last = step.n
        for name in [name for name, card in after.items() if not card.gone]:
            self._fallen.pop(name, None)
        if any(name in after and not after[name].gone for name in self._foes):
            return self._lull < LULL
        return self._lull < SHORT_LULL and not any(name in before for name in self._foes)

    def _count_an_answer(self, shot: StepContext) -> None:
        """The answer to a blow is the next entry, or a later one that marks armor against it."""
        before = {card.key: card for card in shot.before.party}
        for card in shot.after.party:
            if self._lull == 1 or _trades_harm(before.get(card.key, card), card):
                self._end[card.key] = card

    def told(self) -> Iterator[RecapScene]:
        start = {card.key: _harm(card) for card in self._start.party}
        costs = tuple(
            Cost(card.name, int(now.value) - int(was.value), now.label)
            for card in self._end.values()
            if (was := start.get(card.key)) and (now := _harm(card))
            if int(now.value) > int(was.value)
        )
        if not (self._foes or costs):
            yield from self._moments
            return
        yield Fight(
            self._first,
            self._last,
            tuple(self._party),
            tuple(self._foes),
            self._blows,
            {name: by for name, by in self._fallen.items() if name in self._foes},
            tuple(name for name in self._fallen if name in self._party),
            costs,
            tuple(filter(self._is_within, self._moments)),
        )
        yield from filterfalse(self._is_within, self._moments)

    def _is_within(self, moment: Moment) -> bool:
        return moment.entry <= self._last and moment.entry not in self._personal


def _tracks(card: Card) -> list[Reading]:
    """Those that fill toward trouble."""
    tracks = (reading for reading in card.readings if reading.marked or reading.harmful)
    return [track for track in tracks if isinstance(track.value, int)]


def _harm(card: Card) -> Reading | None:
    """A card's first track is the one that blows land on."""
    return next(iter(_tracks(card)), None)


def _trades_harm(before: Card, after: Card) -> bool:
    """Whether harm was taken off by marking another track."""
    pairs = zip(_tracks(before), _tracks(after), strict=False)
    rises = [int(now.value) - int(was.value) for was, now in pairs]
    return bool(rises) and rises[0] < 0 < max(rises)


class _Resting:
    def __init__(self, first: int, kind: str) -> None:
        self._first = self._last = first
        self._kind = kind
        self._taken: dict[str, tuple[str, ...]] = {}
        self._unfinished = True
        self._moments: list[Moment] = []

    def goes_on_after(self, shot: StepContext) -> bool:
        was, now = shot.before.rests.open, shot.after.rests.open
        events = shot.step.full_events
        said: list[Event] = [e for e in events if isinstance(e, ActivityTaken | DowntimeEnded)]
        if was is None:
            said += [event for event in events if event.milestone][:1]
        self._moments += moments_of(shot, said)
        self._last = shot.step.n
        counted = now or (was if _finishes(shot.step) else None)
        taken = counted.taken if counted else {}
        for ending in (event for event in events if isinstance(event, EndsARest)):
            taken = ending.landed(shot.table, events)
        self._taken = {who: done for who, done in taken.items() if done}
        self._unfinished = now is not None
        return self._unfinished

    def broken_off(self) -> Rest:
        return Rest(self._first, self._last, self._kind, {}, tuple(self._moments))

    def told(self) -> Iterator[RecapScene]:
        yield Rest(
            self._first, self._last, self._kind, self._taken, tuple(self._moments), self._unfinished
        )
