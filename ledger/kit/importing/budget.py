"""Limits the work of one `library add`, over all of its files together."""

from collections import Counter

from ledger.core.refusals import Refusal

TOML_BYTES = 2 * 2**20
TOML_VALUES = 100_000
LIMITS = {
    "JSON values": 1_500_000,
    "TOML values": TOML_VALUES,
    "bytes of TOML": TOML_BYTES,
    "objects, lists and rows": 60_000,
    "CSV files": 1_000,
    "CSV cells": 500_000,
    "entries": 12_000,
    "features": 30_000,
    "characters of text": 8_000_000,
}
GIVE_FEWER_FILES = "Give only the folder or the files that hold the game's lists."


class OverBudget(Refusal):
    """A limit on the whole `library add` was passed, so `--skip-bad` cannot help."""


class Budget:
    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def spend(self, unit: str, amount: int = 1) -> None:
        """Count work in one of the units of `LIMITS`, and refuse once its limit is passed."""
        self._spent[unit] += amount
        if self._spent[unit] > LIMITS[unit]:
            raise OverBudget(
                f"that is over {LIMITS[unit]:,} {unit}, the most that can be added at once.",
                GIVE_FEWER_FILES,
            )
