"""Reads what a feature costs to use, from its text or from a field of its own."""

import re
from collections.abc import Mapping
from typing import Any

from ledger.games.daggerheart.stat_blocks import Cost
from ledger.kit.importing import parsers

NUMBER_WORDS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
AMOUNT = rf"(\d{{1,2}}|{'|'.join(NUMBER_WORDS)})"
RESOURCE = "(fear|stress|hope)"
PAYMENT = rf"(?:spend|mark) {AMOUNT} {RESOURCE}\b"
COST_AT_START = re.compile(rf"(?:• )?{PAYMENT}(?: and {PAYMENT})?")
# This does not match "the target must mark a Stress", which is an effect and not a cost.
COST_AFTER_TRIGGER = re.compile(
    rf"(?:, |\byou (?:can|may|must) ){PAYMENT}(?: and {PAYMENT})?(?= to | before )"
)
COST_FIELD_PART = re.compile(rf"(?:spend |mark )?(?:{AMOUNT} )?{RESOURCE}")
COUNTDOWN = re.compile(r"(long-term )?countdown \(")

parse_amount = parsers.between(0, 12)


def from_amounts(amounts: Mapping[str, Any]) -> Cost:
    return Cost(**{resource: parse_amount(amount) for resource, amount in amounts.items()})


def amounts_in_field(text: str) -> dict[str, int]:
    """Read a field such as `Mark a Stress` or `2 Fear`. Return nothing if it says any more."""
    amounts = {}
    for part in re.split(", | and | & ", text.lower().rstrip(".:")):
        payment = COST_FIELD_PART.fullmatch(part)
        if not payment:
            return {}
        amount, resource = payment.groups(default="a")
        amounts[resource] = _number(amount)
    return amounts


def from_sentences(sentences: list[str]) -> Cost:
    """Return the cost of using a feature at all. A cost that depends on a roll is not read."""
    payments = _find_payments([sentence for sentence in sentences if not COUNTDOWN.match(sentence)])
    if payments is None:
        return Cost()
    pairs = (payments.group(1, 2), payments.group(3, 4))
    return Cost(**{resource: _number(amount) for amount, resource in pairs if resource})


def _find_payments(sentences: list[str]) -> re.Match[str] | None:
    """Look anywhere in the first sentence, but only at the start of a later one."""
    for index, sentence in enumerate(sentences):
        payments = COST_AT_START.match(sentence)
        if not payments and index == 0:
            payments = COST_AFTER_TRIGGER.search(sentence)
        if payments:
            return payments
    return None


def _number(amount: str) -> int:
    return NUMBER_WORDS.get(amount) or int(amount)
