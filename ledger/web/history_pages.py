"""The pages that look back: an audit, a replay, the log and luck."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.commands import (
    Bookkeeping,
    Dispute,
    OnRecord,
    Reveal,
    Rewind,
    Strike,
    Travel,
    Uphold,
)
from ledger.core.hints import Suggest
from ledger.mechanics.countdown_events import CountdownEvent
from ledger.mechanics.panel import Offer
from ledger.queries.stats import Statistics
from ledger.reports.audit import details
from ledger.reports.recap import scene_lines
from ledger.reports.verdict import verdict_sentence
from ledger.web import buttons, recap, templating
from ledger.web.buttons import Button
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.audit import Altered, Audit, judge
from projections.feed import feed
from projections.recap import MOST_BEATS, Chapter, recaps, session_title
from projections.replay import replay as story_of

PAGE = 50


class Stretch(NamedTuple):
    """What a replay was asked for. A long one comes in parts, each from its `first` entry."""

    session: int | None
    first: int | None
    part: int
    as_played: bool


def audit(view: Campaign, seat: Seat, number: int) -> str:
    judged = judge(view, number)
    page = {"seat": seat, "audit": judged, "sentence": verdict_sentence(judged)}
    if isinstance(judged, Altered):
        # Where entries are altered, even the campaign's name may be unreadable.
        return templating.render("audit.html", name="Altered", **page)
    return templating.render(
        "audit.html",
        name=view.history().table().campaign,
        about=getattr(view.entry(number).command, "entry", None),
        buttons=list(_rulings(view, seat, judged)),
        details=draw([details(judged)], seat),
        **page,
    )


def _rulings(view: Campaign, seat: Seat, audit: Audit) -> Iterator[Button]:
    """Yield a button for each thing that this seat can do about the entry."""

    def button(label: str, command: type, **fields: object) -> Button:
        return buttons.button(Offer("", label, Suggest(command, **fields)))

    history, number = view.history(), audit.entry
    entry = history.entry(number)
    if seat.is_player and not isinstance(entry.command, Dispute):
        yield button(f"Dispute #{number}", Dispute, entry=number, reason=...)
    if not seat.is_gm:
        return
    step = history.standing(number).step
    if any(dispute.open for dispute in audit.disputes):
        yield button("Uphold", Uphold, entry=number)
    if step and number > 1 and not isinstance(entry.command, Bookkeeping):
        if step.full_command.usage:
            yield buttons.correcting(number, step.full_command)
        yield button("Strike", Strike, entry=number)
    events = (step or entry).full_events
    touched = {event.countdown for event in events if isinstance(event, CountdownEvent)}
    for name, countdown in history.table().countdowns.items():
        if name in touched and countdown.secret not in (0, number):
            yield button(f"Reveal {name}", Reveal, entry=countdown.secret)
    if audit.secret:
        yield button("Reveal this entry", Reveal, entry=number)
    if number < history.newest.n and not isinstance(entry.command, OnRecord | Travel):
        yield button("Rewind to here", Rewind, to=number)


def replay(view: Campaign, seat: Seat, asked: Stretch) -> str:
    history = view.history()
    story = story_of(view, session=asked.session, first=asked.first, as_played=asked.as_played)
    beats = list(islice(story.beats, MOST_BEATS + 1))
    later = beats.pop().told.entry if len(beats) > MOST_BEATS else None
    sessions, chosen = _sessions(view), story.session.number if story.session else None
    title = "The whole campaign" if chosen is None else sessions[chosen]
    title += f", part {asked.part}" * bool(later or asked.part > 1)
    numbers = list(sessions)
    at = None if chosen is None else numbers.index(chosen)
    scrubber, lines = "", []
    if beats:
        scrubber = recap.scrubber(view.game, Chapter(title, beats), 0, audits=True)
        shown = story.stretch._replace(last=beats[-1].told.entry)
        scenes = (scene for told in recaps(history, shown) for scene in told.scenes)
        lines = [line for line, _ in scene_lines(scenes)]
    return templating.render(
        "replay.html",
        seat=seat,
        name=story.campaign,
        title=title,
        sessions=sessions,
        chosen=chosen,
        before=numbers[at - 1] if at else None,
        after=None if at is None else next(iter(numbers[at + 1 :]), None),
        asked=asked,
        later=later,
        changed=story.changed_by,
        scenes=draw(lines, seat),
        scrubber=scrubber,
    )


def log(view: Campaign, seat: Seat, before: int | None, find: str, who: str) -> str:
    history = view.history()
    items = feed(history, PAGE + 1, before=before, find=find, who=who)
    return templating.render(
        "log.html",
        seat=seat,
        name=history.table().campaign,
        items=items[:PAGE],
        older=items[PAGE - 1].told.entry if items[PAGE:] else None,
        before=before,
        find=find,
        who=who,
        names=list(history.table().characters),
    )


def luck(view: Campaign, seat: Seat, session: int | None) -> str:
    query = Statistics(session=session)
    return templating.render(
        "luck.html",
        seat=seat,
        name=view.history().table().campaign,
        sessions=_sessions(view),
        chosen=session,
        report=draw(query.report(query.read(view)), seat),
    )


def _sessions(view: Campaign) -> dict[int, str]:
    return {n: session_title(n, title) for n, title in view.history().sessions().items()}
