"""Parses a receipt, `ENTRY:HASH`, which is an entry's number and the start of its hash."""

import re

from ledger.core.refusals import Refusal
from ledger.core.text import shortened

RECEIPT = re.compile(r"#?(\d{1,15})\s*:\s*([0-9a-f]{16,64})")


def parse_receipt(receipt: str) -> tuple[int, str]:
    """Return the entry's number and the start of its hash."""
    parts = RECEIPT.fullmatch(receipt.strip().lower())
    if parts is None or int(parts[1]) == 0:
        raise Refusal(
            f"{shortened(receipt)!r} is not a receipt.",
            "Give the whole ENTRY:HASH line that ledger receipt printed.",
        )
    return int(parts[1]), parts[2]
