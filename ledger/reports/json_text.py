"""Writes JSON piece by piece, so that a long history is never held in memory."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import to_builtins

from ledger.kit.report import Verbatim


def report(value: Any) -> Iterator[Verbatim]:
    """Yield a value's JSON as blocks, a line each."""
    unfinished = ""
    for piece in json_pieces(value):
        *lines, unfinished = (unfinished + piece).split("\n")
        yield from map(Verbatim, lines)


def json_pieces(value: Any) -> Iterator[str]:
    """Yield a value's JSON. In a dict, an iterator becomes a list, and is read as it is written."""
    if not (isinstance(value, dict) and any(isinstance(v, Iterator) for v in value.values())):
        yield _dumped(value, 0) + "\n"
        return
    separator = "{"
    for key, field in value.items():
        yield f"{separator}\n  {json.dumps(key)}: "
        yield from _items(field) if isinstance(field, Iterator) else [_dumped(field, 1)]
        separator = ","
    yield "\n}\n"


def _items(values: Iterable[Any]) -> Iterator[str]:
    separator = "["
    for value in values:
        yield f"{separator}\n    {_dumped(value, 2)}"
        separator = ","
    yield "[]" if separator == "[" else "\n  ]"


def _dumped(value: Any, depth: int) -> str:
    # ASCII is the same in every encoding. It leaves no control character unescaped but DEL, and
    # no line break but those between values.
    text = json.dumps(to_builtins(value), indent=2).replace("\x7f", "\\u007f")
    return text.replace("\n", "\n" + "  " * depth) if depth else text
