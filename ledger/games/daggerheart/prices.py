"""Works out what one way of a feature costs, and how much of its limit is left."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger.games.daggerheart.holdings import Held, secret_numbers, values_of
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import ANY, FeatureStep, Way, worked_out


class Limit(Struct, frozen=True):
    name: str
    left: int
    per: str
    is_on_sheet: bool  # the sheet's list of features counts it


def tokens_of(feature: str) -> str:
    """Return the name under which a sheet counts a feature's tokens."""
    return f"{feature} tokens"


def own_cost(table: Table, who: str, feature: str) -> Cost:
    """Return the cost that a sheet or a stat block lists for a feature."""
    if character := table.characters.get(who):
        return character.features[feature].cost if feature in character.features else Cost()
    numbers = secret_numbers(table, who)
    return numbers.tactics.features.get(feature, Cost()) if numbers else Cost()


def as_priced(table: Table, who: str, feature: str, way: Way) -> Way:
    """Return a way with the listed cost in place of its payments, since a table may change that."""
    cost = own_cost(table, who, feature)
    if cost == Cost() or not (way.when == "use" or any(step.pay for step in way.steps)):
        return way
    if price_of(table, who, way.steps, 0) == Counter(asdict(cost)):
        return way  # Its own steps know when to pay.
    amounts = ((resource, asdict(cost)[resource]) for resource in ("fear", "hope", "stress"))
    payments = (FeatureStep(pay=resource, amount=amount) for resource, amount in amounts if amount)  # type: ignore[arg-type]
    return replace(way, steps=(*payments, *(step for step in way.steps if not step.pay)))


def price_of(
    table: Table,
    who: str,
    steps: Iterable[FeatureStep],
    chosen: int,
    answered: Situation | None = None,
) -> Counter[str]:
    """Return resource -> the most that these steps take. `chosen` is for a payment of "any"."""
    price: Counter[str] = Counter()
    value_of = values_of(table, who, **answered.amounts if answered else {})
    for step in steps:
        if step.pay:
            is_any = step.amount == ANY
            price[step.pay] += chosen if is_any else worked_out(step.amount, value_of)
    return price


def available(table: Table, who: str, feature: str, resource: str) -> int:
    """Return how much of something a holder can pay."""
    if resource == "fear":
        return table.fear
    character = table.characters.get(who)
    if resource in ("hp", "stress", "armor"):
        holder = character or secret_numbers(table, who)
        return holder.slots(resource).free if holder else 0
    if character is None:
        return 0
    if resource == "card":
        return int(feature in character.loadout)
    return character.hope if resource == "hope" else character.counts.get(tokens_of(feature), 0)


def limit_of(table: Table, who: str, held: Held, way: Way) -> Limit | None:
    """Return the limit that a use of this way counts against, if there is one."""
    mechanics = held.mechanics
    character = table.characters.get(who)
    holder = character or secret_numbers(table, who)
    listed = character.features.get(held.name) if character else None
    per: str
    if way.per:
        name, uses, per = way.limit or _limit_name(held, way), way.uses, way.per
    elif not way.is_chosen or any(other.per for other in mechanics.ways):
        return None
    elif listed:
        return Limit(held.name, listed.left, listed.per, is_on_sheet=True) if listed.per else None
    else:
        name, uses, per = held.name, mechanics.uses, mechanics.per
    if not (per and holder):
        return None
    spent = holder.spent[name].uses if name in holder.spent else 0
    return Limit(name, uses - spent, per, is_on_sheet=False)


def _limit_name(held: Held, way: Way) -> str:
    return f"{held.name} ({way.name})" if way.name[:1].islower() else way.name or held.name


def can_pay(
    table: Table, who: str, held: Held, way: Way, chosen: int = 1, answered: Situation | None = None
) -> bool:
    limit = limit_of(table, who, held, way)
    price = price_of(table, who, as_priced(table, who, held.name, way).steps, chosen, answered)
    return (limit is None or limit.left > 0) and all(
        amount <= available(table, who, held.name, resource) for resource, amount in price.items()
    )
