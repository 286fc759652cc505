"""Collects the buttons that a seat gets, and finds those that belong in each part of the page.

A seat is a visitor's role, such as the GM's. An `Offer` is a command that is proposed as a button.
A card is the display of one character or adversary, and a reading is one value, such as HP.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ledger.campaign import History
from ledger.core.commands import Cut, Decline, Reveal
from ledger.core.hints import Suggest
from ledger.core.text import listed
from ledger.mechanics import countdowns
from ledger.mechanics.notes import Note, RollDice
from ledger.mechanics.panel import Offer, OfferPlace
from ledger.mechanics.sessions import EndSession, StartSession
from ledger.mechanics.table import Countdown
from ledger.web import buttons
from ledger.web.buttons import Button
from ledger.web.walkthroughs import Link, links_for
from projections.offers import Offers
from projections.pending import Pending, pending
from projections.requests import open_requests

# heading -> the buttons under it
Groups = dict[str, list[Button]]


class CountdownKey(NamedTuple):
    """Identifies a countdown's offers. A character may have the same name as a countdown."""

    name: str


# What an offer is shown on: a countdown, the card with this name, or "" for the table itself.
Holder = str | CountdownKey


class Controls:
    """The buttons of one character's player or, if `who` is None, of the GM."""

    def __init__(self, history: History, table: Any, who: str | None) -> None:
        self.who = who
        self._history = history
        self._table = table
        self._game_offers = Offers(history, table)
        offers = _player_offers(self._game_offers, who) if who else _gm_offers(self._game_offers)
        self._offers: list[tuple[Holder, Offer]] = [(offer.card, offer) for offer in offers]
        if not who:
            for name, countdown in table.countdowns.items():
                key = CountdownKey(name)
                self._offers += ((key, offer) for offer in _countdown_offers(name, countdown))

    @staticmethod
    def clock(name: str) -> CountdownKey:
        """Return the holder of a countdown's buttons. Templates cannot name the class itself."""
        return CountdownKey(name)

    def step(self, holder: Holder, reading: str, place: OfferPlace) -> Button | None:
        """Return the button for a reading's empty boxes ("up") or its filled ones ("down")."""
        for offer in self._offers_at(holder, place):
            if offer.reading == reading:
                return buttons.button(offer)
        return None

    def on(self, card: str) -> list[Button]:
        """Return the buttons at the top of a card, such as Attack."""
        return [buttons.button(offer) for offer in self._offers_at(card, "card")]

    def groups(self, holder: Holder, *places: OfferPlace) -> Groups:
        groups: Groups = {}
        for offer in self._offers_at(holder, *places):
            groups.setdefault(offer.group, []).append(buttons.button(offer))
        return groups

    def tabs(self) -> dict[str, Groups]:
        """Return this seat's own listed buttons, by the tab that the game puts them on."""
        tabs: dict[str, Groups] = {}
        for offer in self._offers_at(self.who or "", "list"):
            groups = tabs.setdefault(offer.tab, {})
            groups.setdefault(offer.group, []).append(buttons.button(offer))
        return tabs

    def walkthroughs(self, who: str | None) -> list[Link]:
        """Return the links that level a character up or, for None, that make a new one."""
        return links_for(self._history.game, self._table, who)

    def due(self) -> Groups:
        """Return what play is waiting for. The GM can act for anyone, and so gets all of it.

        A player also gets a button to withdraw each of their own open requests.
        """
        items = pending(self._game_offers, self.who)
        groups: Groups = {self._heading(item.owner, item.text): [] for item in items}
        # Under a shared heading, a character's own move comes before the GM's overruling.
        for item in sorted(items, key=lambda item: item.owner is None):
            groups[self._heading(item.owner, item.text)] += self._pending_buttons(item)
        for request in open_requests(self._history):
            if request.who == self.who:
                withdraw = Offer("", "Withdraw it", Suggest(Decline, entry=request.entry))
                groups[f'You asked the GM for "{request.command}"'] = [buttons.button(withdraw)]
        return groups

    def everything(self) -> Iterator[tuple[str, Button]]:
        """Yield every button with its heading, for the search box."""
        for _, offer in self._offers:
            yield self._heading(offer.card, offer.group), buttons.button(offer)

    def _heading(self, about: str | None, text: str) -> str:
        """Prefix `text` with the name `about`, unless the heading's subject is clear already."""
        named = [name for name in self._table.characters if name in text]
        if not about or about == self.who or text.startswith(about) or named == [about]:
            return text
        return f"{about}: {text}"

    def _pending_buttons(self, item: Pending) -> list[Button]:
        offers = item.offers
        if item.request:
            asker = item.request.who or "the player"
            sides = (f"This sides with {asker}.", f"This sides against {asker}: nothing changes.")
            offers = tuple(map(_with_detail, offers, sides))
        return [buttons.button(offer) for offer in offers]

    def _offers_at(self, holder: Holder, *places: OfferPlace) -> Iterator[Offer]:
        return (offer for key, offer in self._offers if key == holder and offer.place in places)


