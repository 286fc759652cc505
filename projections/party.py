"""The table as it stands: the party, the countdowns, and what play is waiting for."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, History
from ledger.core.vocabulary import Value
from ledger.mechanics.names import match
from ledger.mechanics.panel import Panel
from ledger.mechanics.settings import spelled
from ledger.mechanics.table import Table
from projections.changes import Change, changes
from projections.countdowns import Clock, clocks
from projections.disputes import open_disputes
from projections.requests import open_requests


class Parting(Value):
    """How a moment as it was played differs from that moment as it now stands."""

    by: tuple[int, ...]  # the undos, rewinds and corrections that did it
    changes: tuple[Change, ...]  # from as played, to as it stands


class Status(Value):
    campaign: str
    game: str
    entry: int
    session: int | None
    session_title: str
    open_disputes: tuple[int, ...]
    panel: Panel
    clocks: tuple[Clock, ...]
    facts: dict[str, Any]  # what `status --json` prints
    corrected: bool = False
    parting: Parting | None = None
    texts: tuple[tuple[str, str], ...] = ()  # of one sheet's features, from the library


class HouseRule(Value, omit_defaults=False):
    name: str
    value: str
    default: str
    house: bool
    help: str


def status(
    campaign: Campaign, at: int | None = None, who: str | None = None, *, corrected: bool = False
) -> Status:
    """An earlier entry's table is as it was then, or if `corrected`, as the story now has it."""
    history, game = campaign.history(), campaign.game
    entry, table = history.newest if at is None else history.entry(at), history.table(at)
    parting = None
    if entry.n < history.newest.n and history.may_have_changed(entry.n):
        stands = history.corrected_table(entry.n)
        parting = _parting(history, entry.n, table, stands)
        table = stands if corrected else table
    panel, disputed = game.panel(table), open_disputes(history, entry)
    requests = open_requests(history, entry)
    panel = replace(panel, owed=(*panel.owed, *(request.owed for request in requests)))
    facts = {
        "campaign": table.campaign,
        "game": game.name,
        "entry": entry.n,
        "session": table.session,
        "open_disputes": list(disputed),
        "open_requests": to_builtins(requests),
        "settings": table.settings,
        **game.facts(table),
        "countdowns": {clock.name: to_builtins(clock) for clock in clocks(table)},
        "owed": [owed.text for owed in panel.owed],
    }
    if corrected:
        facts["changed_by"] = list(parting.by) if parting else []
    texts: tuple[tuple[str, str], ...] = ()
    if who is not None:
        cards = {card.name: card for card in (*panel.party, *panel.foes)}
        name = match(who, cards, "character")
        panel = replace(panel, party=(cards[name],), foes=())
        facts["characters"] = {
            key: each for key, each in facts["characters"].items() if key == name
        }
        texts = campaign.library().texts(cards[name].listings)
        facts["texts"] = dict(texts)
    return Status(
        table.campaign,
        game.title,
        entry.n,
        table.session,
        table.session_title,
        disputed,
        panel,
        clocks(table),
        facts,
        corrected,
        parting,
        texts,
    )


def _parting(history: History, number: int, played: Table, stands: Table) -> Parting | None:
    found = changes(history.game, played, stands)
    return Parting(tuple(history.changed_by(number, number)), tuple(found)) if found else None


def house_rules(campaign: Campaign) -> list[HouseRule]:
    values = campaign.state().settings
    return [
        HouseRule(
            each.name, spelled(values[each.name]), spelled(each.default), each.house, each.help
        )
        for each in campaign.game.settings
    ]
