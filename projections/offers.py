"""Lists the commands that the game offers, at one tap, to each character and to the GM."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import Request
from ledger.core.hints import Suggest
from ledger.core.text import shortened
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import verb_of
from ledger.kit.query import Query
from ledger.mechanics.panel import Offer
from projections.offer_cues import event_to_respond_to

LONGEST_HEADING = 120


class Offers:
    """The game's offers (buttons) in one state. Each list is computed when it is first needed."""

    def __init__(self, history: History, table: Any) -> None:
        self.history = history
        self.table = table
        self.panel = history.game.panel(table)
        self._by_character: dict[str, list[Offer]] = {}

    @cached_property
    def to_gm(self) -> list[Offer]:
        return list(self.panel.for_gm(self.table)) if self.panel.for_gm else []

    def to_character(self, name: str) -> list[Offer]:
        """Return a character's offers. Each is shown on its `card`, by default the character's."""
        if name not in self._by_character:
            self._by_character[name] = list(self._current_offers(name))
        return self._by_character[name]

    def _current_offers(self, name: str) -> Iterator[Offer]:
        is_gone = any(card.gone for card in self.panel.party if card.name == name)
        for offer in self.history.game.offers(self.table, name):
            # Play does not wait for someone who is away.
            place = "list" if is_gone and offer.place == "due" else offer.place
            if offer.cue is None:
                yield offer.at(place, card=offer.card or name)
            elif found := event_to_respond_to(self.history, name, offer.cue):
                # This offer answers a recent event, which becomes its heading.
                number, event = found
                heading = f"{shortened(event.tell(), LONGEST_HEADING)} (#{number})"
                yield replace(offer, place=place, card=name, group=heading)


def offers_for(suggests: Iterable[Suggest]) -> Iterator[Offer]:
    """Yield a labelled offer for each suggested command or query."""
    for suggest in suggests:
        if not issubclass(suggest.command, Command | Query):
            continue
        given = suggest.given
        name = verb_of(suggest.command).title
        if suggest.command is Request and given:
            name = given["line"]
        if suggest.why:
            yield Offer("", suggest.why, suggest, detail=name)
        else:
            texts = [value for value in given.values() if isinstance(value, str) and value]
            yield Offer("", name, suggest, detail=", ".join(texts))
