"""What one step adds to a recap: its turning points, its notes and its remark."""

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
from projections.narration import said_once

# A recap's heading says these already.
UNTOLD = (SessionStarted, SessionEnded, EpisodeOpened)


class Moment(Value, tag="moment", tag_field="scene", omit_defaults=False):
    """A turning point, a note, a new character, or a remark that was added to another entry."""

    entry: int
    kind: Literal["turn", "note", "remark", "arrival"]
    text: str
    who: str = ""  # who arrived, or whose roll or move a remark is about
    remark: str = ""  # what was added to a turning point
    secret: bool = False
    about: str = ""  # what happened, for a remark on something that was not `who`'s doing


class StepContext(NamedTuple):
    """A step in force, as it may be shown, with the table before and after it."""

    step: Step
    public: Step  # as the players can read it
    before: Panel
    after: Panel
    table: Any  # the game's state before it


@runtime_checkable
class EndsARest(Protocol):
    """An event at which a rest's moves land. They may give less than they were rolled for."""

    def landed(self, table: Any, events: Sequence[Event]) -> dict[str, tuple[str, ...]]:
        """What each character's moves gave, from the state before its step, and its events."""

    def recapped(self, events: Sequence[Event]) -> str:
        """Its words, with the amounts that really moved."""


def milestones_in(step: Step) -> list[Event]:
    ordered = sorted(step.full_events, key=lambda event: event.voice())
    return [event for event in ordered if event.milestone and not isinstance(event, UNTOLD)]


def moments_of(shot: StepContext, said: Collection[Event] = ()) -> Iterator[Moment]:
    """What a step adds to the story, apart from the events that its scene has `said` already."""
    step, number = shot.step, shot.step.n
    news = [event for event in milestones_in(step) if event not in said]
    turns = [event for event in news if not isinstance(event, Noted)]
    remark = "" if isinstance(step.full_command, Bookkeeping) else step.full_note.strip()
    known = {card.key for card in shot.before.party}
    for card in shot.after.party:
        if card.key not in known:
            yield Moment(number, "arrival", "", card.name)
    if remark and (not news or _is_about_someone_else(step, turns)):
        yield _remark(shot, remark, news)
        remark = ""
    secret = bool(remark and not shot.public.full_note) or any(
        event not in shot.public.full_events for event in news
    )
    for event in news:
        if isinstance(event, Noted):
            yield Moment(number, "note", event.text.strip(), remark=remark, secret=secret)
            remark = ""
    if text := " ".join(said_once(turns)):
        for ending in (event for event in turns if isinstance(event, EndsARest)):
            text = text.replace(ending.tell(), ending.recapped(step.full_events))
        yield Moment(number, "turn", text, remark=remark, secret=secret)
    elif remark:
        yield _remark(shot, remark, news)


def _rollers(step: Step) -> list[str]:
    """A hand of cards that has no outcome yet counts too."""
    rolls = (event for event in step.full_events if event.is_roll or "outcome" in event.facts())
    return list(dict.fromkeys(who for roll in rolls if (who := getattr(roll, "who", ""))))


def _targets(step: Step) -> list[str]:
    """Whom a step names or strikes."""
    named = getattr(step.full_command, "who", None)
    struck = [name for event in step.full_events if (blow := event.blow()) for name in blow.at]
    return list(dict.fromkeys([named, *struck] if named and isinstance(named, str) else struck))


def _is_about_someone_else(step: Step, turns: list[Event]) -> bool:
    """A remark on a roll does not go with the countdown that the roll happened to fire."""
    subjects = _rollers(step) or _targets(step)
    return bool(subjects) and any(getattr(event, "who", "") not in subjects for event in turns)


def _remark(shot: StepContext, text: str, news: list[Event]) -> Moment:
    """A name before a remark reads as that character's doing, so a mere target gets none."""
    step = shot.step
    remark = Moment(step.n, "remark", text, secret=not shot.public.full_note)
    rollers, targets = _rollers(step), _targets(step)
    if rollers or not targets:
        return replace(remark, who=listed(rollers))
    worded = (event for event in step.full_events if event.tell())
    headline = min(worded, key=lambda event: event.voice(), default=None)
    rest_before, rest_after = shot.before.rests.open, shot.after.rests.open
    if rest_before and rest_after and rest_before.taken != rest_after.taken:
        return replace(remark, who=targets[0])
    if headline is None or headline in news:
        return remark
    is_secret = remark.secret or headline not in shot.public.full_events
    return replace(remark, about=headline.tell(), secret=is_secret)
