"""Reads the cost of a Foundry action, and finds the numbers in it that no text mentions."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.games.daggerheart.importers.foundry.damage import as_dice, damage_parts
from ledger.games.daggerheart.importers.foundry.fields import at, keyword, members, resource_name
from ledger.games.daggerheart.importers.values import plain_text
from ledger.kit import limits, listed
from ledger.kit.importing import Json, as_whole

# resource -> a pattern for its mention in a text, if that differs from its key. The empty pattern
# always matches, because an item's own tokens need no mention.
RESOURCE_PATTERNS = {"hitpoints": "hp|hit point", "armor": "armor", "resource": ""}
LIMIT_WORDS = re.compile(r"\b(?:once|twice|times|per|rest|session|scene)\b")


def fixed_cost(action: Json) -> dict[str, Any]:
    """Return what an action always costs, by resource.

    This leaves out a cost that the player chooses, that is paid only on a success, or that is paid
    from an item.
    """
    amounts = {}
    for cost in members(action.get("cost")):
        amount = as_whole(cost.get("value", 1))
        varies = cost.get("scalable") or cost.get("consumeOnSuccess")
        if amount and not varies and not cost.get("itemId"):
            amounts[keyword(cost.get("key"))] = amount
    return amounts


def warn_of_unmentioned(name: str, actions: list[Json], markup: str, charged: Json) -> list[str]:
    """Return a warning if a feature's actions have numbers that would otherwise be lost.

    Actions mostly repeat the feature's text, which is kept, so only what they add is reported.
    """
    if not actions:
        return []
    text = plain_text(markup[: limits.TEXT])
    numbers = [number for action in actions for number in unmentioned(action, text, charged)]
    if not numbers:
        return []
    return [f"{name} has {listed(dict.fromkeys(numbers))}, which no text gives"]


def unmentioned(action: Json, text: str, charged: Json) -> Iterator[str]:
    """Describe each number of an action that is not in the text, and is not a charged cost."""
    text = text.lower()
    for cost in members(action.get("cost")):
        resource = keyword(cost.get("key"))
        amount = as_whole(cost.get("value", 1))
        if not amount or cost.get("itemId") or charged.get(resource) == amount:
            continue
        if not re.search(RESOURCE_PATTERNS.get(resource, re.escape(resource[:40])), text):
            yield f"a cost of {str(amount)[:10]} {resource_name(resource)}"
    if at(action, "uses.max") and not LIMIT_WORDS.search(text):
        yield "a limit on its uses"
    for part in damage_parts(action):
        roll = as_dice(part.get("value"), by_proficiency=True) or ""
        die = re.search(r"d\d+", roll)
        if die and die[0] not in text and not re.search("standard (attack|damage)", text):
            yield f"a roll of {roll[:40]}"
    for path in ("save.difficulty", "roll.difficulty"):
        difficulty = as_whole(at(action, path))
        if difficulty and str(difficulty) not in text:
            yield f"a Difficulty of {str(difficulty)[:10]}"
