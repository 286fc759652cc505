"""Works out what one step adds to a recap.

A step can add four kinds of moment: a new character's arrival, a turning point (the events that
its game marks as milestones), a note, and a remark that was attached to the step with `--note`.
Most steps add nothing. A turning point with a landmark, such as a death, is told under a heading.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from msgspec.structs import replace

from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.text import listed
from ledger.core.vocabulary import Event, Value
from ledger.mechanics.imported import EpisodeOpened
from ledger.mechanics.notes import Noted
from ledger.mechanics.panel import Panel
from ledger.mechanics.sessions import SessionEnded, SessionStarted
from projections.narration import events_to_tell, merged_sentences

# These milestones are not told, because a recap's heading already names its session.
SESSION_EVENTS = (SessionStarted, SessionEnded, EpisodeOpened)
DEPARTURES = ("death", "retirement")
# These are told apart from the rest of their step, and even if they are not milestones.
REWARDS = ("level", "loot")


class Moment(Value, tag="moment", tag_field="scene", omit_defaults=False):
    """One line of a recap: a turning point, a note, a remark or an arrival."""

    entry: int
    kind: Literal["turn", "note", "remark", "arrival"]
    text: str
    who: str = ""  # who arrived, or whose roll or move a remark is about
    remark: str = ""  # a remark that was attached to this turning point or note
    secret: bool = False  # the players cannot read all of it
    about: str = ""  # for a remark on something that no character did, what happened
    landmark: str = ""  # one of `DEPARTURES` or `REWARDS`. For a departure, `about` is it in brief


class StepContext(NamedTuple):
    """A step in force, with the panels and the state that a recap needs in order to tell it."""

    step: Step  # with any hidden part that this reader may see
    public: Step  # as the players can read it
    before: Panel
    after: Panel
    table: Any  # the game's state before the step
    mends_a_slip: bool = False  # it is the step that was just undone, with other faces typed in


@runtime_checkable
class EndsARest(Protocol):
    """An event that finishes a rest, in a game where a rest's moves take effect only at its end.

    A move can then give less than it was rolled for, as when there is less harm left to clear. A
    recap uses this method to tell what really happened.
    """

    def landed(self, table: Any, events: Sequence[Event]) -> dict[str, tuple[str, ...]]:
        """Return what each character's moves gave, in words.

        `table` is the state before this event's step, and `events` are all the events of that step.
        """


class _Reworded(Event):
    """Stands in for an event, to give it a different sentence."""

    who: str
    text: str

    def tell(self) -> str:
        return self.text


def subject_of(event: Event) -> str:
    """Return the name of whoever an event is about, or "" if it is about nobody."""
    return getattr(event, "who", "")


def milestones_in(step: Step) -> list[Event]:
    """Return the events of a step that a recap tells, with the headline first."""
    events = sorted(step.full_events, key=lambda event: event.voice())
    return [
        event
        for event in events
        if event.milestone or event.landmark in REWARDS
        if not isinstance(event, SESSION_EVENTS) and event.for_a_recap()
    ]


def moments_of(context: StepContext, already_told: Collection[Event] = ()) -> Iterator[Moment]:
    """Yield what a step adds to a recap, leaving out events that its scene has `already_told`."""
    step = context.step
    arrivals = list(_arrivals(context))
    yield from arrivals

    milestones = [event for event in milestones_in(step) if event not in already_told]
    if arrivals:
        # What a new character starts with is not a reward.
        milestones = [event for event in milestones if event.landmark not in REWARDS]
    turning_points = [event for event in milestones if not isinstance(event, Noted)]
    # A remark goes with the step's first note or turning point, if it has one that the remark can
    # be about. Otherwise it gets a line of its own.
    is_bookkeeping = context.mends_a_slip or isinstance(step.full_command, Bookkeeping)
    remark = "" if is_bookkeeping else step.full_note.strip()
    if remark and (not milestones or _is_about_someone_else(step, turning_points)):
        yield _separate_remark(context, remark, milestones)
        remark = ""

    has_secret_remark = bool(remark) and not context.public.full_note
    has_secret_event = any(event not in context.public.full_events for event in milestones)
    secret = has_secret_remark or has_secret_event
    notes = (event.text.strip() for event in milestones if isinstance(event, Noted))
    moments = [Moment(step.n, "note", text) for text in notes]
    for moment in (*moments, *_turns(step, turning_points)):
        yield replace(moment, remark=remark, secret=secret)
        remark = ""


def _turns(step: Step, events: list[Event]) -> Iterator[Moment]:
    """Yield one moment for a step's story, and one for each kind of reward."""
    if story := [event for event in events if event.landmark not in REWARDS]:
        moment = Moment(step.n, "turn", _in_words(story))
        for landmark in DEPARTURES:
            if gone := [event for event in story if event.landmark == landmark]:
                who = listed(map(subject_of, gone))
                moment = replace(moment, who=who, about=_in_words(gone), landmark=landmark)
                break
        yield moment
    for landmark in REWARDS:
        if rewards := [event for event in events if event.landmark == landmark]:
            yield Moment(step.n, "turn", _in_words(rewards), landmark=landmark)


