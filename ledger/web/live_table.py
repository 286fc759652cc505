"""The live table for each seat. Every seat but the GM's is drawn from the players' view alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import segno
from markupsafe import Markup

from ledger.campaign import Campaign, Submission
from ledger.core.commands import Redo, Undo
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.web import links, templating
from ledger.web.controls import Controls
from ledger.web.links import Seat
from projections.feed import feed
from projections.narration import with_gists
from projections.party import Status, status

STORY = 40
# The pieces of an update, by the id of the element that each one fills.
PARTS = ("heading", "latest", "story", "stage", "mine", "actions", "due", "tools")


class Now(NamedTuple):
    """The table at one moment, ready for every seat."""

    seats: dict[str, Seat]
    updates: dict[str, dict[str, Any]]  # by seat key


def view_for(campaign: Campaign, seat: Seat) -> Campaign:
    return campaign if seat.is_gm else campaign.for_players(seat.character)


def now(campaign: Campaign) -> Now:
    players, seats = campaign.for_players(), links.seats(campaign)
    whole, public = status(campaign), status(players)
    watch = next(token for token, seat in seats.items() if seat.key == links.WATCH)
    # A browser's tabs on one campaign find each other by this, and share one stream.
    common = {"channel": digest(watch.encode())[:16]}
    shared, draw = common | _story(players, public), campaign.next_draw()
    history, updates = players.history(), {}
    table, alike = history.table(), dict[str, Markup]()
    for seat in seats.values():
        if seat.is_gm:
            updates[seat.key] = common | _story(campaign, whole) | _screen(campaign, whole)
        elif seat.is_player:
            controls = Controls(history, table, seat.name)
            updates[seat.key] = shared | _sheet(public, controls, seat, alike) | {"draw": draw}
        else:
            updates[seat.key] = shared | {"stage": _stage(public, None)}
    return Now(seats, updates)


def _story(view: Campaign, table: Status) -> dict[str, Any]:
    items = feed(view.history(), STORY)
    return {
        "entry": table.entry,
        "name": table.campaign,
        "heading": templating.render("heading.html", status=table),
        "story": templating.piece("story", items, STORY),
        "latest": templating.piece("latest", items[0]),
    }


def _stage(table: Status, controls: Controls | None) -> str:
    blocks = templating.blocks(table.panel, table.clocks)
    return templating.piece(
        "stage", {key: templating.macro(name, *given, controls) for key, name, given in blocks}
    )


def _sheet(
    table: Status, controls: Controls, seat: Seat, alike: dict[str, Markup]
) -> dict[str, str]:
    """`alike` keeps the blocks that are the same for every player: all but the adversaries."""
    blocks = {}
    for key, name, given in templating.blocks(table.panel, table.clocks):
        if key != f"card-{seat.key}":
            if key == "foes" or key not in alike:
                alike[key] = templating.macro(name, *given, controls)
            blocks[key] = alike[key]
    card = next(each for each in table.panel.party if each.key == seat.key)
    return {
        "mine": templating.piece("mine", card, controls),
        "stage": templating.piece("stage", blocks),
        "actions": templating.piece("groups", controls.groups(card.name, "list"), "action"),
        "due": templating.piece("groups", controls.due(), "due"),
    }


def _screen(campaign: Campaign, table: Status) -> dict[str, str]:
    history = campaign.history()
    controls = Controls(history, history.table(), None)
    welcome = "" if table.panel.party else templating.piece("welcome", campaign.game.shelves)
    return {
        "stage": welcome + _stage(table, controls),
        "due": templating.piece("groups", controls.due(), "due"),
        "tools": templating.piece("tools", controls, dict(_travels(campaign)), table.entry),
    }


def _travels(campaign: Campaign) -> Iterator[tuple[str, str]]:
    """What Undo and Redo would take, each in a few words, or "" if there is nothing."""
    for name, command in (("undo", Undo()), ("redo", Redo())):
        try:
            entry = campaign.submit(Submission(command), dry_run=True).entry
        except Refusal:
            yield name, ""
        else:
            yield name, with_gists(campaign.history(), entry, entry.moved)


def links_page(campaign: Campaign, seat: Seat, address: str) -> str:
    urls = {other: f"{address}/t/{token}/" for token, other in links.seats(campaign).items()}
    codes = {
        other: Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3))
        for other, url in urls.items()
    }
    return templating.render(
        "links.html",
        seat=seat,
        name=campaign.state().campaign,
        urls=urls,
        codes=codes,
        is_local=address.partition("//")[2].startswith(("127.", "[::1]", "localhost")),
    )
