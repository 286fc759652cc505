"""Reads the costs and limited uses of a Foundry character's features and domain cards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ledger.games.daggerheart.commands import AddFeature, Sync
from ledger.games.daggerheart.importers.foundry.actions import fixed_cost
from ledger.games.daggerheart.importers.foundry.actor_items import title_of
from ledger.games.daggerheart.importers.foundry.fields import keyword, members, resource_name
from ledger.games.daggerheart.importers.foundry.formulas import evaluate
from ledger.kit import Command, fold, listed, shortened
from ledger.kit.importing import Json

PERIODS = {"shortRest": "rest", "longRest": "long-rest", "session": "session"}
CHARGED_RESOURCES = ("hope", "stress")


class Limit(NamedTuple):
    per: str
    uses: int
    left: int


class Terms(NamedTuple):
    """What a feature costs, and how often it can be used."""

    hope: int = 0
    stress: int = 0
    limit: Limit | None = None


FREE = Terms()


def feature_commands(
    who: str, items: Sequence[Json], variables: Mapping[str, int], warnings: list[str]
) -> Iterator[Command]:
    """Add a feature for each item that has a cost or a limit. Formulas may use `variables`."""
    added: set[str] = set()
    uses_left: dict[str, str] = {}
    for item in items:
        for name, (hope, stress, limit) in _features(item, variables, warnings).items():
            if fold(name) in added:
                continue
            added.add(fold(name))
            if limit is None:
                yield AddFeature(who, name, hope=hope, stress=stress)
                continue
            yield AddFeature(who, name, limit.per, limit.uses, hope=hope, stress=stress)
            if limit.left < limit.uses:
                uses_left[name] = str(limit.left)
    if uses_left:
        yield Sync(who, uses_left)


def _features(item: Json, variables: Mapping[str, int], warnings: list[str]) -> dict[str, Terms]:
    """Return feature name -> `Terms`. Actions with different costs or limits get a feature each."""
    title = title_of(item)
    actions = members(item["system"].get("actions"))
    if uncharged := [cost for action in actions for cost in _uncharged_costs(action)]:
        warnings.append(f"Left to the table for {title}: {listed(dict.fromkeys(uncharged))}.")
    action_terms: list[tuple[str, Terms]] = []
    for number, action in enumerate(actions, 1):
        cost = fixed_cost(action)
        limit = _limit(action.get("uses") or {}, item, variables, warnings)
        terms = Terms(int(cost.get("hope", 0)), int(cost.get("stress", 0)), limit)
        if terms != FREE:
            action_terms.append((str(action.get("name") or number), terms))
    item_limit = _limit(item["system"].get("resource") or {}, item, variables, warnings)

    distinct_terms = {terms for _, terms in action_terms}
    # Two actions that are each once a rest do not share that use, so they stay apart.
    limited_actions = sum(terms.limit is not None for _, terms in action_terms)
    if len(distinct_terms) <= 1 and limited_actions <= 1:
        terms = distinct_terms.pop() if distinct_terms else FREE
        terms = terms._replace(limit=terms.limit or item_limit)
        return {} if terms == FREE else {title: terms}
    features = {title: Terms(limit=item_limit)} if item_limit else {}
    for number, (action_name, terms) in enumerate(action_terms, 1):
        name = f"{shortened(title, 50)}: {shortened(action_name, 40)}"
        if name in features:
            name = f"{name} {number}"
        features[name] = terms
    warnings.append(f"{title} has a feature for each of its actions: {listed(features)}.")
    return features


def _limit(
    uses: Json, item: Json, variables: Mapping[str, int], warnings: list[str]
) -> Limit | None:
    if not uses.get("max"):
        return None
    most = evaluate(uses["max"], variables, item["system"])
    period = PERIODS.get(uses.get("recovery", ""))
    if most is None or most <= 0 or period is None or uses.get("type", "simple") != "simple":
        warning = f"The limit or the tokens of {title_of(item)} are not brought in."
        if warning not in warnings:
            warnings.append(warning)
        return None
    value = int(uses.get("value") or 0)
    left = value if uses.get("progression") == "decreasing" else most - value
    return Limit(period, most, max(0, left))


def _uncharged_costs(action: Json) -> Iterator[str]:
    """Describe each cost that `use` cannot charge."""
    for cost in members(action.get("cost")):
        resource = keyword(cost.get("key"))
        amount = cost.get("value", 1)
        # An item's own tokens are read as its limit instead.
        if cost.get("itemId") or resource == "resource" or not amount:
            continue
        description = f"a cost of {amount} {resource_name(cost.get('key'))}"
        if cost.get("scalable"):
            yield f"{description} or more"
        elif cost.get("consumeOnSuccess"):
            yield f"{description} on a success"
        elif resource not in CHARGED_RESOURCES:
            yield description
