"""The table as it stands: the party, the countdowns, and what play is waiting for."""

from typing import Any

from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.vocabulary import Value
from ledger.mechanics.names import match
from ledger.mechanics.panel import Panel
from ledger.mechanics.settings import spelled
from ledger.mechanics.table import Countdown, Table


class Clock(Value):
    name: str
    value: int
    start: int
    caption: str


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


class HouseRule(Value, omit_defaults=False):
    name: str
    value: str
    default: str
    house: bool
    help: str


def status(campaign: Campaign, at: int | None = None, who: str | None = None) -> Status:
    entry, game = campaign.entry(at), campaign.game
    table: Table = campaign.withdrawn().table(entry)
    panel = game.panel(table)
    facts = {
        "campaign": table.campaign,
        "game": game.name,
        "entry": entry.n,
        "session": table.session,
        "open_disputes": list(entry.pointers.disputed),
        "settings": table.settings,
        **game.facts(table),
        "countdowns": {name: _countdown(each) for name, each in table.countdowns.items()},
        "owed": [owed.text for owed in panel.owed],
    }
    if who is not None:
        cards = {card.name: card for card in (*panel.party, *panel.foes)}
        name = match(who, cards, "character")
        panel = replace(panel, party=(cards[name],), foes=())
        facts["characters"] = {
            key: each for key, each in facts["characters"].items() if key == name
        }
    return Status(
        table.campaign,
        game.title,
        entry.n,
        table.session,
        table.session_title,
        entry.pointers.disputed,
        panel,
        clocks(table),
        facts,
    )


def clocks(table: Table) -> tuple[Clock, ...]:
    return tuple(Clock(name, c.value, c.start, _caption(c)) for name, c in table.countdowns.items())


def house_rules(campaign: Campaign) -> list[HouseRule]:
    values = campaign.state().settings
    return [
        HouseRule(
            each.name, spelled(values[each.name]), spelled(each.default), each.house, each.help
        )
        for each in campaign.game.settings
    ]


def _caption(countdown: Countdown) -> str:
    fired = "fired" if countdown.fired == 1 else f"fired {countdown.fired} times"
    parts = (
        countdown.kind,
        "loops" if countdown.loop else "",
        "paused" if countdown.paused else "",
        f"needs {countdown.needs}" if countdown.needs else "",
        fired if countdown.fired else "",
        "secret" if countdown.secret else "",
    )
    return ", ".join(filter(None, parts))


def _countdown(countdown: Countdown) -> dict[str, Any]:
    shown = ("value", "start", "kind", "fired", "loop", "grow", "paused")
    return {key: getattr(countdown, key) for key in shown} | {"secret": bool(countdown.secret)}
