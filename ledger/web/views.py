"""What each seat is shown. Every seat but the GM's is drawn from the players' view alone."""

from typing import Any, NamedTuple

import segno
from markupsafe import Markup

from ledger.campaign import Campaign
from ledger.core.text import visible
from ledger.kit.game import Game
from ledger.mechanics.panel import Offer
from ledger.web import acting, forms, links, pages, recap
from ledger.web.links import Seat
from ledger.wording.verdict import DEVICE, opening
from projections.audit import Altered, judge
from projections.log import Sought, log
from projections.party import status
from projections.recap import chapters, session_title

STORY = 40


class Now(NamedTuple):
    """The table at one moment, ready for every seat."""

    seats: dict[str, Seat]
    updates: dict[str, dict[str, Any]]  # by seat key


def view_for(campaign: Campaign, seat: Seat) -> Campaign:
    return campaign if seat.is_gm else campaign.for_players(seat.character)


def now(campaign: Campaign) -> Now:
    players, seats = campaign.for_players(), links.seats(campaign)
    gm, shared = _update(campaign), _update(players)
    updates, draw, table = {}, campaign.next_draw(), players.state()
    for seat in seats.values():
        if seat.is_player:
            actions = _forms(
                campaign.game, table, acting.offered(campaign.game, table, seat.name), seat
            )
            updates[seat.key] = shared | {"actions": actions, "draw": draw}
        else:
            updates[seat.key] = gm if seat.is_gm else shared
    return Now(seats, updates)


def _forms(game: Game[Any], table: Any, offers: dict[str, Offer], seat: Seat) -> str:
    asks = {
        key: list(forms.inputs(game, table, each.suggest, seat.character))
        for key, each in offers.items()
    }
    return pages.render("actions.html", offers=offers, asks=asks)


def commands_page(campaign: Campaign, seat: Seat, tag: str) -> str:
    """Every command that this seat may give, or the form for one of them."""
    view = view_for(campaign, seat)
    table, verbs = view.history().table(), forms.verbs_for(view.game, seat.character)
    chosen = {verb.tag: forms.whole_form(verb, seat.character) for verb in verbs if verb.tag == tag}
    return pages.render(
        "commands.html",
        seat=seat,
        name=table.campaign,
        verbs=[verb for verb in verbs if not chosen or verb.tag == tag],
        form=Markup(_forms(view.game, table, chosen, seat)) if chosen else "",
    )


def _update(view: Campaign) -> dict[str, Any]:
    table = status(view)
    story = list(log(view, Sought(last=STORY, everything=True)))[::-1]
    stage = {
        key: pages.macro(name, *given)
        for key, name, given in pages.blocks(table.panel, table.clocks)
    }
    return {
        "entry": table.entry,
        "name": table.campaign,
        "heading": pages.render("heading.html", status=table),
        "stage": str(pages.macro("stage", stage)),
        "story": str(pages.macro("story", story)),
        "latest": visible(f"#{story[0].entry} {story[0].text}"),
    }


def replay(campaign: Campaign, seat: Seat, session: int | None, entry: int | None) -> str:
    """One chapter: a session's first, or the one that starts at an entry."""
    history = view_for(campaign, seat).history()
    chosen = (
        history.session(session)
        if session is not None
        else None
        if entry
        else history.latest_played()
    )
    first = history.entry(entry).n if entry else chosen.first if chosen else 1
    chapter = next(chapters(history, first=first), None)
    last = chapter.beats[-1].told.entry if chapter else history.newest.n
    return pages.render(
        "replay.html",
        seat=seat,
        name=history.table().campaign,
        sessions={
            number: session_title(number, title) for number, title in history.sessions().items()
        },
        chosen=chosen.number if chosen else None,
        later=last + 1 if last < history.newest.n else None,
        scrubber=recap.scrubber(campaign.game, chapter, 0, audits=True) if chapter else "",
    )


def audit_of(campaign: Campaign, seat: Seat, number: int) -> str:
    view = campaign if seat.is_gm else campaign.for_players()
    found = judge(view, number)
    # Where entries are altered, even the campaign's name may be out of reach.
    name = "Altered" if isinstance(found, Altered) else view.history().table().campaign
    return pages.render(
        "audit.html", seat=seat, found=found, name=name, opening=opening(found), device=DEVICE
    )


def links_page(campaign: Campaign, seat: Seat, address: str) -> str:
    urls = {other: f"{address}/t/{token}/" for token, other in links.seats(campaign).items()}
    codes = {
        other: Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3))
        for other, url in urls.items()
    }
    return pages.render(
        "links.html", seat=seat, name=campaign.state().campaign, urls=urls, codes=codes
    )
