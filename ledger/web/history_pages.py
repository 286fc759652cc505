"""The pages that look back: an audit, a replay, the log and luck."""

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
from ledger.mechanics.panel import Offer
from ledger.reports import luck as luck_words
from ledger.reports.recap import scenes
from ledger.reports.verdict import DEVICE, opening
from ledger.web import buttons as taps
from ledger.web import recap, templating
from ledger.web.buttons import Button
from ledger.web.links import Seat
from projections.audit import Altered, Audit, judge
from projections.feed import feed
from projections.recap import MOST_BEATS, Chapter, recaps, session_title
from projections.replay import replay as story_of
from projections.stats import stats

PAGE = 50


class Stretch(NamedTuple):
    """What a replay was asked for. A long one comes in parts, each from its `first` entry."""

    session: int | None
    first: int | None
    part: int
    as_played: bool


def audit(view: Campaign, seat: Seat, number: int) -> str:
    found = judge(view, number)
    # Where entries are altered, even the campaign's name may be out of reach.
    name, about, buttons = "Altered", None, []
    if not isinstance(found, Altered):
        name, buttons = view.history().table().campaign, _rulings(view, seat, found)
        about = getattr(view.entry(number).command, "entry", None)
    return templating.render(
        "audit.html",
        seat=seat,
        found=found,
        name=name,
        opening=opening(found),
        device=DEVICE,
        about=about,
        buttons=buttons,
    )


def _rulings(view: Campaign, seat: Seat, found: Audit) -> list[Button]:
    def offer(label: str, command: type, **fields: object) -> Button:
        return taps.button(Offer("", label, Suggest(command, **fields)))

    history, number = view.history(), found.entry
    entry = history.entry(number)
    if seat.is_player and not isinstance(entry.command, Dispute):
        return [offer(f"Dispute #{number}", Dispute, entry=number, reason=...)]
    if not seat.is_gm:
        return []
    buttons, step = [], history.standing(number).step
    if any(each.open for each in found.disputes):
        buttons.append(offer("Uphold", Uphold, entry=number))
    if step and number > 1 and not isinstance(entry.command, Bookkeeping):
        if step.full_command.usage:
            buttons.append(taps.correcting(number, step.full_command))
        buttons.append(offer("Strike", Strike, entry=number))
    for name, countdown in history.table().countdowns.items():
        if countdown.secret not in (0, number) and name in found.told.text:
            buttons.append(offer(f"Reveal {name}", Reveal, entry=countdown.secret))
    if found.secret:
        buttons.append(offer("Reveal this entry", Reveal, entry=number))
    if number < history.newest.n and not isinstance(entry.command, OnRecord | Travel):
        buttons.append(offer("Rewind to here", Rewind, to=number))
    return buttons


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
        lines = [line for each in recaps(history, shown) for line in scenes(each.scenes)]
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
        scenes=lines,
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
    return templating.render(
        "luck.html",
        seat=seat,
        name=view.history().table().campaign,
        sessions=_sessions(view),
        chosen=session,
        found=stats(view, session=session),
        say=luck_words,
    )


def _sessions(view: Campaign) -> dict[int, str]:
    return {n: session_title(n, title) for n, title in view.history().sessions().items()}
