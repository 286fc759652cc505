"""Small pieces of English, and of text that has to stay text."""

import re
import sys
from collections.abc import Iterable

# Control characters, line separators and the marks that reorder text on a screen.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+")


def visible(text: str) -> str:
    """The text with its control characters spelled out, as `\\n` or `\\x1b`."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def quoted(word: str) -> str:
    """A name as one word of a suggested command, safe to paste into a shell."""
    if sys.platform == "win32" and re.search(r'["$`\\!%“”„]', word):
        # No quoting of these is safe in both cmd and PowerShell.
        return "NAME"
    if PLAIN_WORD.fullmatch(word):
        return word
    if re.search(r'["$`\\!]', word):
        return "'" + word.replace("'", "'\"'\"'") + "'"
    return f'"{word}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def numbered(numbers: Iterable[int], most: int = 12) -> str:
    words = [f"#{number}" for number in numbers]
    return listed(words if len(words) <= most else [*words[:most], f"{len(words) - most:,} more"])


def span(first: int, last: int) -> str:
    return f"#{first}" if first == last else f"#{first} to #{last}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def whose(name: str) -> str:
    return f"{name}'" if name.endswith("s") and name[-2:] != "ss" else f"{name}'s"


def signed(number: int) -> str:
    """A term of a sum: " + 2", " - 1", or nothing for 0."""
    return f" {'-' if number < 0 else '+'} {abs(number)}" if number else ""


def sentence(text: str, detail: str = "") -> str:
    """The text, any detail after a colon, and a full stop unless it ends a sentence already."""
    text = f"{text}: {detail}" if detail else text
    return text if text.endswith((".", "!", "?", "…")) else text + "."


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."
