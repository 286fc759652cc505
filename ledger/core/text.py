"""Formats small pieces of English, and makes people's text safe to print or to paste."""

import re
import sys
from collections.abc import Iterable

# Control characters, line separators and the marks that reorder text on a screen.
CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
PLAIN_WORD = r"[\w@%+=:,./-]+"


def visible(text: str) -> str:
    """Return text with its control characters spelled out, as in `\\n` or `\\x1b`."""
    if text.isprintable():
        return text
    return re.sub(CONTROL, lambda control: control[0].encode("unicode_escape").decode(), text)


def quoted(word: str) -> str:
    """Quote a name as one word of a suggested command, so that it is safe to paste into a shell."""
    if sys.platform == "win32":
        return _quoted_for_windows(word)
    if re.fullmatch(PLAIN_WORD, word):
        return word
    if re.search(r'["$`\\!]', word):
        return "'" + word.replace("'", "'\"'\"'") + "'"
    return f'"{word}"'


def _quoted_for_windows(word: str) -> str:
    # No quoting of these is safe in both cmd and PowerShell. A backslash is an ordinary character
    # to both, unless it comes before the closing quote.
    if re.search(r'["$`!%“”„]|\\$', word):
        return "NAME"
    if re.fullmatch(PLAIN_WORD, word):
        return word
    if word.startswith("\\\\"):
        # `ledger shell` would read the two backslashes that start a share's path as one.
        word = word.replace("\\", "/")
    return f'"{word}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """Join items as in "a, b and c". `last` is the word before the last item."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def numbered(numbers: Iterable[int], most: int = 12) -> str:
    """List entry numbers, as in "#3, #5 and 20 more"."""
    words = [f"#{number}" for number in numbers]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return listed(words)


def span(first: int, last: int) -> str:
    return f"#{first}" if first == last else f"#{first} to #{last}"


def counted(count: int, one: str, many: str = "") -> str:
    """Return a number with its noun, as in "2 rolls". Give `many` for an irregular plural."""
    plural = many or f"{one}s"
    return f"{count:,} {one if count == 1 else plural}"


def whose(name: str) -> str:
    """Return a name's possessive form: Mira's, Silas' or Tess's."""
    return f"{name}'" if name.endswith("s") and not name.endswith("ss") else f"{name}'s"


def signed(number: int) -> str:
    """Format a term of a sum as " + 2" or " - 1", or as nothing if it is 0."""
    return f" {'-' if number < 0 else '+'} {abs(number)}" if number else ""


def sentence(text: str, detail: str = "") -> str:
    """Add any detail after a colon, and then a full stop unless the text ends a sentence."""
    text = f"{text}: {detail}" if detail else text
    return text if text.endswith((".", "!", "?", "…")) else text + "."


def shortened(text: str, most: int = 60) -> str:
    """Cut text to at most this many characters, and end it with "..." if it was cut."""
    return text if len(text) <= most else text[: most - 3] + "..."
