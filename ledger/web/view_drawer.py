"""Draws the live table's sections for the seats that share one view of the campaign.

A *piece* is a part of a section, such as a card or a line of the story. It is drawn again only when
what it shows, or an offer behind its buttons, has changed.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from msgspec.structs import replace

from ledger.campaign import Campaign, History
from ledger.core.commands import Redo, Undo
from ledger.core.entry import Entry
from ledger.mechanics.panel import Card, Offer
from ledger.web import templating
from ledger.web.controls import Controls, Holder
from ledger.web.drawn_pieces import DrawnPieces
from ledger.web.links import Seat
from ledger.web.live_story import STORY_LENGTH, Story
from ledger.web.table_blocks import TableBlock, card_block_key, table_blocks
from projections.countdowns import Clock
from projections.party import Status, status
from projections.result_card import result_card
from projections.undoing import describe_target

MOST_AT_SIDE = 4

# What one seat's page is sent: HTML for its sections, and a few values such as the entry number.
Update = dict[str, Any]


class _SeatControls(Controls):
    """Controls that can also say which offers a piece's buttons are made from."""

    def offers_on_cards(self, holders: Collection[Holder]) -> list[Offer]:
        return [
            offer
            for holder, offer in self._offers
            if offer.place not in ("list", "due") and holder in holders
        ]

    def listed_offers(self) -> list[Offer]:
        return [offer for _, offer in self._offers if offer.place == "list"]


class ViewDrawer:
    """Draws the seats that share a view: the GM's own, or else the players' and the watchers'."""

    def __init__(self) -> None:
        self.story = Story()
        self._pieces = DrawnPieces()
        self._drawn_at: Entry | None = None

    def draw(self, view: Campaign, seats: Collection[Seat]) -> dict[str, Update]:
        history = view.history()
        history.hold_table()
        self.story.catch_up(history)
        if history.newest != self._drawn_at:
            self._drawn_at = history.newest
            self._pieces.start_drawing()
        table = _without_workings(status(view, with_facts=False))
        shared = self._story_sections(history, table)
        state = history.table()
        updates = {}
        for seat in seats:
            if seat.is_gm:
                own = self._gm_sections(history, table, _SeatControls(history, state, None))
            elif seat.is_player:
                own = self._player_sections(table, _SeatControls(history, state, seat.name), seat)
            else:
                own = {"stage": self._stage(_stage_blocks(table), controls=None)}
            updates[seat.key] = shared | own
        return updates

    def _story_sections(self, history: History, table: Status) -> Update:
        """Return what every seat has: the heading, the latest entry and the recent entries."""
        items = self.story.items
        lines = []
        for item in items:
            has_older = item is items[-1] and history.newest.n >= STORY_LENGTH
            sources = (item, has_older)
            lines.append(
                self._pieces.get(item.told.entry, sources, _section, "story", [item], has_older)
            )
        # Sealing the dice afresh is nothing that the table did, so it is never the headline.
        played = (item.told.entry for item in items if not item.told.is_upkeep)
        latest = history.entry(next(played, history.newest.n))
        return {
            "entry": table.entry,
            "name": table.campaign,
            "heading": templating.render("heading.html", status=table),
            # A phone puts away its player's own result if that no longer stands as it was.
            "changed": [
                *(item.told.entry for item in items if not item.in_force),
                *(item.result.entry for item in items if item.result),
            ],
            "story": "\n".join(lines),
            "latest": _section("latest_entry", result_card(history, latest)),
            "underway": _section("underway", table.panel.in_progress, table.panel.owed),
        }

    def _player_sections(self, table: Status, controls: _SeatControls, seat: Seat) -> Update:
        """Return a player's own sheet and buttons, and the rest of the table."""
        others = [block for block in _stage_blocks(table) if block.key != card_block_key(seat.key)]
        card = next(card for card in table.panel.party if card.key == seat.key)
        walkthroughs = controls.walkthroughs(seat.name)
        on_sheet = (card, controls.offers_on_cards([card.name]), walkthroughs)
        # The tabs show none of the card's numbers, which change far more often than they do.
        on_tabs = (replace(card, readings=()), controls.listed_offers(), walkthroughs)
        tabs = cache(controls.tabs)
        piece = self._pieces.get
        return {
            "mine": piece(("mine", seat), on_sheet, _section, "own_sheet", card, controls),
            "stage": self._stage(others, controls),
            "tabs": piece(("tabs", seat), on_tabs, lambda: _section("tab_bar", tabs())),
            "actions": piece(
                ("actions", seat),
                on_tabs,
                lambda: _section("tab_pages", tabs(), card, walkthroughs),
            ),
            "due": _section("pending_actions", controls.due()),
        }

    def _gm_sections(self, history: History, table: Status, controls: _SeatControls) -> Update:
        stage = self._stage(_stage_blocks(table), controls)
        if not table.panel.party:
            has_library = bool(history.game.shelves)
            stage = _section("welcome", has_library) + stage
        targets = {
            "undo": describe_target(history, Undo()),
            "redo": describe_target(history, Redo()),
        }
        # A long list, such as everyone's downtime moves, needs more room than the screen's side.
        due = controls.due()
        long_lists = {heading: group for heading, group in due.items() if len(group) > MOST_AT_SIDE}
        short_lists = {
            heading: group for heading, group in due.items() if heading not in long_lists
        }
        return {
            "stage": stage,
            "staged": _section("staged", controls.groups("", "staged")),
            # The GM has buttons for all that is owed, so it is not listed again here.
            "underway": _section("underway", table.panel.in_progress, ()),
            "due": _section("pending_actions", short_lists),
            "waiting": _section("pending_actions", long_lists),
            "tools": _section("gm_tools", controls, targets, table),
        }

    def _stage(self, blocks: list[TableBlock], controls: _SeatControls | None) -> str:
        """Render the stage: the section with the party, the adversaries and the countdowns."""
        drawn = {}
        for block in blocks:
            offers = controls.offers_on_cards(_holders_in(block)) if controls else None
            # A block with none of a player's own buttons is the same for all of the players.
            key = (block.key, controls is None, controls.who if controls and offers else None)
            drawn[block.key] = self._pieces.get(
                key, (block.arguments, offers), block.render, controls
            )
        return _section("stage", drawn)


def _holders_in(block: TableBlock) -> set[Holder]:
    """Return everything in a block that can have buttons."""
    holders: set[Holder] = set()
    for argument in block.arguments:
        for shown in argument if isinstance(argument, tuple) else (argument,):
            if isinstance(shown, Card):
                holders.add(shown.name)
            else:
                holders.add(Controls.clock(shown.name) if isinstance(shown, Clock) else "")
    return holders


def _without_workings(table: Status) -> Status:
    """Drop what only a whole sheet shows. It is a function, which would make equal cards differ."""
    party = tuple(replace(card, workings=tuple) for card in table.panel.party)
    foes = tuple(replace(card, workings=tuple) for card in table.panel.foes)
    return replace(table, panel=replace(table.panel, party=party, foes=foes))


def _stage_blocks(table: Status) -> list[TableBlock]:
    # What is under way comes and goes, so it has a section of its own where it moves nothing.
    return [block for block in table_blocks(table.panel, table.clocks) if block.key != "underway"]


def _section(macro: str, *arguments: Any) -> str:
    # An update is sent as JSON, and msgspec encodes only a plain `str`.
    return str(templating.render_macro("live_macros.html", macro, *arguments)).strip()
