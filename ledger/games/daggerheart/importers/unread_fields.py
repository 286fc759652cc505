"""Finds the fields that a reader left, and tells which of them could hold a rule."""

import re
from collections.abc import Iterator
from typing import Any

# A rule's number may be written in words, as in "resists": "physical" or "cost": "a Fear".
RULE_WORDS = re.compile(
    r"\d|\b(?:phy|physical|mag|magic|magical|secondary|direct|resist\w*|immun\w*|momentum"
    r"|fear|stress|hope|damage|one|two|three|four|five|six|seven|eight|nine|ten)\b",
    re.IGNORECASE,
)


def is_blank(value: Any) -> bool:
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())


def rule_paths(value: Any, path: str, known: re.Pattern[str] | None = None) -> Iterator[str]:
    """Yield the dotted path of each part of a value that could hold a rule.

    A path that `known` matches in full is left out, with all that is under it.
    """
    if not value or (known and known.fullmatch(path)):
        return
    if isinstance(value, dict):
        for key, part in value.items():
            if part:
                yield from rule_paths(part, f"{path}.{key[:40]}", known)
    elif isinstance(value, list):
        for part in filter(None, value):
            yield from rule_paths(part, path, known)
    elif not isinstance(value, str) or RULE_WORDS.search(value[:2_000]):
        yield path


def could_hold_a_rule(value: Any) -> bool:
    return next(rule_paths(value, ""), None) is not None
