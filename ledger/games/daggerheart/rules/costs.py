"""Paying for a feature, and counting its use against its limit."""

from collections.abc import Mapping

from ledger.games.daggerheart import commands, prices
from ledger.games.daggerheart.events.features import PERIOD_NAMES, CardVaulted
from ledger.games.daggerheart.events.tracks import ArmorMarked
from ledger.games.daggerheart.events.uses import LimitSpent, TokensSet
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.rules import adversaries, resources, tracks
from ledger.games.daggerheart.rules.guards import suggest_sync
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import TRACK_LABELS, Table
from ledger.games.daggerheart.steps import Way
from ledger.kit import Events, Suggest, Turn, counted, whose


def require_affordable(
    turn: Turn[Table],
    who: str,
    held: Held,
    way: Way,
    chosen: int,
    answered: Situation | None = None,
) -> None:
    """Refuse unless the limit and every cost can be met. `chosen` is for a payment of "any"."""
    require_a_use_left(turn, who, held, way)
    steps = prices.as_priced(turn.table, who, held.name, way).steps
    require_price(turn, who, held.name, prices.price_of(turn.table, who, steps, chosen, answered))


def require_a_use_left(turn: Turn[Table], who: str, held: Held, way: Way, times: int = 1) -> None:
    if limit := prices.limit_of(turn.table, who, held, way):
        uses = f"only {counted(limit.left, 'use')}" if limit.left else "no use"
        cause = f"{who} has {uses} of {limit.name} left until the next {PERIOD_NAMES[limit.per]}."
        advice = (suggest_sync(who, limit.name),) if limit.is_on_sheet else ()
        turn.afford(times, limit.left, cause, *advice)


def require_price(turn: Turn[Table], who: str, feature: str, price: Mapping[str, int]) -> None:
    for resource, amount in price.items():
        _afford(turn, who, feature, resource, amount)


def _afford(turn: Turn[Table], who: str, feature: str, resource: str, amount: int) -> int:
    have = prices.available(turn.table, who, feature, resource)
    if resource == "card":
        return turn.afford(amount, have, f"{feature} is not in {whose(who)} loadout.")
    if resource == "token":
        tokens = prices.tokens_of(feature)
        set_them = Suggest(commands.KeepCount, "To set them", who=who, thing=tokens, amount=...)
        return turn.afford(
            amount, have, f"{who} has {have} {tokens}, and this takes {amount}.", set_them
        )
    holder = None if resource == "fear" else who
    what = f"{have} {resource.title()}"
    if resource in TRACK_LABELS:
        what = counted(have, f"free {TRACK_LABELS[resource]} slot")
    cause = f"{holder or 'the GM'} has {what}, and this takes {amount}."
    return turn.afford(amount, have, cause, suggest_sync(holder, resource))


def pay(turn: Turn[Table], who: str, feature: str, resource: str, amount: int) -> Events:
    table = turn.table
    amount = _afford(turn, who, feature, resource, amount)
    if not amount:
        return
    if resource == "card":
        yield CardVaulted(who, feature)
    elif resource == "token":
        tokens = prices.tokens_of(feature)
        yield TokensSet(who, tokens, table.characters[who].counts[tokens] - amount)
    elif resource == "armor":
        yield ArmorMarked(who, amount)
    elif resource != "hp":
        yield from resources.pay(turn, who, Cost(**{resource: amount}))
    elif who in table.foes:
        yield from adversaries.mark(turn, who, "hp", amount)
    else:
        yield from tracks.mark_hp(turn, who, amount)


def spend_limit(table: Table, who: str, held: Held, way: Way) -> Events:
    if limit := prices.limit_of(table, who, held, way):
        yield LimitSpent(who, limit.name, "" if limit.is_on_sheet else limit.per)
