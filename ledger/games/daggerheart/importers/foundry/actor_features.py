"""The costs and limited uses of a Foundry character's features and domain cards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ledger.core import limits
from ledger.core.text import listed, shortened
from ledger.core.vocabulary import Command
from ledger.games.daggerheart.commands import AddFeature, Sync
from ledger.games.daggerheart.importers.foundry.damage import (
    fixed_cost,
    members,
    resource_name,
    word,
)
from ledger.games.daggerheart.importers.foundry.formulas import worked_out
from ledger.kit.importing.records import Json
from ledger.mechanics.names import fold

RECOVERY = {"shortRest": "rest", "longRest": "long-rest", "session": "session"}
CHARGED = ("hope", "stress")


class Limit(NamedTuple):
    per: str
    uses: int
    left: int


class Terms(NamedTuple):
    """What it takes to use something."""

    hope: int = 0
    stress: int = 0
    limit: Limit | None = None


def title_of(item: Json) -> str:
    return shortened(item["name"], limits.NAME)


def commands(
    who: str, items: Sequence[Json], known: Mapping[str, int], warnings: list[str]
) -> Iterator[Command]:
    """Add a feature for each item that has a cost or a limit. `known` is for their formulas."""
    added: set[str] = set()
    spent: dict[str, str] = {}
    for item in items:
        for name, (hope, stress, limit) in _features(item, known, warnings).items():
            if fold(name) in added:
                continue
            added.add(fold(name))
            if limit is None:
                yield AddFeature(who, name, hope=hope, stress=stress)
                continue
            yield AddFeature(who, name, limit.per, limit.uses, hope=hope, stress=stress)
            if limit.left < limit.uses:
                spent[name] = str(limit.left)
    if spent:
        yield Sync(who, spent)


def _features(item: Json, known: Mapping[str, int], warnings: list[str]) -> dict[str, Terms]:
    """An item is one feature, unless its actions have different terms, as a grimoire's may."""
    title, actions = title_of(item), members(item["system"].get("actions"))
    if uncharged := [cost for action in actions for cost in _uncharged(action)]:
        warnings.append(f"Left to the table for {title}: {listed(dict.fromkeys(uncharged))}.")
    priced: list[tuple[str, Terms]] = []
    for number, action in enumerate(actions, 1):
        cost = fixed_cost(action)
        limit = _limit(action.get("uses") or {}, item, known, warnings)
        terms = Terms(int(cost.get("hope", 0)), int(cost.get("stress", 0)), limit)
        if terms != Terms():
            priced.append((str(action.get("name") or number), terms))
    own_limit = _limit(item["system"].get("resource") or {}, item, known, warnings)
    distinct = {terms for _, terms in priced}
    # Two actions that are each once a rest do not share that use.
    if len(distinct) <= 1 and sum(terms.limit is not None for _, terms in priced) <= 1:
        terms = distinct.pop() if distinct else Terms()
        terms = terms._replace(limit=terms.limit or own_limit)
        return {} if terms == Terms() else {title: terms}
    features = {title: Terms(limit=own_limit)} if own_limit else {}
    for number, (action_name, terms) in enumerate(priced, 1):
        name = f"{shortened(title, 50)}: {shortened(action_name, 40)}"
        features[f"{name} {number}" if name in features else name] = terms
    warnings.append(f"{title} has a feature for each of its actions: {listed(features)}.")
    return features


def _limit(uses: Json, item: Json, known: Mapping[str, int], warnings: list[str]) -> Limit | None:
    if not uses.get("max"):
        return None
    most = worked_out(uses["max"], known, item["system"])
    per = RECOVERY.get(uses.get("recovery", ""))
    if not (most and most > 0 and per and uses.get("type", "simple") == "simple"):
        warning = f"The limit or the tokens of {title_of(item)} are not brought in."
        if warning not in warnings:
            warnings.append(warning)
        return None
    value = int(uses.get("value") or 0)
    left = value if uses.get("progression") == "decreasing" else most - value
    return Limit(per, most, max(0, left))


def _uncharged(action: Json) -> Iterator[str]:
    """Describe each cost that `use` cannot take. The item's own tokens are its limit."""
    for cost in members(action.get("cost")):
        amount = f"{cost.get('value', 1)} {resource_name(cost.get('key'))}"
        if cost.get("itemId") or word(cost.get("key")) == "resource" or not cost.get("value", 1):
            continue
        if cost.get("scalable"):
            yield f"a cost of {amount} or more"
        elif cost.get("consumeOnSuccess"):
            yield f"a cost of {amount} on a success"
        elif word(cost.get("key")) not in CHARGED:
            yield f"a cost of {amount}"
