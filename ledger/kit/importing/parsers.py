"""Whole numbers, in the spellings that other programs give them."""

import re
from typing import Any

DECIMAL = re.compile(r"[+-]?\d{1,15}(?:\.\d{0,20})?(?:[eE][+-]?\d{1,2})?")


def as_whole(value: Any) -> Any:
    """Return `14.0`, `"14"` or `"1.4e+01"` as the int 14, and any other value as it is."""
    number = float(value) if isinstance(value, str) and DECIMAL.fullmatch(value.strip()) else value
    return int(number) if isinstance(number, float) and number.is_integer() else value
