"""JSON that is written as it is read, so that a long history is never held in memory."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import to_builtins

from ledger.cli.screen import Screen

BATCH = 256


def stream_json(screen: Screen, **fields: Any) -> None:
    """Print what `Screen.json` would, where a field that is an iterator becomes a list."""
    pieces = _pieces(fields)
    while batch := "".join(islice(pieces, BATCH)):
        screen.write(batch)


def _pieces(fields: dict[str, Any]) -> Iterator[str]:
    for at, (key, value) in enumerate(fields.items()):
        yield f"{',' if at else '{'}\n  {json.dumps(key)}: "
        yield from _items(value) if isinstance(value, Iterator) else (_dumped(value, 1),)
    yield "\n}\n"


def _items(values: Iterable[Any]) -> Iterator[str]:
    lead = "["
    for value in values:
        yield f"{lead}\n    {_dumped(value, 2)}"
        lead = ","
    yield "[]" if lead == "[" else "\n  ]"


def _dumped(value: Any, depth: int) -> str:
    # As ASCII, JSON holds no line break but those between its values.
    return json.dumps(to_builtins(value), indent=2).replace("\n", "\n" + "  " * depth)
