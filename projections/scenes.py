"""A stretch of play, gathered into scenes: fights, rests, and the moments between them.

No game is named here. Events say what they are with `milestone`, `landmark` and `blow`, and the
game's panel says who is at the table and whether they are resting.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.vocabulary import Event, RollEvent, Value
from ledger.mechanics.downtime import ActivityTaken, DowntimeEnded
from ledger.mechanics.imported import EpisodeOpened
from ledger.mechanics.notes import Noted
from ledger.mechanics.panel import Card, Panel, Reading
from ledger.mechanics.sessions import SessionEnded, SessionStarted
from projections.telling import said_once

# A recap's heading says these already.
UNTOLD = (SessionStarted, SessionEnded, EpisodeOpened)
# A fight that nobody ended is over after this many steps with no blow: with adversaries, without.
LULL, SHORT_LULL = 30, 8


class Moment(Value, tag="moment", tag_field="scene", omit_defaults=False):
    """A turning point, a note, a new character, or a remark that was added to another entry."""

    entry: int
    kind: Literal["turn", "note", "remark", "arrival"]
    text: str
    who: str = ""  # who arrived, or whom a remark is about
    remark: str = ""  # what was added to a turning point
    secret: bool = False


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


Passage = Moment | Fight | Rest


class Shot(NamedTuple):
    """A step in force, as it may be shown, with the table before and after it."""

    step: Step
    public: Step  # as the players can read it
    before: Panel
    after: Panel


def gather(shots: Iterable[Shot]) -> Iterator[Passage]:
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
            yield from _moments(shot)
        elif not under_way.goes_on_after(shot):
            yield from under_way.told()
            under_way = None
    if under_way:
        yield from under_way.told()


def _is_fighting(shot: Shot) -> bool:
    return any(event.landmark == "fight" or event.blow() for event in shot.step.full_events)


def _is_resting(shot: Shot) -> bool:
    """Whether a step begins a rest, takes a move in one, or finishes one."""
    was, now = shot.before.rests.open, shot.after.rests.open
    if now is None:
        return bool(was) and _finishes(shot.step)
    return was is None or (now.taken != was.taken and any(now.taken.values()))


def _finishes(step: Step) -> bool:
    return any(e.landmark == "rest" or isinstance(e, DowntimeEnded) for e in step.full_events)


def _moments(shot: Shot, said: Collection[Event] = ()) -> Iterator[Moment]:
    """What a step adds to the story, apart from the events that its scene has `said` already."""
    step, number = shot.step, shot.step.n
    news = [
        event
        for event in sorted(step.full_events, key=lambda event: event.voice())
        if event.milestone and not isinstance(event, UNTOLD) and event not in said
    ]
    remark = "" if isinstance(step.full_command, Bookkeeping) else step.full_note.strip()
    secret = bool(remark and not shot.public.full_note) or any(
        event not in shot.public.full_events for event in news
    )
    known = {card.key for card in shot.before.party}
    for card in shot.after.party:
        if card.key not in known:
            yield Moment(number, "arrival", "", card.name)
    for event in news:
        if isinstance(event, Noted):
            yield Moment(number, "note", event.text.strip(), remark=remark, secret=secret)
            remark = ""
    if turns := " ".join(said_once(e for e in news if not isinstance(e, Noted))):
        yield Moment(number, "turn", turns, remark=remark, secret=secret)
    elif remark:
        who = getattr(step.full_command, "who", None)
        yield Moment(number, "remark", remark, who if isinstance(who, str) else "", secret=secret)


class _Fighting:
    def __init__(self, opening: Shot) -> None:
        self._first = self._last = opening.step.n
        self._start, self._end = opening.before, opening.after
        self._party: dict[str, None] = {}
        self._foes: dict[str, None] = {}
        self._fallen: dict[str, str] = {}
        self._joining: list[str] = []  # who has rolled since the latest blow
        self._moments: list[Moment] = []
        self._blows = self._lull = 0

    def goes_on_after(self, shot: Shot) -> bool:
        step, party = shot.step, {card.name for card in shot.after.party}
        before, after = ({card.name: card for card in p.foes} for p in (shot.before, shot.after))
        blows = [blow for event in step.full_events if (blow := event.blow())]
        arrived = [name for name in after if name not in before]
        beaten = [
            n for n, card in after.items() if card.gone and n in before and not before[n].gone
        ]
        self._moments += _moments(shot)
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
            self._last, self._end, self._lull = step.n, shot.after, 0
        elif self._lull == 1:
            # The answer to a blow, such as armor, comes in the next entry.
            self._end = shot.after
        if getattr(step.full_command, "who", None) in self._fallen:
            # What becomes of someone who fell is part of the fight.
            self._last = step.n
        for name in [name for name, card in after.items() if not card.gone]:
            self._fallen.pop(name, None)
        if any(name in after and not after[name].gone for name in self._foes):
            return self._lull < LULL
        return self._lull < SHORT_LULL and not any(name in before for name in self._foes)

    def told(self) -> Iterator[Passage]:
        start = {card.key: _harm(card) for card in self._start.party}
        costs = tuple(
            Cost(card.name, int(now.value) - int(was.value), now.label)
            for card in self._end.party
            if (was := start.get(card.key)) and (now := _harm(card))
            if int(now.value) > int(was.value)
        )
        within = tuple(each for each in self._moments if each.entry <= self._last)
        if self._foes or costs:
            yield Fight(
                self._first,
                self._last,
                tuple(self._party),
                tuple(self._foes),
                self._blows,
                {name: by for name, by in self._fallen.items() if name in self._foes},
                tuple(name for name in self._fallen if name in self._party),
                costs,
                within,
            )
        else:
            yield from within
        yield from self._moments[len(within) :]


def _harm(card: Card) -> Reading | None:
    """A card's first track that fills toward trouble is the one that blows land on."""
    tracks = (each for each in card.readings if each.marked or each.harmful)
    return next((each for each in tracks if isinstance(each.value, int)), None)


class _Resting:
    def __init__(self, first: int, kind: str) -> None:
        self._first = self._last = first
        self._kind = kind
        self._taken: dict[str, tuple[str, ...]] = {}
        self._moments: list[Moment] = []

    def goes_on_after(self, shot: Shot) -> bool:
        was, now = shot.before.rests.open, shot.after.rests.open
        events = shot.step.full_events
        said: list[Event] = [e for e in events if isinstance(e, ActivityTaken | DowntimeEnded)]
        if was is None:
            said += [event for event in events if event.milestone][:1]
        self._moments += _moments(shot, said)
        self._last = shot.step.n
        counted = now or (was if _finishes(shot.step) else None)
        self._taken = {who: done for who, done in counted.taken.items() if done} if counted else {}
        return now is not None

    def broken_off(self) -> Rest:
        return Rest(self._first, self._last, self._kind, {}, tuple(self._moments))

    def told(self) -> Iterator[Passage]:
        yield Rest(self._first, self._last, self._kind, self._taken, tuple(self._moments))
