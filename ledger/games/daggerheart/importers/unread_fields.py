"""Tracks which fields of an entry were not read, and tells which of those could hold a rule.

A label is a field's name as the file spells it. A key is that name normalized by `key_of`.
"""

import re
from collections.abc import Iterator
from typing import Any

from ledger.kit.importing import Json, key_of

# A rule's number may be written in words, as in "resists": "physical" or "cost": "a Fear".
RULE_WORDS = re.compile(
    r"\d|\b(?:phy|physical|mag|magic|magical|secondary|direct|resist\w*|immun\w*|momentum"
    r"|fear|stress|hope|damage|one|two|three|four|five|six|seven|eight|nine|ten)\b",
    re.IGNORECASE,
)
# Keys that only say where an entry came from, or how it is shown.
BOOKKEEPING_KEYS = re.compile(
    r"(?:uu)?id|slug|key|index|no|row|unnamed\d*|count|source\w*|book|page|author|licen[sc]e"
    r"|version|(?:image|img|icon)\w*|art(?:ist|work|url)?|url|link"
    r"|is(?:custom|homebrew)|custom|homebrew"
    r"|(?:last)?(?:created|updated|modified|edited|used)(?:at|on|by|date|time)?|featuresheading"
)


class Fields:
    """Hands out an entry's fields by any spelling of their keys, and keeps those not yet taken."""

    def __init__(self, entry: Json) -> None:
        self.remaining = {label: value for label, value in entry.items() if not _is_blank(value)}
        # Of two labels with the same key, the first one that is not blank is used.
        self.labels = {key_of(label): label for label in (*entry, *reversed(self.remaining))}

    def label(self, *keys: str) -> str:
        """Return the file's spelling of the first of these keys that holds something."""
        labels = [self.labels[key] for key in map(key_of, keys) if key in self.labels]
        filled = [label for label in labels if label in self.remaining]
        return (filled or labels or keys)[0]

    def take(self, *keys: str) -> Any:
        """Return the value of the first of these keys that holds something, and mark it as read."""
        return self.remaining.pop(self.label(*keys), None)

    def ignore(self, keys: re.Pattern[str]) -> None:
        """Mark as read every field whose key matches."""
        for label in list(self.remaining):
            if keys.fullmatch(key_of(label)):
                del self.remaining[label]

    def unread(self) -> list[str]:
        """Return the labels of the fields that were not read and could hold a rule."""
        return [
            label[:40]
            for label, value in self.remaining.items()
            if not BOOKKEEPING_KEYS.fullmatch(key_of(label)) and _could_hold_a_rule(value)
        ]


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


def _could_hold_a_rule(value: Any) -> bool:
    return next(rule_paths(value, ""), None) is not None


def _is_blank(value: Any) -> bool:
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())
