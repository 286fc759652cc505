"""Lists what play is waiting for, and who has to act. The page and the bot both show this list."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.core.hints import Suggest
from ledger.core.usage import PLAYERS
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Offer, Owed
from projections.offers import Offers, offers_for
from projections.requests import OpenRequest, open_requests


class Pending(Value):
    """Something that play is waiting for, and the commands that would settle it."""

    text: str
    owner: str | None  # The character who has to act, or None for the GM.
    offers: tuple[Offer, ...]
    request: OpenRequest | None = None  # The player's request, if that is what is waiting.


def pending(offers: Offers, character: str | None = None) -> list[Pending]:
    """Return everything that play is waiting for, or only what it needs from one character.

    There are three sources: the offers (the game's buttons) whose `place` is "due", players' open
    requests, and any `Owed` on the game's panel that those do not already cover.
    """
    waiting: list[Pending] = []
    if character is None:
        waiting += _due(None, offers.to_gm)
    for name in offers.table.characters if character is None else [character]:
        waiting += _due(name, offers.to_character(name))
    if character is None:
        waiting += map(_from_request, open_requests(offers.history))
    owed_without_offers = [
        item
        for owed in offers.panel.owed
        for item in _from_owed(owed, offers.table)
        if character in (None, item.owner) and not _is_offered(item, waiting)
    ]
    return waiting + owed_without_offers


def _due(owner: str | None, offers: Iterable[Offer]) -> list[Pending]:
    """Group someone's offers that are placed at "due" by their heading."""
    groups: dict[str, list[Offer]] = {}
    for offer in offers:
        if offer.place == "due":
            groups.setdefault(offer.group, []).append(offer)
    return [Pending(heading, owner, tuple(group)) for heading, group in groups.items()]


def _from_request(request: OpenRequest) -> Pending:
    return Pending(request.owed.text, None, tuple(offers_for(request.owed.options)), request)


def _from_owed(owed: Owed, table: Any) -> Iterator[Pending]:
    """Yield a `Pending` for each character, or the GM, who has a command that settles `owed`."""
    by_owner: dict[str | None, list[Suggest]] = {}
    for suggest in owed.options:
        by_owner.setdefault(_owner(suggest, table), []).append(suggest)
    if not by_owner:
        yield Pending(owed.text, None, ())
    for owner, suggests in by_owner.items():
        yield Pending(owed.text, owner, tuple(offers_for(suggests)))


def _owner(suggest: Suggest, table: Any) -> str | None:
    """Return the character who acts in a command, or None if the command is the GM's to give."""
    name: str | None = suggest.given.get("by") or suggest.given.get("who")
    return name if name in table.characters and suggest.command.usage.by == PLAYERS else None


def _is_offered(owed: Pending, waiting: list[Pending]) -> bool:
    """Return whether `waiting` already offers one of the commands that would settle `owed`.

    If `owed` belongs to a character, only that character's offers count. If it has no owner, as
    with "there are moves to make", anyone's offers count.
    """
    offered = {
        offer.suggest.command
        for item in waiting
        if owed.owner in (None, item.owner)
        for offer in item.offers
    }
    return any(offer.suggest.command in offered for offer in owed.offers)
