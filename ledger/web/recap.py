"""Renders an exported recap: one HTML file that works offline, with its own style and script."""

import base64
from collections.abc import Iterable, Iterator
from hashlib import sha256

from markupsafe import Markup

from ledger.campaign import History, ReplayedStep, Session
from ledger.reports.recap import recap_lines
from ledger.web import replay_slider, templating
from ledger.web.render import draw
from ledger.web.replay_frames import FrameEncoder
from projections.recap import chapter_parts, recaps, steps_by_chapter
from projections.replay import entry_range_of


def render(history: History, session: Session | None, *, full: bool = True) -> Iterator[str]:
    """Yield the file in pieces. Each session has its scenes and, if `full`, every entry."""
    style = "".join(map(templating.static_text, ("table.css", "history.css", "recap.css")))
    script = templating.static_text("replay_slider.js")
    stretch = entry_range_of(history, session)
    encoder = FrameEncoder(history.game)
    # The table of contents comes first, so the story is read twice: now for its scenes, and then
    # for its entries, one chapter at a time as the file is written.
    session_recaps = list(recaps(history, stretch, empty=True))

    def sliders(title: str, replayed_steps: Iterable[ReplayedStep]) -> Iterator[Markup]:
        for chapter in chapter_parts(history, title, replayed_steps):
            yield replay_slider.render(history.game, chapter, encoder, is_served=False)

    sliders_by_session: Iterable[Iterable[Markup]]
    if full:
        sessions = steps_by_chapter(stretch.replayed_steps(history))
        sliders_by_session = (sliders(title, replayed_steps) for title, replayed_steps in sessions)
    else:
        sliders_by_session = [() for _ in session_recaps]

    return templating.environment.get_template("recap.html").generate(
        name=history.table().campaign,
        game=history.game.title,
        has_secrets=not history.players,
        receipt=history.newest.receipt,
        style=Markup(style),
        script=Markup(script),
        security_policy=(
            "default-src 'none'; img-src data:; "
            f"style-src {_hash_source(style)}; script-src {_hash_source(script)}"
        ),
        recaps=session_recaps,
        recap_lines=recap_lines,
        draw=draw,
        full=full,
        sessions=zip(session_recaps, sliders_by_session, strict=True),
    )


def _hash_source(text: str) -> str:
    """Return the Content-Security-Policy hash source that allows this inline style or script."""
    digest = base64.b64encode(sha256(text.encode()).digest()).decode()
    return f"'sha256-{digest}'"
