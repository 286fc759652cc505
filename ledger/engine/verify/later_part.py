"""The program that `second_process.py` runs: it verifies a `LaterPart` and prints the result."""

import os
import sys
from contextlib import closing

import msgspec

from ledger.engine.opening import transaction_for
from ledger.engine.verify.campaign import verify_later_part
from ledger.engine.verify.second_process import LaterPart
from ledger.store import locate


def main() -> None:
    part = msgspec.json.decode(sys.argv[1], type=LaterPart)
    with closing(locate(os.fsdecode(part.path)).open()) as store:
        transaction = transaction_for(store)
        reader = transaction.players_reader if part.players else transaction.reader
        result = verify_later_part(reader, part)
    sys.stdout.buffer.write(msgspec.json.encode(result))
    sys.stdout.buffer.flush()
