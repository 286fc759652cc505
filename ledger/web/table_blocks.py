"""Divides the status display into blocks, so that a change redraws only the affected block."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from ledger.mechanics.panel import Panel
from ledger.web import templating
from projections.countdowns import Clock

if TYPE_CHECKING:
    from ledger.web.controls import Controls


class TableBlock(NamedTuple):
    key: str  # the id and the CSS class of its element
    macro: str  # the macro in `table_macros.html` that draws it
    arguments: tuple[Any, ...]

    def render(self, controls: "Controls | None" = None) -> Markup:
        """Return the block's HTML. Without `controls`, it has no buttons."""
        html = templating.render_macro("table_macros.html", self.macro, *self.arguments, controls)
        return html.strip()  # The styles hide a block only if it is wholly empty.


def table_blocks(panel: Panel, clocks: tuple[Clock, ...]) -> Iterator[TableBlock]:
    yield TableBlock("top", "pools_and_countdowns", (panel.readings, clocks))
    for card in panel.party:
        yield TableBlock(card_block_key(card.key), "character_card", (card,))
    yield TableBlock("foes", "foe_cards", (panel.foes,))
    yield TableBlock("underway", "underway", (panel.in_progress, panel.owed))


def card_block_key(card_key: str) -> str:
    return f"card-{card_key}"
