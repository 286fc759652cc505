"""The commands that mark tracks and move resources. Each game that has them gives their rules."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Amount, Command, Event, Named, Voice, Word, tag_of
from ledger.mechanics.names import Who, same_as

TrackName = Annotated[Word, Named("track")]


class OnTrack(Command):
    who: Who
    track: TrackName
    amount: Amount = 1


class Mark(OnTrack, tag="mark"):
    """Mark a track."""


class Clear(OnTrack, tag="clear"):
    """Clear what is marked on a track."""


class Holding(Command):
    """Moves a character's resource or, with no `who`, a pool of the table's."""

    who: Who | None
    resource: Annotated[Word, Named("resource")]
    amount: Amount = 1

    def owner(self, pools: Collection[str]) -> str | None:
        verb, resource = tag_of(self), self.resource
        if resource in pools and self.who:
            raise Refusal(
                f"{resource} belongs to no one character.",
                f"ledger {verb} {resource} {self.amount}",
            )
        return None if resource in pools else self.holder()

    def require_resource(self, characters: Collection[str], resources: Collection[str]) -> None:
        """A character called Ten is not short for Tension."""
        name = None if self.who else same_as(self.resource, characters)
        if name and not same_as(self.resource, resources):
            raise Refusal(
                f"{name} is a character, so this needs a resource too.",
                f"ledger {tag_of(self)} {quoted(name)} RESOURCE {self.amount}",
            )

    def holder(self) -> str:
        if not self.who:
            raise Refusal(f"whose {self.resource}?", f"ledger {tag_of(self)} NAME {self.resource}")
        return self.who


class Gain(Holding, tag="gain"):
    """Gain a resource."""


class Spend(Holding, tag="spend"):
    """Spend a resource."""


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
        over = f", and the {self.lost} past the top is lost" if self.lost else ""
        return f"{self.owner()} {self.verb} {self.amount} {self.unit()}{over}."

    def owner(self) -> str:
        return self.who

    def unit(self) -> str:
        return self.what
