"""Renders the pages that look back over a campaign: an entry's audit, Replay, Log and Luck."""

from itertools import groupby, islice
from typing import NamedTuple

from ledger.campaign import Campaign, History
from ledger.queries.stats import Statistics
from ledger.reports.audit import details
from ledger.reports.disputes import ruling
from ledger.reports.entries import occasion_in_words
from ledger.reports.recap import scene_lines
from ledger.reports.verdict import verdict_sentence
from ledger.web import replay_slider, templating
from ledger.web.audit_buttons import audit_buttons
from ledger.web.links import Seat
from ledger.web.render import draw
from ledger.web.replay_frames import FrameEncoder
from projections.audit import Altered, audit_or_altered
from projections.feed import FeedItem, feed
from projections.occasions import Occasions, session_title
from projections.recap import MOST_CHAPTER_ENTRIES, Chapter, recaps
from projections.replay import replay as story_of
from projections.search import people

LOG_PAGE_SIZE = 50


class ReplayOptions(NamedTuple):
    """What the Replay page was asked to show. A long replay is divided into parts."""

    session: int | None
    first_entry: int | None  # where this part starts
    part: int
    as_played: bool  # Keep what was later undone, and leave out later corrections.


def audit(view: Campaign, seat: Seat, number: int) -> str:
    result = audit_or_altered(view, number)
    context = {"seat": seat, "audit": result, "explanation": verdict_sentence(result)}
    if isinstance(result, Altered):
        # Where entries are altered, even the campaign's name may be unreadable.
        return templating.render("audit.html", name="Altered", **context)
    return templating.render(
        "audit.html",
        name=view.history().table().campaign,
        # A dispute, strike or correct is about another entry, which the page links to.
        related_entry=getattr(view.entry(number).command, "entry", None),
        buttons=list(audit_buttons(view, seat, result)),
        ruling=ruling,
        details=draw([details(result)], seat),
        **context,
    )


def replay(view: Campaign, seat: Seat, options: ReplayOptions) -> str:
    story = story_of(
        view, session=options.session, first=options.first_entry, as_played=options.as_played
    )
    # Read one entry too many, to learn whether there is another part and where it starts.
    beats = list(islice(story.entries, MOST_CHAPTER_ENTRIES + 1))
    next_part_start = beats.pop().told.entry if len(beats) > MOST_CHAPTER_ENTRIES else None

    session_titles = _session_titles(view)
    session = story.session.number if story.session else None
    previous_session, next_session = _neighbouring_sessions(list(session_titles), session)
    title = "The whole campaign" if session is None else session_titles[session]
    if next_part_start or options.part > 1:
        title += f", part {options.part}"

    slider = ""
    summary_lines = []
    if beats:
        chapter = Chapter(title, beats)
        slider = replay_slider.render(view.game, chapter, FrameEncoder(view.game), is_served=True)
        this_part = story.entry_range._replace(last=beats[-1].told.entry)
        scenes = (scene for recap in recaps(view.history(), this_part) for scene in recap.scenes)
        summary_lines = [line for line, _ in scene_lines(scenes)]
    return templating.render(
        "replay.html",
        seat=seat,
        name=story.campaign,
        options=options,
        session_titles=session_titles,
        session=session,
        previous_session=previous_session,
        next_session=next_session,
        next_part_start=next_part_start,
        was_changed_later=bool(story.changed_by),
        scenes=draw(summary_lines, seat),
        slider=slider,
    )


def _neighbouring_sessions(
    numbers: list[int], session: int | None
) -> tuple[int | None, int | None]:
    """Return the session before this one and the session after it. Either may be None."""
    if session is None:
        return None, None
    index = numbers.index(session)
    previous = numbers[index - 1] if index > 0 else None
    following = numbers[index + 1] if index + 1 < len(numbers) else None
    return previous, following


def log(view: Campaign, seat: Seat, before: int | None, find: str, who: str) -> str:
    history = view.history()
    table = history.table()
    # Read one entry too many, to learn whether there is an older page.
    items = feed(history, LOG_PAGE_SIZE + 1, before=before, find=find, who=who)
    names = people(history)
    return templating.render(
        "log.html",
        seat=seat,
        name=table.campaign,
        runs=_by_occasion(history, items[:LOG_PAGE_SIZE]),
        oldest=items[:LOG_PAGE_SIZE][-1].told.entry if items else None,
        has_older=len(items) > LOG_PAGE_SIZE,
        has_newer=bool(before),
        find=find,
        who=who,
        people=names if not who or who in names else [*names, who],
    )


def _by_occasion(history: History, items: list[FeedItem]) -> list[tuple[str, list[FeedItem]]]:
    """Divide entries into runs from one session and day, each with its heading."""
    occasions = Occasions(history)
    runs = groupby(items, lambda item: occasions.of(history.entry(item.told.entry)))
    return [(occasion_in_words(occasion), list(run)) for occasion, run in runs]


def luck(view: Campaign, seat: Seat, session: int | None) -> str:
    query = Statistics(session=session)
    return templating.render(
        "luck.html",
        seat=seat,
        name=view.history().table().campaign,
        session_titles=_session_titles(view),
        session=session,
        report=draw(query.report(query.read(view)), seat),
    )


def _session_titles(view: Campaign) -> dict[int, str]:
    sessions = view.history().sessions()
    return {number: session_title(number, title) for number, title in sessions.items()}
