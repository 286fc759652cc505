"""Renders a chapter of a replay with its slider and chart, for the Replay page and for a recap."""

from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ledger.kit.game import Game
from ledger.web import templating
from ledger.web.replay_frames import FrameEncoder
from projections.recap import Chapter, chart

# These stay below the characters' cards, even those of characters who join during the chapter.
LAST_BLOCKS = ("foes", "underway")


def render(game: Game[Any], chapter: Chapter, encoder: FrameEncoder, *, is_served: bool) -> Markup:
    """Render one chapter. The chapters of a page share an `encoder`, so that no line is repeated.

    A chapter that `is_served` links to each entry's audit, which an exported file cannot do.
    """
    # A chapter of imported rolls has no party to show.
    has_party = bool(chapter.entries[-1].table.characters)
    tables = [beat.table for beat in chapter.entries] if has_party else []
    encoded = encoder.encode(tables)
    chart_rows = chart(game, chapter) if has_party else []
    labels = (series.label for _, row in chart_rows for series in row)
    html = templating.render(
        "replay_slider.html",
        chapter=chapter,
        block_keys=sorted(encoded.blocks, key=lambda key: key in LAST_BLOCKS),
        frames_json=htmlsafe_json_dumps(
            encoded._asdict(), separators=(",", ":"), ensure_ascii=False
        ),
        chart_rows=chart_rows,
        legend=list(dict.fromkeys(labels)),
        is_served=is_served,
    )
    return Markup(html)
