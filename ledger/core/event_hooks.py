"""Optional base classes for events whose sentences combine with those of other events.

They change only how a step is *told*, that is, narrated. projections/narration.py calls them.
"""

from typing import ClassVar

from msgspec.structs import asdict

from ledger.core.vocabulary import Event, Score


class SecretDetail(Event):
    """A secret event that shares one sentence with a public event, for readers who may see both.

    Both methods return an event that is only told, and never stored or applied.
    """

    def combined_with(self, public: Event) -> Event | None:
        """Return an event that tells both, or None if this is not a detail of that public event."""
        return None

    def leaves_untold(self, other: Event) -> bool:
        """Return whether another secret event of this step is not worth telling beside this one."""
        return False

    def told_alone(self) -> Event:
        """Return the event to tell if this event combines with no public event of its step."""
        return self


class Retelling(Event):
    """A finished sentence, for `combined_with` to return when no existing event can say it."""

    sentence: str
    scored: Score | None = None

    def tell(self) -> str:
        return self.sentence

    def score(self) -> Score | None:
        return self.scored


class HasPlural(Event):
    """An event with a `who`, and a plural sentence for when it happens to several characters."""

    # Like `says`, but {who} stands for all of their names, as in "{who} are defeated."
    says_of_several: ClassVar[str] = ""

    def tell_of_several(self, names: str) -> str:
        """Return one sentence about all of these names, or "" for the ledger's general wording."""
        return self.says_of_several.format_map(asdict(self) | {"who": names})
