"""Renders the live table for each seat. Only the GM's is rendered from a view that has secrets.

The live table is the main page, which shows the state of play. A seat is a visitor's role: the GM,
one character's player, or a watcher.
"""

from collections.abc import Collection
from typing import NamedTuple

from markupsafe import Markup

from ledger.campaign import Campaign
from ledger.core.envelope import digest
from ledger.core.refusals import Damaged
from ledger.web import links, templating
from ledger.web.links import Seat
from ledger.web.view_drawer import Update, ViewDrawer

# This stands for the name of a campaign that cannot be read.
UNKNOWN_NAME = "Campaign Ledger"
# The ids of the page's elements that an update can fill. `static/live.js` has the same list.
SECTIONS = (
    "heading",
    "latest",
    "story",
    "stage",
    "underway",
    "mine",
    "tabs",
    "actions",
    "due",
    "waiting",
    "staged",
    "tools",
)


class RenderedTable(NamedTuple):
    """The table at one entry, rendered for the seats that have a page open."""

    seats: dict[str, Seat]  # by token
    updates: dict[str, Update]  # by seat key
    damage: Damaged | None = None  # why the story lacks an entry


def view_for(campaign: Campaign, seat: Seat) -> Campaign:
    """Return the campaign with only this seat's rights, and only what this seat may see."""
    return campaign if seat.is_gm else campaign.for_players(seat.character)


def page(seat: Seat, update: Update) -> str:
    """Render the whole live page, as it is first loaded."""
    sections = {section: Markup(update.get(section, "")) for section in SECTIONS}
    return templating.render("live.html", seat=seat, name=update["name"], **sections)


def blank_update(seats: dict[str, Seat]) -> Update:
    """Return what a page needs to follow the table, with nothing drawn."""
    # A browser's tabs on one campaign find each other by this name, and then share one connection
    # for server-sent events.
    channel = digest(links.token_for(links.WATCH, seats).encode())[:16]
    return {"channel": channel, "entry": 0, "name": UNKNOWN_NAME, "changed": []}


def render_for_every_seat(campaign: Campaign) -> RenderedTable:
    """Draw the table from nothing."""
    seats = links.seats(campaign)
    return TableDrawer().draw(campaign, seats, seats.values())


class TableDrawer:
    """Draws one campaign again and again, and reuses what has not changed since the last time."""

    def __init__(self) -> None:
        # These share nothing, so nothing that was drawn for the GM can be reused for a player.
        self._for_gm = ViewDrawer()
        self._for_players = ViewDrawer()

    def draw(
        self, campaign: Campaign, seats: dict[str, Seat], wanted: Collection[Seat]
    ) -> RenderedTable:
        """Draw the table for the `wanted` seats. `seats` are all of the campaign's, by token."""
        updates: dict[str, Update] = {}
        damage = None
        for drawer, view in ((self._for_gm, campaign), (self._for_players, campaign.for_players())):
            if its_seats := [seat for seat in wanted if seat.is_gm != view.players]:
                updates |= drawer.draw(view, its_seats)
                damage = damage or drawer.story.damage
        blank = blank_update(seats)
        next_draw = campaign.next_draw()
        for seat in wanted:
            updates[seat.key] = blank | updates[seat.key]
            if seat.is_player:
                updates[seat.key]["draw"] = next_draw
        return RenderedTable(seats, updates, damage)
