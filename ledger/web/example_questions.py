"""Suggests questions for the Ask page, with this campaign's own names and entry numbers.

The examples in a query's `usage` would not do, since they are about a made-up campaign.
"""

from collections.abc import Iterable, Iterator

from ledger import command_index
from ledger.campaign import Campaign
from ledger.core.hints import Suggest
from ledger.kit.catalogue import Verb, verb_of
from ledger.mechanics.panel import Reading
from ledger.queries.audit import AuditEntry
from ledger.queries.diff import Diff
from ledger.queries.library import CountLibrary, ListLibrary, ShowListing
from ledger.queries.log import Log
from ledger.queries.odds import Chances
from ledger.queries.status import TableStatus
from ledger.queries.why import ExplainValue
from ledger.web.templating import is_gauge

RECENT_ENTRIES = 10
LIBRARY_QUERIES = (CountLibrary, ListLibrary, ShowListing)


def examples_by_query(view: Campaign, own_character: str | None) -> dict[Verb, list[str]]:
    """Return query -> example lines, for each query that this view may ask, likeliest first.

    A query with no suggestion here gets its bare name as an example, unless it needs arguments.
    """
    allowed = command_index.verbs_for(view.game, players=view.players)
    examples: dict[Verb, list[str]] = {}
    for suggestion in _suggestions(view, own_character):
        examples.setdefault(verb_of(suggestion.command), []).append(" ".join(suggestion.words()))
    for verb in filter(command_index.is_query, allowed):
        if verb.command in LIBRARY_QUERIES and not view.game.shelves:
            continue
        needs_more = any(field.must_be_given for field in verb.required)
        examples.setdefault(verb, [] if needs_more else [verb.name])
    return examples


def _suggestions(view: Campaign, own_character: str | None) -> Iterator[Suggest]:
    history = view.history()
    table = history.table()
    panel = view.game.panel(table)
    party = [card for card in panel.party if not card.gone]
    party.sort(key=lambda card: card.name != own_character)

    for card in party:
        values = _gauge_names(card.readings)
        # Every value of everyone would crowd the page, so the others get only their first.
        for value in values if card is party[0] else values[:1]:
            yield Suggest(ExplainValue, name=card.name, value=value)
    for value in (*_gauge_names(panel.readings), *table.countdowns):
        yield Suggest(ExplainValue, value=value)

    yield Suggest(Chances, line="2d6+3")
    yield Suggest(TableStatus)
    for card in party:
        yield Suggest(TableStatus, name=card.name)
    yield Suggest(Log, last=RECENT_ENTRIES)
    yield Suggest(Log, graph=True, last=RECENT_ENTRIES)
    if party:
        yield Suggest(Log, who=party[0].name, last=RECENT_ENTRIES)

    newest = history.newest.n
    yield Suggest(AuditEntry, entry=newest)
    yield Suggest(Diff, first=max(1, newest - RECENT_ENTRIES), second=newest)

    library = view.library()
    for kind in library.shelves:
        if names := library.names(kind):
            yield Suggest(ShowListing, name=next(iter(names)), kind=kind)
            break


def _gauge_names(readings: Iterable[Reading]) -> list[str]:
    """Return the names by which `why` knows the numbers that a card shows."""
    gauges = (reading for reading in readings if reading.glance and is_gauge(reading))
    return [(reading.alias or reading.label).lower() for reading in gauges]
