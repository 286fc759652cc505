"""Parses JSON and TOML, but first refuses what would take too much time or memory to parse.

A limit on bytes is not enough. Three bytes of JSON can become a dictionary, and the standard
library's TOML parser needs memory that grows with the square of a dotted key's length.
"""

import json
import re
import tomllib
from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.kit.importing.budget import TOML_BYTES, TOML_VALUES

MOST_KEY_PARTS = 16
# Each closing quote is optional, so that an unclosed string cannot cause quadratic rescanning.
TOML_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
LONG_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MOST_KEY_PARTS}}}")
TOO_DEEP = "it is nested too deeply."


class TooLarge(Refusal):
    """A document that is past a limit, though it may be valid."""


def count_json_values(data: bytes) -> int:
    """Estimate the number of values in some JSON. Punctuation within its strings counts too."""
    return data.count(b",") + data.count(b"{") + data.count(b"[")


def count_toml_values(data: bytes) -> int:
    """Estimate the number of lines, values and parts of keys in some TOML."""
    return count_json_values(data) + sum(map(data.count, (b"\n", b".", b"\\")))


def require_small_toml(data: bytes) -> None:
    if len(data) > TOML_BYTES:
        raise TooLarge(f"it is over the limit of {TOML_BYTES >> 20} MiB for TOML.")
    if count_toml_values(data) > TOML_VALUES:
        raise TooLarge(f"it is over the limit of {TOML_VALUES:,} lines and values for TOML.")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse the text of a file that `require_small_toml` has accepted."""
    # TOML that is copied from a web page has no-break spaces, which its syntax does not allow.
    text = text.replace("\u00a0", " ")
    if LONG_KEY.search(TOML_STRING_OR_COMMENT.sub("", text)):
        raise TooLarge(f"it is nested too deeply: a key has over {MOST_KEY_PARTS} dotted parts.")
    try:
        document = tomllib.loads(text)
        # TOML can hold a number that is too long to print. Fail now, not in a later message.
        repr(document)
    except ValueError as error:
        raise Refusal(f"it is not valid TOML: {shortened(str(error), 120)}.") from None
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None
    return document


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Refusal(f"it is not valid JSON: {shortened(str(error), 120)}.") from None
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None
