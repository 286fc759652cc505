"""A chapter with its slider and chart: on the live page, and as one file that works offline."""

import base64
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ledger.campaign import History, Session
from ledger.kit.game import Game
from ledger.reports.recap import ENDING, recap_lines
from ledger.web import templating
from ledger.web.render import draw
from ledger.web.replay_frames import Film
from projections.recap import Chapter, chart, parts, recaps, titled
from projections.replay import stretch_of


def scrubber(
    game: Game[Any], chapter: Chapter, number: int, *, audits: bool, film: Film | None = None
) -> Markup:
    """The chapters of one page share a `film`, so that each piece of it is sent once."""
    # A chapter of imported rolls has no party to show.
    staged = bool(chapter.beats[-1].table.characters)
    reel = (film or Film(game)).reel(beat.table for beat in chapter.beats if staged)
    rows = chart(game, chapter) if staged else []
    return Markup(
        templating.render(
            "replay_slider.html",
            chapter=chapter,
            number=number,
            blocks=sorted(reel.blocks, key=lambda key: key in ("foes", "underway")),
            reel=htmlsafe_json_dumps(reel._asdict(), separators=(",", ":"), ensure_ascii=False),
            rows=rows,
            legend=list(dict.fromkeys(line.label for _, lines in rows for line in lines)),
            audits=audits,
        )
    )


def render(history: History, session: Session | None, *, full: bool = True) -> Iterator[str]:
    style = templating.static("table.css") + templating.static("recap.css")
    script = templating.static("replay_slider.js")
    hashes = [base64.b64encode(sha256(each.encode()).digest()).decode() for each in (style, script)]
    stretch, film = stretch_of(history, session), Film(history.game)
    # The contents come first, so the story is read twice: for its scenes, then for its entries.
    contents = list(recaps(history, stretch, empty=True))

    def entries() -> Iterator[Iterator[Markup]]:
        for title, scenes in titled(stretch.scenes(history)):
            yield (
                scrubber(history.game, part, part.beats[0].told.entry, audits=False, film=film)
                for part in parts(history, title, scenes)
            )

    return templating.templates.get_template("recap.html").generate(
        name=history.table().campaign,
        game=history.game.title,
        secrets=not history.players,
        receipt=history.newest.receipt,
        style=Markup(style),
        script=Markup(script),
        policy=(
            "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'"
        ).format(*hashes),
        contents=contents,
        recap_lines=recap_lines,
        draw=draw,
        ending=ENDING,
        full=full,
        sessions=zip(contents, entries() if full else [()] * len(contents), strict=True),
    )
