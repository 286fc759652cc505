"""The base class of queries: commands that read the campaign, and write nothing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Protocol, Self

from ledger.core.usage import Usage
from ledger.core.vocabulary import Value
from ledger.kit.report import Block
from ledger.mechanics.library import Library


class CampaignView(Protocol):
    """The part of a `Campaign` that a game's query uses. A player's view holds no secret."""

    players: bool  # whether this is a player's view

    def state(self, at: int | None = None) -> Any: ...

    def library(self) -> Library: ...


class Query(Value, tag_field="ask"):
    """A question about the campaign, such as `status` or `why`.

    Declare a query like a command: its docstring is its help, `usage` gives its syntax and says
    whether players may ask it, and a field with an `Ask` is an option. Implement `read` and
    `report`, and the query works in the terminal, on the page and in Discord.
    """

    usage: ClassVar[Usage]
    # A server runs a heavy query in a process of its own, so that no other campaign waits.
    heavy: ClassVar[bool] = False
    # Discord shows a public query's answer to the whole channel, without being asked to.
    public: ClassVar[bool] = False
    # If False, a terminal that has no campaign open calls `read` with None.
    needs_a_campaign: ClassVar[bool] = True

    def read(self, campaign: Any) -> Any:
        """Return the data that answers the question, or raise a refusal."""
        raise NotImplementedError

    def report(self, data: Any) -> Iterable[Block]:
        """Return the blocks that show what `read` returned."""
        raise NotImplementedError

    def as_json(self, data: Any) -> Any:
        """Return what `--json` prints. A dict value that is an iterator is streamed."""
        return data

    # Few queries override the methods below.

    def read_with_progress(self, campaign: Any, progress: Callable[[int, int], None] | None) -> Any:
        """Do what `read` does, and call `progress(done, total)` along the way."""
        return self.read(campaign)

    def raise_fault(self, data: Any) -> None:
        """Raise the fault that the report described, so that a script sees a failure."""

    def limited_to(self, lines: int) -> Self:
        """Return a variant of this query for a display that has room for only `lines` lines."""
        return self

    @classmethod
    def completions(cls, campaign: Any, field: str, typed: Sequence[str]) -> Iterable[str] | None:
        """Return the words to offer for a field, or None to offer those that its `Ask` names.

        `typed` has the words that have been given for the fields before it.
        """
        return None