def _in_words(events: list[Event]) -> str:
    return " ".join(merged_sentences(map(_as_recapped, events)))


def _arrivals(context: StepContext) -> Iterator[Moment]:
    already_there = {card.key for card in context.before.party}
    for card in context.after.party:
        if card.key not in already_there:
            yield Moment(context.step.n, "arrival", text="", who=card.name)


def _as_recapped(event: Event) -> Event:
    """Return an event with the sentence that a recap gives it."""
    text = event.for_a_recap()
    return event if text == event.tell() else _Reworded(subject_of(event), text)


def _rollers(step: Step) -> list[str]:
    """Return who rolled in a step, including anyone whose hand of cards has no outcome yet."""
    rolls = (event for event in step.full_events if event.is_roll or "outcome" in event.facts())
    return list(dict.fromkeys(name for name in map(subject_of, rolls) if name))


def _targets(step: Step) -> list[str]:
    """Return whoever a step's command names, and then whoever its blows are aimed at."""
    names = []
    named = getattr(step.full_command, "who", None)
    if named and isinstance(named, str):
        names.append(named)
    for event in step.full_events:
        if blow := event.blow():
            names += blow.at
    return list(dict.fromkeys(names))


def _is_about_someone_else(step: Step, turning_points: list[Event]) -> bool:
    """Return whether a step has a turning point that is not about its roller or its target.

    For example, a remark on a roll is not about the countdown that the roll happened to fire.
    """
    subjects = _rollers(step) or _targets(step)
    return bool(subjects) and any(subject_of(event) not in subjects for event in turning_points)


def _separate_remark(context: StepContext, text: str, milestones: list[Event]) -> Moment:
    """Return a remark as a line of its own, prefixed by who acted or else by what happened.

    A name before a remark reads as that character's doing, so a mere target is never named there.
    """
    step = context.step
    remark = Moment(step.n, "remark", text, secret=not context.public.full_note)
    rollers = _rollers(step)
    targets = _targets(step)
    if rollers or not targets:
        return replace(remark, who=listed(rollers))
    if _is_a_rest_move(context):
        return replace(remark, who=targets[0])

    headline = next((event for event in events_to_tell(step) if event.tell()), None)
    # A milestone has its own line, so it is not repeated before the remark.
    if headline is None or headline in milestones:
        return remark
    is_secret = remark.secret or headline not in events_to_tell(context.public)
    return replace(remark, about=headline.tell(), secret=is_secret)


def _is_a_rest_move(context: StepContext) -> bool:
    before = context.before.rests.open
    after = context.after.rests.open
    return before is not None and after is not None and before.taken != after.taken
