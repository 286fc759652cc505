"""Renders the Replay page.

A long replay is divided into parts by its entries' numbers. So the parts can be counted without
reading them, and an entry is in the same part in the story as it stands and as it was played.
"""

from typing import NamedTuple
from urllib.parse import urlencode

from ledger.campaign import Campaign, History, Session
from ledger.web import replay_slider, templating
from ledger.web.links import Seat
from ledger.web.replay_frames import FrameEncoder
from projections.occasions import Occasions, session_titles
from projections.recap import MOST_CHAPTER_ENTRIES, Chapter
from projections.replay import EntryRange, entry_range_of, replay


class Options(NamedTuple):
    """What the page was asked to show."""

    session: int | None = None
    first_entry: int | None = None  # without a session, it shows the campaign from this entry on
    part: int = 1
    at: int | None = None  # an entry, which stands for its own session and part
    as_played: bool = False  # Keep what was later undone, and leave out later corrections.

    def url(self) -> str:
        query = {
            "session": self.session,
            "from": self.first_entry,
            "part": self.part if self.part > 1 else None,
            "past": "played" if self.as_played else None,
        }
        return f"replay?{urlencode({key: each for key, each in query.items() if each is not None})}"

    def with_part(self, part: int) -> "Options":
        return self._replace(part=part)

    def with_session(self, session: int | None) -> "Options":
        """Return the options for another session or, with None, for the whole campaign."""
        return Options(session, 1 if session is None else None, as_played=self.as_played)

    def with_other_past(self) -> "Options":
        return self._replace(as_played=not self.as_played)


def page(view: Campaign, seat: Seat, options: Options) -> str:
    history = view.history()
    options, whole = _resolved(history, options)
    starts = range(whole.first, max(whole.first, whole.last) + 1, MOST_CHAPTER_ENTRIES)
    parts = [(first, min(first + MOST_CHAPTER_ENTRIES - 1, whole.last)) for first in starts]
    if options.at:
        options = options.with_part(1 + (options.at - whole.first) // MOST_CHAPTER_ENTRIES)
    options = options.with_part(max(1, min(options.part, len(parts))))
    first, last = parts[options.part - 1]
    story = replay(
        view, session=options.session, first=first, last=last, as_played=options.as_played
    )

    titles = session_titles(history)
    title = "The whole campaign" if options.session is None else titles[options.session]
    if len(parts) > 1:
        title += f", part {options.part} of {len(parts)}"
    slider = ""
    if beats := list(story.entries):
        encoder = FrameEncoder(view.game)
        slider = replay_slider.render(view.game, Chapter(title, beats), encoder, is_served=True)
    return templating.render(
        "replay.html",
        seat=seat,
        name=story.campaign,
        heading=title,
        options=options,
        session_titles=titles,
        neighbours=_neighbouring_sessions(list(titles), options.session),
        parts=parts,
        was_changed_later=bool(story.changed_by),
        slider=slider,
    )


def _resolved(history: History, options: Options) -> tuple[Options, EntryRange]:
    """Settle which session is shown, and return the range of all its parts."""
    if options.at:
        occasion = Occasions(history).of(history.entry(options.at))
        options = options.with_session(occasion.session)._replace(at=options.at)
    session: Session | None
    if options.session is not None:
        session = history.session(options.session)
    else:
        session = None if options.first_entry else history.latest_played()
    options = options._replace(session=session.number if session else None)
    return options, entry_range_of(history, session, options.first_entry)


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
