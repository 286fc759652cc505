"""What each seat can tap, sorted by where it goes on the page."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import Cut, Decline, Reveal
from ledger.core.hints import Suggest
from ledger.core.text import shortened
from ledger.mechanics import countdowns
from ledger.mechanics.notes import Note, RollDice
from ledger.mechanics.panel import Offer, OfferPlace, Owed, Panel
from ledger.mechanics.sessions import EndSession, StartSession
from ledger.web import buttons
from ledger.web.buttons import Button
from projections.feed import cued
from projections.requests import OpenRequest, open_requests

Groups = dict[str, list[Button]]


class Controls:
    """A character's controls or, with no character, the GM's.

    Each offer's `card` is filled in here. That of a countdown's offers is `clock(name)`.
    """

    def __init__(self, history: History, table: Any, who: str | None) -> None:
        self.who, self._game, self._requests = who, history.game, open_requests(history)
        self._owed: tuple[Owed, ...] = ()
        if who:
            self.offers = list(_of_character(history, table, who))
        else:
            panel = history.game.panel(table)
            self.offers, self._owed = list(_of_gm(history, table, panel)), panel.owed

    @staticmethod
    def clock(name: str) -> str:
        return f"\n{name}"  # no name has a line break, so this is no card's

    def step(self, card: str, reading: str, place: OfferPlace) -> Button | None:
        """The button that is a reading's empty boxes, or its filled ones."""
        wanted = (each for each in self._at(card, place) if each.reading == reading)
        return next(map(buttons.button, wanted), None)

    def on(self, card: str) -> list[Button]:
        return [buttons.button(each) for each in self._at(card, "card")]

    def groups(self, card: str, *places: OfferPlace) -> Groups:
        return _grouped((each.group, each) for each in self._at(card, *places))

    def due(self) -> Groups:
        """What play is waiting for. The GM also gets whatever is owed and has no offer."""
        offers = [each for each in self.offers if each.place == "due"]
        found = _grouped((self.heading(each), each) for each in offers)
        for request in self._requests:
            if self.who is None:
                found[request.owed.text] = self._answers(request)
            elif request.who == self.who:
                withdraw = Offer("", "Withdraw it", Suggest(Decline, entry=request.entry))
                found[f'You asked the GM for "{request.command}"'] = [buttons.button(withdraw)]
        offered = {each.suggest.command for each in offers}
        for owed in self._owed:
            if offered.isdisjoint(each.command for each in owed.options):
                found[owed.text] = buttons.suggested(owed.options, gm=True)
        return found

    def everything(self) -> Iterator[tuple[str, Button]]:
        """For the search box: each offer, and what it is about."""
        return ((self.heading(each), buttons.button(each)) for each in self.offers)

    def heading(self, offer: Offer) -> str:
        whose = "" if offer.card == self.who else offer.card.strip()
        is_said = not whose or offer.group.startswith(whose)
        return offer.group if is_said else f"{whose}: {offer.group}"

    def _answers(self, request: OpenRequest) -> list[Button]:
        """To approve a ruling or a reveal shows a dry run first, as to give it would."""
        approve, decline = buttons.suggested(request.owed.options, gm=True)
        verbs = self._game.catalogue.family(request.command.partition(" ")[0])
        is_previewed = any(issubclass(verb.command, buttons.PREVIEWED) for verb in verbs)
        return [approve._replace(asks=is_previewed), decline]

    def _at(self, card: str, *places: OfferPlace) -> Iterator[Offer]:
        return (each for each in self.offers if each.card == card and each.place in places)


def _grouped(offers: Iterable[tuple[str, Offer]]) -> Groups:
    found: Groups = {}
    for heading, offer in offers:
        found.setdefault(heading, []).append(buttons.button(offer))
    return found


def _of_character(
    history: History, table: Any, who: str, *, for_gm: bool = False
) -> Iterator[Offer]:
    for offer in history.game.offers(table, who):
        if for_gm and offer.card not in ("", who):
            continue
        if offer.cue is None:
            yield replace(offer, card=offer.card or who)
        elif told := cued(history, who, offer.cue):
            yield replace(offer, card=who, group=f"{shortened(told.headline, 120)} (#{told.entry})")
    if not for_gm:
        anyone = partial(Offer, "At the table", card=who)
        yield anyone("Roll other dice", Suggest(RollDice, expression=...))
        yield anyone("Add a note", Suggest(Note, text=...))
        yield anyone("Cut the dice", Suggest(Cut, phrase=...))


def _of_gm(history: History, table: Any, panel: Panel) -> Iterator[Offer]:
    if panel.for_gm:
        yield from panel.for_gm(table)
    for card in panel.party:
        for offer in _of_character(history, table, card.name, for_gm=True):
            # Play does not wait for someone who is away.
            yield offer.at("list") if card.gone and offer.place == "due" else offer
    scene = partial(Offer, "The scene", place="roll")
    add = history.game.commands["countdown-add"]
    yield scene("Countdown", Suggest(add, name=..., start=..., kind=..., secret=...))
    yield scene("Dice", Suggest(RollDice, expression=..., secret=...))
    yield scene("Note", Suggest(Note, text=..., secret=...))
    # Only the search box lists these.
    yield scene("Secret note", Suggest(Note, text=..., secret=True)).at("list")
    yield scene("Secret dice roll", Suggest(RollDice, expression=..., secret=True)).at("list")
    if table.session is None:
        yield scene("Start a session", Suggest(StartSession, title=...))
    else:
        yield scene("End the session", Suggest(EndSession))
    for name, countdown in table.countdowns.items():
        yield from _of_clock(name, countdown)


def _of_clock(name: str, countdown: Any) -> Iterator[Offer]:
    def offer(label: str, command: Any, **fields: Any) -> Offer:
        suggest = Suggest(command, countdown=name, **fields)
        return Offer("Countdown", label, suggest, card=Controls.clock(name))

    if countdown.value:
        yield offer("Tick", countdowns.TickCountdown).at("down")
    yield offer("Set", countdowns.SetCountdown, value=...)
    if countdown.paused:
        yield offer("Resume", countdowns.ResumeCountdown)
    else:
        yield offer("Pause", countdowns.PauseCountdown)
    yield offer("Remove", countdowns.RemoveCountdown)
    if countdown.secret:
        reveal = Suggest(Reveal, entry=countdown.secret)
        yield Offer("Countdown", f"Reveal {name}", reveal, card=Controls.clock(name))
