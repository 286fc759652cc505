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
from ledger.mechanics import countdowns
from ledger.mechanics.notes import Note, RollDice
from ledger.mechanics.panel import Offer, OfferPlace
from ledger.mechanics.sessions import EndSession, StartSession
from ledger.mechanics.table import Countdown
from ledger.web import buttons
from ledger.web.buttons import Button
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

    def due(self) -> Groups:
        """Return what play is waiting for. The GM can act for anyone, and so gets all of it.

        A player also gets a button to withdraw each of their own open requests.
        """
        groups: Groups = {}
        for item in pending(self._game_offers, self.who):
            heading = self._heading(item.owner, item.text)
            groups.setdefault(heading, []).extend(self._pending_buttons(item))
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
        if not about or about == self.who or text.startswith(about):
            return text
        return f"{about}: {text}"

    def _pending_buttons(self, item: Pending) -> list[Button]:
        if item.request is None:
            return [buttons.button(offer) for offer in item.offers]
        # Approving a strike, correct, rewind or reveal shows a dry run first, as giving one does.
        approve, decline = map(buttons.button, item.offers)
        verbs = self._history.game.catalogue.family(item.request.command.partition(" ")[0])
        is_previewed = any(issubclass(verb.command, buttons.PREVIEWED) for verb in verbs)
        return [approve._replace(asks=is_previewed), decline]

    def _offers_at(self, holder: Holder, *places: OfferPlace) -> Iterator[Offer]:
        return (offer for key, offer in self._offers if key == holder and offer.place in places)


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
    yield scene("Countdown", Suggest(add_countdown, name=..., start=..., kind=..., secret=...))
    yield scene("Dice", Suggest(RollDice, expression=..., secret=...))
    yield scene("Note", Suggest(Note, text=..., secret=...))
    # Only the search box lists these two.
    yield scene("Secret note", Suggest(Note, text=..., secret=True)).at("list")
    yield scene("Secret dice roll", Suggest(RollDice, expression=..., secret=True)).at("list")
    if game_offers.table.session is None:
        yield scene("Start a session", Suggest(StartSession, title=...))
    else:
        yield scene("End the session", Suggest(EndSession))


def _countdown_offers(name: str, countdown: Countdown) -> Iterator[Offer]:
    offer = partial(Offer, "Countdown", card=name)
    if countdown.value:
        yield offer("Tick", Suggest(countdowns.TickCountdown, countdown=name), place="down")
    yield offer("Set", Suggest(countdowns.SetCountdown, countdown=name, value=...))
    if countdown.paused:
        yield offer("Resume", Suggest(countdowns.ResumeCountdown, countdown=name))
    else:
        yield offer("Pause", Suggest(countdowns.PauseCountdown, countdown=name))
    yield offer("Remove", Suggest(countdowns.RemoveCountdown, countdown=name))
    if countdown.secret:
        yield offer(f"Reveal {name}", Suggest(Reveal, entry=countdown.secret))
