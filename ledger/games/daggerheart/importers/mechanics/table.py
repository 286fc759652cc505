"""Looks a feature up in `table.toml`, and checks that entry against the GM's own text.

Without that file, every lookup finds nothing, and the rest of the library works as before.
"""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

from ledger.games.daggerheart.importers.mechanics.figures import figures_in
from ledger.kit import fold, listed, tables


class TableEntry(NamedTuple):
    written: dict[str, Any]  # its keys for `parse_mechanics`, and any numbers of its kind's own
    misprints: list[str]  # a sentence for each known misprint that the text has
    difference: str  # how the text's figures differ from those that the entry was written for


@cache
def _entries() -> dict[tuple[str, str], dict[str, Any]]:
    file = resources.files(__package__).joinpath("table.toml")
    kinds = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return {
        (kind, fold(name)): entry
        for kind, entries in kinds.items()
        for name, entry in entries.items()
    }


def look_up(kind: str, name: str, text: str) -> TableEntry | None:
    entry = _entries().get((kind, fold(name)))
    if entry is None:
        return None
    misprints = []
    for wrong, right in entry.get("misprints", {}).items():
        text, count = re.subn(rf"\b{re.escape(wrong)}\b", right, text, flags=re.IGNORECASE)
        if count:
            misprints.append(f"The file has {wrong}, which is a misprint for {right}.")
    expected = set(entry["figures"])
    found = figures_in(text)
    differences = []
    if extra := sorted(found - expected):
        differences.append(f"has {listed(extra)}")
    if missing := sorted(expected - found):
        differences.append(f"lacks {listed(missing)}")
    written = tables.without(entry, "figures", "misprints")
    return TableEntry(written, [] if differences else misprints, ", and ".join(differences))
