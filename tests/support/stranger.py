"""A verifier written from docs/format.md, with the standard library alone."""

import json
from hashlib import sha256
from itertools import count

DRAWS = 1024


def pieces(line):
    """An envelope's hash, and the exact text of its public part and of each hidden part."""
    read, start = json.JSONDecoder().raw_decode, line.index('"public":') + len('"public":')
    end = read(line, start)[1]
    at, hidden = line.index("[", end) + 1, []
    while line[at] != "]":
        stop = read(line, at)[1]
        hidden.append(line[at:stop])
        at = stop + (line[stop] == ",")
    return json.loads(line)["hash"], line[start:end], hidden


def hexdigest(text):
    return sha256(text.encode()).hexdigest()


def faces(value, cuts, salt, sides):
    blocks = (
        sha256(value + cuts + block.to_bytes(4, "big") + salt.encode()).digest()
        for block in count()
    )
    numbers = (
        int.from_bytes(block[at : at + 4], "big") for block in blocks for at in range(0, 32, 4)
    )
    return [next(n for n in numbers if n < 2**32 - 2**32 % size) % size + 1 for size in sides]


def first_bad_entry(text):
    previous, cuts, seals, place = "", bytes(32), {}, None
    for number, line in enumerate(filter(None, text.split("\n")), 1):
        stated, public, hidden = pieces(line)
        entry = json.loads(public)
        parts = {step.get("part") for step in (entry, *entry.get("revised", ()))}
        if (stated, entry["n"], entry.get("prev", "")) != (hexdigest(public), number, previous):
            return number
        if not {hexdigest(part) for part in hidden} <= parts:
            return number
        previous, position, draw = stated, entry["position"], entry.get("draw")
        if "seal" in entry:
            seals[number] = entry["seal"]
        if position["seal"] == number:
            place = (number, 0, entry["seal"])
        elif draw and place[1] == DRAWS:
            place = (max(seals), 0, seals[max(seals)])
        if entry["command"]["do"] == "cut":
            cuts = sha256(cuts + entry["command"]["phrase"].encode()).digest()
        sealed = [die for die in entry.get("dice", ()) if die[3] == "sealed"]
        if draw:
            value = bytes.fromhex(draw.get("value", ""))
            digest = sha256(value).digest() if value else bytes.fromhex(draw["digest"])
            if sha256(bytes.fromhex(position["link"]) + digest).hexdigest() != place[2]:
                return number
            if faces(value, cuts, draw.get("salt", ""), [die[1] for die in sealed]) != [
                die[2] for die in sealed
            ]:
                return number
            place = (place[0], place[1] + 1, position["link"])
        if (sealed and not (draw and "value" in draw)) or (
            position["seal"],
            position.get("draw", 0),
            position["link"],
        ) != place:
            return number
    return None
