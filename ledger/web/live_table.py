"""Renders the live table for each seat. Only the GM's is rendered from a view that has secrets.

The live table is the main page, which shows the state of play. A seat is a visitor's role: the GM,
one character's player, or a watcher.
"""

from typing import Any, NamedTuple

from markupsafe import Markup

from ledger.campaign import Campaign, Submission
from ledger.core.commands import Redo, Undo
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.web import links, templating
from ledger.web.controls import Controls
from ledger.web.links import Seat
from ledger.web.table_blocks import TableBlock, card_block_key, table_blocks
from projections.feed import feed
from projections.narration import with_gists
from projections.party import Status, status
from projections.result_card import result_card

STORY_LENGTH = 40
MOST_AT_SIDE = 4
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

# What one seat's page is sent: HTML for its `SECTIONS`, and a few values such as the entry number.
Update = dict[str, Any]


class RenderedTable(NamedTuple):
    """The table at one entry, rendered for every seat."""

    seats: dict[str, Seat]  # by token
    updates: dict[str, Update]  # by seat key


def view_for(campaign: Campaign, seat: Seat) -> Campaign:
    """Return the campaign with only this seat's rights, and only what this seat may see."""
    return campaign if seat.is_gm else campaign.for_players(seat.character)


def page(seat: Seat, update: Update) -> str:
    """Render the whole live page, as it is first loaded."""
    sections = {section: Markup(update.get(section, "")) for section in SECTIONS}
    return templating.render("live.html", seat=seat, name=update["name"], **sections)


def render_for_every_seat(campaign: Campaign) -> RenderedTable:
    seats = links.seats(campaign)
    # A browser's tabs on one campaign find each other by this name, and then share one connection
    # for server-sent events.
    channel = digest(links.token_for(links.WATCH, seats).encode())[:16]
    next_draw = campaign.next_draw()

    public_view = campaign.for_players()
    public_status = status(public_view)
    public_story = _story_sections(public_view, public_status)
    public_history = public_view.history()
    public_table = public_history.table()
    block_cache: dict[str, Markup] = {}

    updates = {}
    for seat in seats.values():
        update: Update = {"channel": channel}
        if seat.is_gm:
            gm_status = status(campaign)
            update |= _story_sections(campaign, gm_status)
            update |= _gm_sections(campaign, gm_status)
        elif seat.is_player:
            controls = Controls(public_history, public_table, seat.name)
            update |= public_story
            update |= _player_sections(public_status, controls, seat, block_cache)
            update["draw"] = next_draw
        else:
            update |= public_story
            update["stage"] = _stage(public_status, controls=None)
        updates[seat.key] = update
    return RenderedTable(seats, updates)


def _story_sections(view: Campaign, table: Status) -> Update:
    """Return what every seat has: the heading, the latest entry and the recent entries."""
    history = view.history()
    items = feed(history, STORY_LENGTH)
    has_older = len(items) == STORY_LENGTH
    return {
        "entry": table.entry,
        "name": table.campaign,
        "heading": templating.render("heading.html", status=table),
        # A phone puts away its player's own result if that no longer stands as it was.
        "changed": [
            *(item.told.entry for item in items if not item.in_force),
            *(item.result.entry for item in items if item.result),
        ],
        "story": _section("story", items, has_older),
        "latest": _section("latest_entry", result_card(history, history.newest, items[0])),
        "underway": _section("underway", table.panel.in_progress, table.panel.owed),
    }


def _player_sections(
    table: Status, controls: Controls, seat: Seat, block_cache: dict[str, Markup]
) -> Update:
    """Return a player's own sheet and buttons, and the rest of the table.

    `block_cache` is shared between the players, since most blocks are the same for all of them.
    """
    blocks = {}
    for block in _stage_blocks(table):
        if block.key == card_block_key(seat.key):
            continue
        # The adversaries' cards have this player's own Attack buttons, so they are never reused.
        if block.key == "foes" or block.key not in block_cache:
            block_cache[block.key] = block.render(controls)
        blocks[block.key] = block_cache[block.key]
    own_card = next(card for card in table.panel.party if card.key == seat.key)
    tabs = controls.tabs()
    return {
        "mine": _section("own_sheet", own_card, controls),
        "stage": _section("stage", blocks),
        "tabs": _section("tab_bar", tabs),
        "actions": _section("tab_pages", tabs, own_card, controls.walkthroughs(seat.name)),
        "due": _section("pending_actions", controls.due()),
    }


def _gm_sections(campaign: Campaign, table: Status) -> Update:
    history = campaign.history()
    controls = Controls(history, history.table(), None)
    stage = _stage(table, controls)
    if not table.panel.party:
        has_library = bool(campaign.game.shelves)
        stage = _section("welcome", has_library) + stage
    targets = {
        "undo": _describe_target(campaign, Undo()),
        "redo": _describe_target(campaign, Redo()),
    }
    # A long list, such as everyone's downtime moves, needs more room than the side of the screen.
    due = controls.due()
    long_lists = {heading: group for heading, group in due.items() if len(group) > MOST_AT_SIDE}
    short_lists = {heading: group for heading, group in due.items() if heading not in long_lists}
    return {
        "stage": stage,
        "staged": _section("staged", controls.groups("", "staged")),
        # The GM has buttons for all that is owed, so it is not listed again here.
        "underway": _section("underway", table.panel.in_progress, ()),
        "due": _section("pending_actions", short_lists),
        "waiting": _section("pending_actions", long_lists),
        "tools": _section("gm_tools", controls, targets, table),
    }


def _describe_target(campaign: Campaign, command: Undo | Redo) -> str:
    """Describe the entries that an undo or a redo would affect, or return "" if there are none."""
    try:
        entry = campaign.submit(Submission(command), dry_run=True).entry
    except Refusal:
        return ""
    return with_gists(campaign.history(), entry, entry.moved)


def _stage(table: Status, controls: Controls | None) -> str:
    """Render the stage: the page's section with the party, the adversaries and the countdowns."""
    return _section("stage", {block.key: block.render(controls) for block in _stage_blocks(table)})


def _stage_blocks(table: Status) -> list[TableBlock]:
    # What is under way comes and goes, so it has a section of its own where it moves nothing.
    return [block for block in table_blocks(table.panel, table.clocks) if block.key != "underway"]


def _section(macro: str, *arguments: Any) -> str:
    # An update is sent as JSON, and msgspec encodes only a plain `str`.
    return str(templating.render_macro("live_macros.html", macro, *arguments)).strip()
