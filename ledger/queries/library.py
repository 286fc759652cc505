"""`library`, `library list` and `library show`: what the GM's library holds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Any, NamedTuple

from ledger.campaign import Campaign
from ledger.core.commands import COPIES
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import BadUsage
from ledger.core.text import shortened
from ledger.core.usage import PLAYERS, Ask, Lookup
from ledger.kit.game import Game
from ledger.kit.query import Query
from ledger.kit.report import Advice, Block, Heading, Line, Row, Rows
from ledger.mechanics.library import Listing, plural_of
from ledger.reports import library as wording
from projections.library import HOW_TO_FILL, listings, named

Kind = Annotated[str, Ask("Only this kind of thing, such as weapon or card.")]
Source = Annotated[str, Ask("Only what came from this file, folder or zip.", shape="FILE")]


class Listed(NamedTuple):
    game: Game[Any]
    listings: list[Listing[Any]]
    is_empty: bool = False  # the library has nothing at all


def _refuse_extra_words(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterable[tuple[str, str]]:
    if words:
        raise BadUsage(
            f"library takes add, list, show, remove or restore, not {shortened(words[0])!r}.",
            Terminal("See ledger library --help"),
        )
    return ()


def _words_to_find(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Join the words after `list` to those of --find, so that a name needs no quotes."""
    if text := " ".join([*given.pop("find", []), *words[1:]]):
        yield "find", text


class CountLibrary(Query, tag="library"):
    """Count the adversaries, gear, classes and all else that a name can stand for.

    The library is no part of the history: `undo` leaves it alone, and no export holds it.
    """

    usage = COPIES("library", by=PLAYERS, shorthand=_refuse_extra_words)

    def read(self, campaign: Campaign) -> tuple[Game[Any], dict[str, int]]:
        counts = Counter(listing.kind for listing in listings(campaign))
        return campaign.game, {kind: counts[kind] for kind in campaign.library().shelves}

    def report(self, data: tuple[Game[Any], dict[str, int]]) -> Iterator[Block]:
        game, counts = data
        yield Line(f"The library has {wording.counts(game, counts)}.")
        if any(counts.values()):
            yield Advice("To see them", (Suggest(ListLibrary),))
        else:
            yield Line(HOW_TO_FILL, "quiet")

    def as_json(self, data: tuple[Game[Any], dict[str, int]]) -> dict[str, Any]:
        return {"counts": data[1]}


class ListLibrary(Query, tag="library-list"):
    """List what the library has."""

    usage = COPIES(
        "library list [TEXT...]",
        "library list --kind adversary --tier 1",
        "library list --find minion",
        by=PLAYERS,
        shorthand=_words_to_find,
    )
    find: Annotated[
        str, Ask("A tier, a kind, or words in a name, a role or a text.", "--find", "TEXT")
    ] = ""
    kind: Kind = ""
    tier: Annotated[int | None, Ask("Only this tier. A card's is that of its level.")] = None
    source: Source = ""

    def read(self, campaign: Campaign) -> Listed:
        matches = listings(
            campaign, find=self.find.strip(), kind=self.kind, tier=self.tier, source=self.source
        )
        return Listed(campaign.game, matches, is_empty=not (matches or listings(campaign)))

    def report(self, data: Listed) -> Iterator[Block]:
        for kind, shelf in groupby(data.listings, lambda listing: listing.kind):
            texts = [wording.in_words(data.game, listing) for listing in shelf]
            yield Heading(f"{plural_of(data.game.shelves, kind).capitalize()} ({len(texts):,})")
            yield Rows(tuple(Row(text.name, (text.summary,)) for text in texts), indent=1)
        if data.is_empty:
            yield Line(f"The library is empty. {HOW_TO_FILL}")
        elif not data.listings:
            yield Line("Nothing in the library fits that.")

    def as_json(self, data: Listed) -> dict[str, Any]:
        return {"listings": [wording.as_json(data.game, listing) for listing in data.listings]}


class ShowListing(Query, tag="library-show"):
    """Show the numbers and the features of one thing in the library."""

    usage = COPIES("library show NAME...", "library show toll troll", by=PLAYERS)
    name: Annotated[str, Ask("What it is called.", names="library")]
    kind: Kind = ""

    def read(self, campaign: Campaign) -> tuple[Game[Any], Listing[Any]]:
        return campaign.game, named(campaign, self.name, self.kind)

    def report(self, data: tuple[Game[Any], Listing[Any]]) -> Iterator[Block]:
        text = wording.in_words(*data)
        yield Line(f"({text.heading})", lead=text.name)
        yield from wording.body(text)
        yield Line(f"From {text.source}", "quiet", indent=1)

    def as_json(self, data: tuple[Game[Any], Listing[Any]]) -> dict[str, Any]:
        return wording.as_json(*data)
