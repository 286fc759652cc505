"""A verifier written from docs/format.md, with the standard library alone."""

import json
from collections import Counter
from hashlib import sha256
from itertools import count

DRAWS = 1024
ENGINE = 3


def pieces(line):
    """Return an envelope's hash, and the exact text of its public part and of each hidden part."""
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


class Bad(Exception):
    pass


class TooNew(Exception):
    """An entry matches its hash, but a later engine wrote it, so it is neither sound nor bad."""


def require(condition):
    if not condition:
        raise Bad


def dealt(pool, wanted):
    """Return the dice that a step gets from its pool, for the roles and sizes that it asks for."""
    pool, dice = list(pool), []
    for role, sides, *_ in wanted:
        alike = [die for die in pool if die[1] == sides and "card" not in (role, die[0])]
        die = next((die for die in pool if die[:2] == [role, sides]), alike[0] if alike else None)
        require(die)
        pool.remove(die)
        dice.append([role, *die[1:]])
    return dice


def pool(first, current):
    room = Counter(die[1] for die in first) - Counter(die[1] for die in current)
    unused = []
    for die in list((Counter(map(tuple, first)) - Counter(map(tuple, current))).elements())[::-1]:
        if room[die[1]]:
            room[die[1]] -= 1
            unused.insert(0, list(die))
    return current + unused


class Log:
    def __init__(self):
        self.entries, self.cuts, self.cuts_before, self.place = {}, bytes(32), {}, None

    def add(self, number, entry):
        self.entries[number], self.cuts_before[number] = entry, self.cuts
        self.check_draw(number, entry)
        for step in entry.get("revised", ()):
            self.check_revised(entry, step)
        if entry["command"]["do"] == "cut":
            self.cuts = sha256(self.cuts + entry["command"]["phrase"].encode()).digest()
        if entry["command"]["do"] == "reveal":
            self.check_reveal(entry)

    def check_draw(self, number, entry):
        position, draw = entry["position"], entry.get("draw")
        if position["seal"] == number:
            self.place = (number, 0, entry["seal"])
        elif draw and self.place[1] == DRAWS:
            spare = self.entries[number - 1]["position"]["spare"]
            self.place = (spare, 0, self.entries[spare]["seal"])
        self.check_faces(entry, (draw or {}).get("value"), entry.get("dice", ()))
        if draw:
            value = bytes.fromhex(draw.get("value", ""))
            digest = sha256(value).digest() if value else bytes.fromhex(draw["digest"])
            require(sha256(bytes.fromhex(position["link"]) + digest).hexdigest() == self.place[2])
            self.place = (self.place[0], self.place[1] + 1, position["link"])
        require((position["seal"], position.get("draw", 0), position["link"]) == self.place)

    def check_faces(self, entry, value, dice):
        if sealed := [die for die in dice if die[3] == "sealed"]:
            require(value)
            roles = [die[0] for die in sealed]
            require("Fear" not in roles or "Hope" not in roles[roles.index("Fear") :])
            cuts, salt = self.cuts_before[entry["n"]], entry["draw"].get("salt", "")
            drawn = faces(bytes.fromhex(value), cuts, salt, [die[1] for die in sealed])
            require(drawn == [die[2] for die in sealed])

    def version(self, number, at):
        """Return a step as it stood after an entry."""
        while at > number:
            revised = self.entries[at].get("revised", ())
            if step := next((step for step in revised if step["n"] == number), None):
                return step
            at = self.entries[at]["base"]
        return self.entries[number]

    def check_revised(self, entry, step):
        dice, first = step.get("dice", []), self.entries[step["n"]]
        kind = entry["command"]["do"] if step is entry["revised"][0] else ""
        origins = {die[3] for die in dice}
        if not origins or (kind == "correct" and origins in ({"typed"}, {"imported"})):
            return
        if (kind, origins) == ("correct", {"carried"}) and "carried" in entry:
            return
        if first["command"]["do"] == "secret":
            return
        current = self.version(step["n"], entry["n"] - 1).get("dice", [])
        fresh = {die[0]: die for die in entry.get("dice", ())}
        if kind == "reroll":
            require(dealt([fresh.get(die[0], die) for die in current], dice) == dice)
        elif kind in ("boost", "take-offer"):
            require(dealt([*current, *entry.get("dice", ())], dice) == dice)
        else:
            require(dealt(pool(first.get("dice", []), current), dice) == dice)

    def check_reveal(self, entry):
        texts = [entry["disclosed"], *entry.get("disclosed_too", ())]
        parts = {hexdigest(text): json.loads(text) for text in texts}
        first = self.entries[entry["command"]["entry"]]
        steps = (
            step for other in self.entries.values() for step in (other, *other.get("revised", ()))
        )
        held = {step.get("part") for step in steps if step["n"] == first["n"]}
        require(parts.keys() <= held.union(*(part.get("apart", ()) for part in parts.values())))
        if rolled := parts.get(first.get("part")):
            if "draw" in rolled:
                require(
                    sha256(bytes.fromhex(rolled["draw"])).hexdigest() == first["draw"]["digest"]
                )
            self.check_faces(first, rolled.get("draw"), rolled.get("dice", ()))
            for part in parts.values():
                sealed = (die for die in part.get("dice", ()) if die[3] == "sealed")
                shown = Counter(tuple(die[1:]) for die in sealed)
                require(shown <= Counter(tuple(die[1:]) for die in rolled.get("dice", ())))


def first_bad_entry(text):
    log, previous = Log(), ""
    for number, line in enumerate(filter(None, text.split("\n")), 1):
        stated, public, hidden = pieces(line)
        entry = json.loads(public)
        parts = {step.get("part") for step in (entry, *entry.get("revised", ()))}
        parts.update(*(json.loads(part).get("apart", ()) for part in hidden))
        try:
            require((stated, entry["n"]) == (hexdigest(public), number))
            require(entry.get("prev", "") == previous)
            if entry.get("engine", 1) > ENGINE:
                raise TooNew(number)
            require(set(map(hexdigest, hidden)) <= parts)
            log.add(number, entry)
        except Bad:
            return number
        previous = stated
    return None