def _with_detail(offer: Offer, detail: str) -> Offer:
    return offer.at(offer.place, detail=detail)


def _player_offers(game_offers: Offers, who: str) -> Iterator[Offer]:
    yield from game_offers.to_character(who)
    at_the_table = partial(Offer, "At the table", card=who)
    yield at_the_table("Roll other dice", Suggest(RollDice, expression=...))
    yield at_the_table("Add a note", Suggest(Note, text=...))
    yield at_the_table("Cut the dice", Suggest(Cut, phrase=...))


def _gm_offers(game_offers: Offers) -> Iterator[Offer]:
    yield from game_offers.to_gm
    # The GM can act for any character, but only from that character's own card.
    for card in game_offers.panel.party:
        yield from (
            offer for offer in game_offers.to_character(card.name) if offer.card == card.name
        )
    scene = partial(Offer, "The scene", place="roll")
    add_countdown = game_offers.history.game.commands["countdown-add"]
    countdown = Suggest(add_countdown, name=..., start=..., kind=..., secret=...)
    yield scene("Countdown", countdown, more=("loop", "grow", "paused"))
    yield scene("Dice", Suggest(RollDice, expression=..., secret=...))
    yield scene("Note", Suggest(Note, text=..., secret=...))
    # Only the search box lists these two.
    yield scene("Secret note", Suggest(Note, text=..., secret=True)).at("list")
    yield scene("Secret dice roll", Suggest(RollDice, expression=..., secret=True)).at("list")
    if fired := countdowns.finished(game_offers.table):
        clear = Suggest(countdowns.ClearCountdowns)
        yield scene("Clear fired countdowns", clear, detail=listed(fired))
    if game_offers.table.session is None:
        yield scene("Start a session", Suggest(StartSession, title=...), more=("number",))
    else:
        yield scene("End the session", Suggest(EndSession))


def _countdown_offers(name: str, countdown: Countdown) -> Iterator[Offer]:
    offer = partial(Offer, "Countdown", card=name)
    if countdown.value:
        yield offer("Tick", Suggest(countdowns.TickCountdown, countdown=name), place="down")
    change = Suggest(countdowns.SetCountdown, countdown=name, value=...)
    yield offer("Set", change, labels={"value": f"Its new value, in place of {countdown.value}"})
    if countdown.paused:
        yield offer("Resume", Suggest(countdowns.ResumeCountdown, countdown=name))
    else:
        yield offer("Pause", Suggest(countdowns.PauseCountdown, countdown=name))
    yield offer("Remove", Suggest(countdowns.RemoveCountdown, countdown=name))
    if countdown.secret:
        yield offer(f"Reveal {name}", Suggest(Reveal, entry=countdown.secret))
