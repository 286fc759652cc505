"""Defines base classes for a game's `mark`, `clear`, `gain` and `spend`, and for their events.

A *track*, such as HP, has slots that are marked and cleared. A *resource*, such as Hope, is gained
and spent. A *pool*, such as Fear, is a shared resource that belongs to no character.
Each game supplies the rules.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import Annotated, Any, ClassVar, Self

from ledger.core.hints import Suggest
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import shortened
from ledger.core.usage import Ask, Lookup, Named
from ledger.core.vocabulary import Amount, Command, Event, Matcher, Voice, Word
from ledger.mechanics.names import Who, same_as

TrackName = Annotated[Word, Named("track"), Ask("The track.", shape="TRACK", title="Track")]
Times = Annotated[Amount, Ask("How many; 1 by default.", title="How many")]
RESOURCE_SYNTAX = "[NAME] RESOURCE [N]"
AMOUNT_SYNTAX = "[NAME] TRACK [AMOUNT]"


class OnTrack(Command):
    """The base of a command that marks or clears slots on a character's track."""

    who: Who
    track: TrackName
    amount: Times = 1


def parse_resource_words(
    words: list[str], given: object, lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Parse the words of `RESOURCE_SYNTAX`. NAME is omitted if the resource is a pool."""
    numbers = [word for word in words[1:] if re.fullmatch(r"[+-]?\d+", word)]
    names = [*words[:1], *(word for word in words[1:] if word not in numbers)]
    if len(names) not in (1, 2) or len(numbers) > 1:
        raise BadUsage(f"{shortened(' '.join(words))!r} is not {RESOURCE_SYNTAX}.")
    yield "resource", names[-1]
    if len(names) == 2:
        yield "who", names[0]
    if numbers:
        yield "amount", numbers[0]


def parse_amount_words(
    words: list[str], given: object, lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Parse the words of `AMOUNT_SYNTAX`. The amount may be dice, and may come before the track."""
    is_amount = re.compile(r"[-+*(\d]|[dD][\d%]").match
    later = words[1:]
    # A number in the middle is part of the track's name, as in Level 2 slots.
    amount = list(takewhile(is_amount, later))
    names = [*words[:1], *later[len(amount) :]]
    if not amount:
        amount = list(takewhile(is_amount, reversed(later)))[::-1]
        names = words[: len(words) - len(amount)]
    if len(names) > 1:
        yield "who", names.pop(0)
    if names:
        yield "track", " ".join(names)
    if amount:
        yield "amount", " ".join(amount)


class OnResource(Command):
    """The base of a command that gains or spends a resource. A pool has no `who`."""

    # pool name -> whether players may change that pool
    pools: ClassVar[dict[str, bool]] = {}
    who: Who | None
    resource: Annotated[Word, Named("resource"), Ask("The resource.", title="Resource")]
    amount: Times = 1

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        if self.resource in self.pools:
            return self.pools[self.resource]
        # With no `who`, the rule refuses the command and says what is missing.
        return self.who is None or self.who in own

    def resolve(self, table: Any, matcher: Matcher) -> Self:
        self.require_resource(table, matcher)
        return matcher.match(self)

    def require_resource(self, table: Any, matcher: Matcher) -> None:
        """Refuse a character's name as the resource: someone called Ten must not match Tension."""
        name = None if self.who else same_as(self.resource, table.characters)
        if name and not same_as(self.resource, matcher.known("resource", self)):
            with_resource = Suggest(type(self), who=name, amount=self.amount)
            raise Refusal(f"{name} is a character, so this needs a resource too.", with_resource)

    def owner(self) -> str | None:
        """Return the character whose resource this is, or None for a pool."""
        if self.resource not in self.pools:
            return self.holder()
        if self.who:
            without_name = Suggest(type(self), resource=self.resource, amount=self.amount)
            raise Refusal(f"{self.resource} belongs to no one character.", without_name)
        return None

    def holder(self) -> str:
        """Return the character who is named, or refuse if there is none."""
        if not self.who:
            raise Refusal(
                f"whose {self.resource}?", Suggest(type(self), who=..., resource=self.resource)
            )
        return self.who


class Moved(Event):
    """The base of an event in which a track or a resource goes up or down."""

    verb: ClassVar[str]  # as in "gains" or "marks"
    who: str  # "" for a pool
    what: str  # the track or the resource
    amount: int
    lost: int = 0  # the overflow that did not fit

    def voice(self) -> Voice:
        return Voice.ASIDE if self.lost else Voice.QUIET

    def tell(self) -> str:
        overflow = f", and has no room for {self.lost} more" if self.lost else ""
        return f"{self.owner()} {self.verb} {self.amount} {self.unit()}{overflow}."

    def owner(self) -> str:
        """Return the subject of the sentence. A game overrides this to name a pool's owner."""
        return self.who

    def unit(self) -> str:
        """Return the track or the resource as the sentence spells it."""
        return self.what
