"""Reads the cost and the limit of a character's feature, where its text states one plainly."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.importers import costs
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.stat_blocks import Cost, Mechanics
from ledger.games.daggerheart.steps import Needs, Way

# "Once per rest on a success" is not spent by a try, and "once each" is not one limit.
LIMIT = re.compile(
    r"(once|twice|three times) per (short rest|long rest|rest|session)(?! on a success)\b"
)
USES = {"once": 1, "twice": 2, "three times": 3}
PERIODS: dict[str, Any] = {
    "short rest": "rest",
    "rest": "rest",
    "long rest": "long-rest",
    "session": "session",
}
OPTIONAL_PAYMENT = re.compile(rf"(?:^|\byou can |\band ){costs.PAYMENT}")
# A cost or a limit after one of these may be for only a part of the feature.
COMES_AFTER_SOMETHING = re.compile(r"\broll\b|success|additionally|also|:|•")


def with_terms(mechanics: Mechanics, feature: Feature, *, is_card: bool) -> Mechanics:
    """Return the mechanics with the cost and the limit that every use of the feature has.

    On a card only the first sentence counts, since a later one is often an optional extra.
    """
    if (
        is_card
        and not mechanics.ways
        and len(re.findall(r"(?:^|\. )[A-Z][\w' ]{2,30}: ", feature.text)) > 1
    ):
        return mechanics  # It has several spells, each with terms of its own.
    opening = _opening_sentences(feature.sentences[:1] if is_card else feature.sentences)
    # The table says for itself what has a limit, since that may be only one part of a feature.
    has_its_own_limit = mechanics.per or any(way.per for way in mechanics.ways)
    is_open = not (has_its_own_limit or (mechanics.source == "table" and mechanics.chosen_ways))
    if is_open and (limit := next(filter(None, map(LIMIT.match, opening)), None)):
        mechanics = replace(mechanics, uses=USES[limit[1]], per=PERIODS[limit[2]])
    cost = _cost(feature, opening)
    if mechanics.chosen_ways and not feature.raw.cost:
        cost = opening_cost(mechanics.chosen_ways)
    return replace(mechanics, cost=Cost(cost.hope, cost.stress))


def opening_cost(ways: Sequence[Way]) -> Cost:
    """Return the cost for a sheet to list, if one plain price is all that a feature ever takes."""
    first = ways[0].steps[0]
    payments = [step for way in ways for step in way.steps if step.pay]
    is_plain = first.pay in ("hope", "stress", "fear") and isinstance(first.amount, int)
    if len(ways) == 1 and is_plain and payments == [first] and first.needs == Needs():
        return Cost(**{first.pay: int(str(first.amount))})
    return Cost()


def _opening_sentences(sentences: Sequence[str]) -> list[str]:
    """Return the sentences up to the first one that has a roll, a list or an addition."""
    opening = []
    for sentence in sentences:
        opening.append(sentence)
        if COMES_AFTER_SOMETHING.search(sentence):
            break
    return opening


def _cost(feature: Feature, opening: list[str]) -> Cost:
    if feature.raw.cost:
        return feature.cost
    first = costs.from_sentences(opening[:1])
    if first != Cost():
        return first
    payments = [payment for sentence in opening for payment in OPTIONAL_PAYMENT.finditer(sentence)]
    is_the_only_one = len(re.findall(costs.PAYMENT, " ".join(feature.sentences))) == 1
    if payments and is_the_only_one:
        before = payments[0].string[: payments[0].start()]
        if not re.search(r"on a success|additionally|:|•", before):
            return costs.from_sentences(
                [payments[0][0].removeprefix("you can ").removeprefix("and ")]
            )
    return costs.from_amounts(feature.raw.action_cost)
