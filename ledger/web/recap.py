"""A chapter with its slider and chart: on the live page, and as one file that works offline."""

import base64
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from ledger.campaign import History, Session
from ledger.kit.game import Game
from ledger.web import pages
from projections.countdowns import clocks
from projections.recap import Chapter, chapters, chart


def scrubber(game: Game[Any], chapter: Chapter, number: int, *, audits: bool) -> Markup:
    """Each beat carries only the pieces of the table that it changed."""
    shown: dict[str, tuple[Any, ...]] = {}
    stage: dict[str, Markup] = {}
    frames, table = [], None
    for beat in chapter.beats:
        changed = {}
        if beat.table is not table:
            table = beat.table
            for key, name, arguments in pages.blocks(game.panel(table), clocks(table)):
                if shown.get(key) != arguments:
                    shown[key], changed[key] = arguments, pages.macro(name, *arguments)
        stage |= changed
        frames.append(changed)
    # A chapter of imported rolls has no party to show.
    staged = bool(chapter.beats[-1].table.characters)
    rows = chart(game, chapter) if staged else []
    return Markup(
        pages.render(
            "chapter.html",
            chapter=chapter,
            number=number,
            frames=frames if staged else [{}] * len(frames),
            stage=dict(sorted(stage.items(), key=lambda item: item[0] == "foes")) if staged else {},
            rows=rows,
            legend=list(dict.fromkeys(line.label for _, lines in rows for line in lines)),
            audits=audits,
        )
    )


def render(history: History, session: Session | None) -> Iterator[str]:
    style, script = pages.static("table.css"), pages.static("scrub.js")
    hashes = [base64.b64encode(sha256(each.encode()).digest()).decode() for each in (style, script)]
    return pages.templates.get_template("recap.html").generate(
        name=history.table().campaign,
        game=history.game.title,
        secrets=not history.players,
        receipt=history.newest.receipt,
        style=Markup(style),
        script=Markup(script),
        policy=(
            "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'"
        ).format(*hashes),
        chapters=(
            scrubber(history.game, each, at, audits=False)
            for at, each in enumerate(chapters(history, session))
        ),
    )
