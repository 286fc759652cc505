"""The limits on the work of one `library add`, over all of its files together."""

from collections import Counter

from ledger.core.refusals import Refusal
from ledger.importers import documents

NARROWER = "Give only the folder or the files that hold the game's lists."
LIMITS = {
    "JSON values": 1_500_000,
    "TOML values": documents.TOML_VALUES,
    "bytes of TOML": documents.TOML_BYTES,
    "objects, lists and rows": 60_000,
    "CSV files": 1_000,
    "CSV cells": 500_000,
    "entries": 12_000,
    "features": 30_000,
    "characters of text": 8_000_000,
}


class OverBudget(Refusal):
    """Unlike a fault in one file, this cannot be skipped."""


class Budget:
    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def spend(self, what: str, amount: int = 1) -> None:
        self._spent[what] += amount
        if self._spent[what] > LIMITS[what]:
            raise OverBudget(
                f"that is over {LIMITS[what]:,} {what}, the most that can be added at once.",
                NARROWER,
            )
