"""Lists all that one member can do now, for the private menu of `/play`.

The menu has a page for each card on the table, and one for the GM's own tools. A player has only
their character's page.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.bot import actions, sheets
from ledger.bot.actions import Row, short_id
from ledger.bot.binding import MemberSeat
from ledger.bot.markup import safe_text
from ledger.bot.pending import offers_in
from ledger.core.vocabulary import Command
from ledger.mechanics.names import match
from ledger.mechanics.panel import Card, Offer, Panel
from projections.offers import Offers

# The id of the page that a member opens on: their character's, or the GM's own.
HOME = "home"
# Offers are listed by their place, in this order, and then all the others.
FIRST_PLACES = ("due", "roll", "card", "staged", "list")


class Menu(NamedTuple):
    page: str
    entry: int  # the newest entry when it was drawn
    lines: list[str]
    rows: list[Row]
    pages: dict[str, str]  # for the GM: each page's id -> its name


def page_named(seat: MemberSeat, name: str | None) -> str:
    """Return the id of the page for a typed name."""
    if not name or seat.who:
        return HOME
    cards = {card.name: card for card in _cards(offers_in(seat.view).panel)}
    return short_id(cards[match(name, cards, "character")].key)


def menu(seat: MemberSeat, page: str) -> Menu:
    """Return one page. If its card has left the table, that is the member's home page."""
    offers = offers_in(seat.view)
    cards = {short_id(card.key): card for card in _cards(offers.panel)}
    entry = offers.history.newest.n
    if seat.who:
        card = next(card for card in offers.panel.party if card.name == seat.who)
        return Menu(HOME, entry, list(sheets.glance(card)), _own_rows(offers, card), {})

    pages = {HOME: "The GM's tools"} | {
        id: card.name for id, card in cards.items() if not card.gone
    }
    if page not in cards:
        general = (offer for offer in offers.to_gm if not offer.card or offer.place == "due")
        lines = [safe_text("", pages[HOME]), *sheets.table(Panel(offers.panel.readings), ())]
        return Menu(HOME, entry, lines, list(_rows(offers, None, general)), pages)
    card = cards[page]
    rows = _own_rows(offers, card) if card in offers.panel.party else []
    rows += _rows(offers, None, (offer for offer in offers.to_gm if offer.card == card.name))
    return Menu(page, entry, list(sheets.glance(card)), rows, pages)


def _cards(panel: Panel) -> tuple[Card, ...]:
    return (*panel.foes, *panel.party)


def _own_rows(offers: Offers, card: Card) -> list[Row]:
    own = offers.to_character(card.name)
    # A page repeats some commands on other cards, as it does an attack on each adversary's.
    at_hand = {offer.suggest.command for offer in own if offer.card == card.name}
    unrepeated = (
        offer for offer in own if offer.card == card.name or offer.suggest.command not in at_hand
    )
    return list(_rows(offers, card.name, unrepeated))


def _rows(offers: Offers, owner: str | None, listed: Iterable[Offer]) -> Iterator[Row]:
    groups: dict[str, list[Offer]] = {}
    commands = []
    for offer in sorted(listed, key=_rank):
        is_open = issubclass(offer.suggest.command, Command) and not offer.lacking
        if is_open and offer.suggest not in commands:
            commands.append(offer.suggest)
            groups.setdefault(offer.group, []).append(offer)
    for heading, group in groups.items():
        yield Row(heading, actions.actions_of(offers, owner, group))


def _rank(offer: Offer) -> int:
    return FIRST_PLACES.index(offer.place) if offer.place in FIRST_PLACES else len(FIRST_PLACES)
