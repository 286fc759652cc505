"""Reports the state at one entry: the party, the countdowns, and what play is waiting for."""

from typing import Any, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, History, Refusal
from ledger.core.vocabulary import Value
from ledger.mechanics.names import match
from ledger.mechanics.panel import Panel
from ledger.mechanics.party import Party
from ledger.mechanics.settings import spelled
from ledger.mechanics.table import Table
from projections.changes import Change, changes
from projections.countdowns import Clock, clocks
from projections.disputes import open_disputes
from projections.requests import open_requests

P = TypeVar("P", bound=Party)


class LaterChanges(Value):
    """How later undos and corrections have changed the state after an entry."""

    by: tuple[int, ...]  # the undos, rewinds and corrections that made the difference
    changes: tuple[Change, ...]  # from the state as it was played to the corrected state


class Status(Value):
    """All that `status` shows."""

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
    later_changes: LaterChanges | None = None
    texts: tuple[tuple[str, str], ...] = ()  # for one sheet, each feature's name and library text


class HouseRule(Value, omit_defaults=False):
    """A setting, with its value and its default as they would be typed."""

    name: str
    value: str
    default: str
    house: bool  # the game's author gives no default, so this one is ours
    help: str


def party(campaign: Campaign, party_class: type[P], at: int | None = None) -> P:
    """Return the party after entry `at`, or by default now.

    `party_class` is the `Party` of the campaign's game, which gives the result its type.
    """
    game = campaign.game
    result = game.party.of(campaign.history().table(at))
    if not isinstance(result, party_class):
        raise Refusal(
            f"this is a {game.title} campaign, and that party is another game's.",
            f"Use {game.party.__module__}.{game.party.__name__}.",
        )
    return result


def status(
    campaign: Campaign,
    at: int | None = None,
    who: str | None = None,
    *,
    corrected: bool = False,
    with_facts: bool = True,
) -> Status:
    """Return the table after entry `at`, or by default now. `who` narrows it to one sheet.

    An earlier table is shown as it was played or, if `corrected`, with later corrections applied.
    A screen that only draws the whole table can save the time that the game's `facts` take.
    """
    history = campaign.history()
    game = campaign.game
    entry = history.newest if at is None else history.entry(at)
    table = history.table(at)
    later_changes = None
    if entry.n < history.newest.n and history.may_have_changed(entry.n):
        corrected_table = history.corrected_table(entry.n)
        later_changes = _later_changes(history, entry.n, table, corrected_table)
        if corrected:
            table = corrected_table

    disputes = open_disputes(history, entry)
    requests = open_requests(history, entry)
    countdowns = clocks(table)
    panel = game.panel(table)
    panel = replace(panel, owed=(*panel.owed, *(request.owed for request in requests)))
    facts = {
        "campaign": table.campaign,
        "game": game.name,
        "entry": entry.n,
        "session": table.session,
        "open_disputes": list(disputes),
        "open_requests": to_builtins(requests),
        "settings": table.settings,
        **(game.facts(table) if with_facts else {}),
        "countdowns": {clock.name: to_builtins(clock) for clock in countdowns},
        "owed": [owed.text for owed in panel.owed],
    }
    if corrected:
        facts["changed_by"] = list(later_changes.by) if later_changes else []
    whole_table = Status(
        campaign=table.campaign,
        game=game.title,
        entry=entry.n,
        session=table.session,
        session_title=table.session_title,
        open_disputes=disputes,
        panel=panel,
        clocks=countdowns,
        facts=facts,
        corrected=corrected,
        later_changes=later_changes,
    )
    return whole_table if who is None else _one_sheet(campaign, whole_table, who)


def _one_sheet(campaign: Campaign, whole_table: Status, who: str) -> Status:
    """Narrow a status to one character or adversary, and add the library's texts for them."""
    panel = whole_table.panel
    cards = {card.name: card for card in (*panel.party, *panel.foes)}
    card = cards[match(who, cards, "character")]
    texts = campaign.library().texts(card.listings)
    characters = whole_table.facts["characters"]
    facts = whole_table.facts | {
        "characters": {name: sheet for name, sheet in characters.items() if name == card.name},
        "texts": dict(texts),
    }
    panel = replace(panel, party=(card,), foes=())
    return replace(whole_table, panel=panel, facts=facts, texts=texts)


def _later_changes(
    history: History, number: int, played: Table, corrected: Table
) -> LaterChanges | None:
    differences = changes(history.game, played, corrected)
    if not differences:
        return None
    return LaterChanges(tuple(history.changed_by(number, number)), tuple(differences))


def house_rules(campaign: Campaign) -> list[HouseRule]:
    values = campaign.state().settings
    return [
        HouseRule(
            name=setting.name,
            value=spelled(values[setting.name]),
            default=spelled(setting.default),
            house=setting.house,
            help=setting.help,
        )
        for setting in campaign.game.settings
    ]
