"""Generates made-up play. The same seed gives the same lines, and none of them is refused."""

import random

PARTY = ("Mira", "Bram", "Tess", "Odo")
TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
SETUP = (
    "new Benchmark",
    *(f"add {who} --hp 8 --armor 3 --thresholds 7/14 --trait agility=2" for who in PARTY),
)
FIGHT_SETUP = ("set mira --evasion 11", 'foe add "Marsh Beast 0500"')
FIGHT_COMMANDS = {"foe add": 'foe add "marsh beast 0750"', "attack": "attack mira --by marsh"}


def _scene(rng: random.Random) -> list[str]:
    """Return up to three lines that belong together.

    Over many scenes, about half of the lines are rolls, half of those rolls use sealed dice, and
    one line in forty is an undo.
    """
    who = rng.choice(PARTY)
    trait = rng.choice(TRAITS)
    difficulty = rng.randint(8, 20)
    roll = f"roll {who.lower()} {trait[:3]} --vs {difficulty}"
    kind = rng.random()
    if kind < 0.32:
        return [roll]
    if kind < 0.64:
        return [f"{roll} --dice {rng.randint(1, 12)},{rng.randint(1, 12)}"]
    if kind < 0.675:
        return [roll, "undo"]
    if kind < 0.78:
        return [f"damage {who} {rng.randint(1, 20)}", f"clear {who} hp 3"]
    if kind < 0.86:
        return [f"mark {who} stress", f"clear {who} stress"]
    if kind < 0.93:
        return [f"lose {who} hope {rng.randint(2, 6)}", f"lose fear {rng.randint(6, 12)}"]
    if kind < 0.985:
        return [f'note "The party passes milestone {rng.randint(1, 10**6)}."']
    if kind < 0.995:
        return ["rest long", f"move {who} tend", "rest finish"]
    return ["session start"]


def play(count: int, seed: int) -> str:
    """Return exactly `count` lines for a campaign that has been set up, with no scene cut short."""
    rng = random.Random(seed)
    lines = []
    while len(lines) < count - 3:
        lines += _scene(rng)
    while len(lines) < count:
        lines.append("roll mira")
    return "\n".join(lines) + "\n"


def campaign(count: int) -> str:
    """Return a script of `count` lines that creates a campaign and plays in it."""
    return "\n".join(SETUP) + "\n" + play(count - len(SETUP), seed=0)


def spreadsheet(count: int) -> str:
    """Return a CSV file of `count` rolls, with 200 in each episode."""
    rng = random.Random(0)
    rows = ["Episode,Character,Type of Roll,Total,Natural"]
    for index in range(count):
        face = rng.randint(1, 20)
        who = rng.choice(PARTY)
        trait = rng.choice(TRAITS)
        rows.append(f"{index // 200 + 1},{who},{trait},{face + rng.randint(0, 9)},{face}")
    return "\n".join(rows) + "\n"


def library(count: int) -> str:
    """Return `count` adversaries in the homebrew format, each with about 1 kB of text."""
    sentence = "Spend a Fear to do something made up, which takes a few lines to describe. "
    text = "".join(sentence for _ in range(4))
    return "".join(
        f"""
        [[adversary]]
        name = "Marsh Beast {number:04}"
        tier = {number % 4 + 1}
        role = "standard"
        difficulty = {10 + number % 8}
        thresholds = "8/16"
        hp = {3 + number % 6}
        stress = 3
        attack = "+1"
        weapon = "Claws"
        damage = "1d10+3 phy"
        actions.Lunge = "{text}"
        actions.Howl = "{text}"
        reactions.Snap = "{text}"
        """
        for number in range(count)
    )
