"""Changes an export as a cheat would, with every hash made right again."""

import json

from tests.support import stranger
from tests.support.driver import ledger, read, write


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def exported(table):
    """Return the lines of the players' export."""
    table.when("export players.jsonl --force --with-withdrawn")
    return read("players.jsonl").splitlines()


def forged(lines, number, change):
    """Return the lines with one entry changed, and every later hash computed again."""
    entries, result, previous = [json.loads(line) for line in lines], [], None
    change(entries[number - 1]["public"])
    for envelope in entries:
        text = compact(envelope["public"] | ({"prev": previous} if previous else {}))
        previous = stranger.hexdigest(text)
        result.append(f'{{"hash":"{previous}","public":{text},"hidden":[]}}')
    return result


def verdict(lines, *options):
    return ledger(["verify", write("check.jsonl", "\n".join(lines) + "\n"), *options])


def other_face(die):
    die[2] = die[2] % die[1] + 1
