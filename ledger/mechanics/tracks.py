"""The commands that mark tracks and move resources. Each game that has them gives their rules."""

import re
from collections.abc import Collection, Iterator
from typing import Annotated, Any, ClassVar, Self

from ledger.core.hints import Suggest
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import shortened
from ledger.core.usage import Ask, Lookup, Named
from ledger.core.vocabulary import Amount, Command, Event, Matcher, Voice, Word
from ledger.mechanics.names import Who, same_as

TrackName = Annotated[Word, Named("track"), Ask("The track.", shape="TRACK")]
Times = Annotated[Amount, Ask("How many; 1 by default.")]
HOLDING = "[NAME] RESOURCE [N]"


class OnTrack(Command):
    who: Who
    track: TrackName
    amount: Times = 1


def holding(words: list[str], given: object, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """The shorthand for `HOLDING`. A pool of the table's has no name before it."""
    numbers = [word for word in words[1:] if re.fullmatch(r"[+-]?\d+", word)]
    names = [*words[:1], *(word for word in words[1:] if word not in numbers)]
    if not 0 < len(names) <= 2 or numbers[1:]:
        raise BadUsage(f"{shortened(' '.join(words))!r} is not {HOLDING}.")
    yield from zip(("resource", "who"), names[::-1], strict=False)
    yield from (("amount", number) for number in numbers)


class Holding(Command):
    """Moves a character's resource or, with no `who`, a pool of the table's."""

    # The pools that belong to no one character, and whether each is the players'.
    pools: ClassVar[dict[str, bool]] = {}
    who: Who | None
    resource: Annotated[Word, Named("resource"), Ask("The resource.")]
    amount: Times = 1

    def allowed(self, table: Any, own: Collection[str]) -> bool:
        return self.pools.get(self.resource, self.who is None or self.who in own)

    def resolve(self, table: Any, matcher: Matcher) -> Self:
        self.require_resource(table, matcher)
        return matcher.match(self)

    def require_resource(self, table: Any, matcher: Matcher) -> None:
        """Refuse a character's name where the resource goes, so that Ten is not read as Tension."""
        name = None if self.who else same_as(self.resource, table.characters)
        if name and not same_as(self.resource, matcher.known("resource", self)):
            again = Suggest(type(self), who=name, amount=self.amount)
            raise Refusal(f"{name} is a character, so this needs a resource too.", again)

    def owner(self) -> str | None:
        if self.resource in self.pools and self.who:
            again = Suggest(type(self), resource=self.resource, amount=self.amount)
            raise Refusal(f"{self.resource} belongs to no one character.", again)
        return None if self.resource in self.pools else self.holder()

    def holder(self) -> str:
        if not self.who:
            raise Refusal(
                f"whose {self.resource}?", Suggest(type(self), who=..., resource=self.resource)
            )
        return self.who


class Moved(Event):
    """An amount of something. `lost` is a further part that did not fit. `who` is "" for a pool."""

    verb: ClassVar[str]
    who: str
    what: str
    amount: int
    lost: int = 0

    def voice(self) -> Voice:
        return Voice.ASIDE if self.lost else Voice.QUIET

    def tell(self) -> str:
        over = f", and has no room for {self.lost} more" if self.lost else ""
        return f"{self.owner()} {self.verb} {self.amount} {self.unit()}{over}."

    def owner(self) -> str:
        return self.who

    def unit(self) -> str:
        return self.what
