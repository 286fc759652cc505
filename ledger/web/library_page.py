"""Renders the page on which the GM prepares: the library, beside the plan that is being built.

All that the page shows follows from its address, so each chip and each listing is a plain link.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.commands import Undo
from ledger.core.hints import Suggest
from ledger.mechanics.library import plural_of
from ledger.mechanics.panel import Offer
from ledger.mechanics.preparing import Use
from ledger.reports import library as wording
from ledger.web import buttons, templating
from ledger.web.links import Seat
from projections.preparing import Filters, Found, browse, plans, preparation_of
from projections.undoing import describe_target

MAX_LISTINGS = 250


class Address(NamedTuple):
    """The page's query parameters."""

    filters: Filters = Filters()
    show: str = ""  # the listing that is laid out
    plan: int | None = None  # the place of the current plan
    name: str = ""  # the name of that plan, until something is staged in it

    def parameters(self, **changes: object) -> dict[str, object]:
        """Return those that are in use, after some changes."""
        own = {"show": self.show, "plan": self.plan, "name": self.name}
        parameters = self.filters._asdict() | own | changes
        return {name: value for name, value in parameters.items() if value}

    def link(self, **changes: object) -> str:
        return f"library?{urlencode(self.parameters(**changes))}"

    def without_filters(self) -> Self:
        """Return the address from which a new search starts. It is for the same character."""
        return self._replace(filters=Filters(who=self.filters.who), show="")


def render(view: Campaign, seat: Seat, address: Address) -> str:
    game = view.game
    context = _library_and_plans(view, address) if game.shelves else {}
    return templating.render(
        "library.html", seat=seat, name=view.history().table().campaign, game=game, **context
    )


def _library_and_plans(view: Campaign, address: Address) -> dict[str, Any]:
    game = view.game
    library = view.library()
    stock = {kind: len(library.names(kind)) for kind in game.shelves}
    planning = plans(view, address.plan, address.name)
    browsed = browse(view, address.filters, planning.current.name if planning else "")
    rows = browsed.found[:MAX_LISTINGS]
    asked_for = (found for found in browsed.found if found.listing.name == address.show)
    shown = next(asked_for, rows[0] if rows else None)
    return {
        "address": address,
        "entry": view.entry().n,
        "undo": describe_target(view.history(), Undo()),
        "is_empty": not any(stock.values()),
        "stock": wording.counts(game, stock),
        "plurals": {kind: plural_of(game.shelves, kind) for kind in game.shelves},
        "browsed": browsed,
        "rows": [(found, _use_for_row(found, browsed.chosen["who"])) for found in rows],
        "shown": shown,
        "shown_text": shown and wording.in_words(game, shown.listing),
        "shown_uses": _by_heading(shown.uses if shown else ()),
        "planner": preparation_of(game).planner,
        "plans": planning,
        "longest_name": limits.NAME,
        "button_for": _button_for,
    }


def _use_for_row(found: Found, who: str) -> Use | None:
    return next((use for use in found.uses if use.short and use.who == who), None)


def _by_heading(uses: Iterable[Use]) -> dict[str, list[Use]]:
    groups: dict[str, list[Use]] = {}
    for use in uses:
        groups.setdefault(use.heading, []).append(use)
    return groups


def _button_for(suggest: Suggest, title: str = "") -> buttons.Button:
    return buttons.button(Offer("", title, suggest))
