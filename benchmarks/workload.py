"""Made-up play to measure with: the same for the same seed, and never refused."""

import random
from collections.abc import Iterator

PARTY = ("Mira", "Bram", "Tess", "Odo")
TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
SETUP = (
    "new Benchmark",
    *(f"add {who} --hp 8 --armor 3 --thresholds 7/14 --trait agility=2" for who in PARTY),
)
FIGHT = ("set mira --evasion 11", 'foe add "Marsh Beast 0500"')
BLOWS = {"foe add": 'foe add "marsh beast 0750"', "attack": "attack mira --by marsh"}


def _scene(chance: random.Random) -> list[str]:
    """About half of the lines are rolls, half of those sealed, and one line in forty is an undo."""
    who, trait, vs = chance.choice(PARTY), chance.choice(TRAITS), chance.randint(8, 20)
    roll = f"roll {who.lower()} {trait[:3]} --vs {vs}"
    kind = chance.random()
    if kind < 0.32:
        return [roll]
    if kind < 0.64:
        return [f"{roll} --dice {chance.randint(1, 12)},{chance.randint(1, 12)}"]
    if kind < 0.675:
        return [roll, "undo"]
    if kind < 0.78:
        return [f"damage {who} {chance.randint(1, 20)}", f"clear {who} hp 3"]
    if kind < 0.86:
        return [f"mark {who} stress", f"clear {who} stress"]
    if kind < 0.93:
        return [f"lose {who} hope {chance.randint(2, 6)}", f"lose fear {chance.randint(6, 12)}"]
    if kind < 0.985:
        return [f'note "The party passes milestone {chance.randint(1, 10**6)}."']
    if kind < 0.995:
        return ["rest long", f"move {who} tend", "rest finish"]
    return ["session start"]


def play(count: int, seed: int) -> str:
    """Exactly `count` lines, ending between scenes."""
    chance, lines = random.Random(seed), []
    while len(lines) < count - 3:
        lines += _scene(chance)
    return "\n".join([*lines, *["roll mira"] * (count - len(lines))]) + "\n"


def campaign(count: int) -> str:
    return "\n".join(SETUP) + "\n" + play(count - len(SETUP), seed=0)


def spreadsheet(count: int) -> str:
    def rows() -> Iterator[str]:
        chance = random.Random(0)
        for at in range(count):
            face, who = chance.randint(1, 20), chance.choice(PARTY)
            yield (
                f"{at // 200 + 1},{who},{chance.choice(TRAITS)},{face + chance.randint(0, 9)},"
                f"{face}"
            )

    return "\n".join(["Episode,Character,Type of Roll,Total,Natural", *rows()]) + "\n"


def library(count: int) -> str:
    """Adversaries in the homebrew format, each with about 1 kB of text."""
    text = "Spend a Fear to do something made up, which takes a few lines to describe. " * 4
    return "".join(
        f"""
        [[adversary]]
        name = "Marsh Beast {at:04}"
        tier = {at % 4 + 1}
        role = "standard"
        difficulty = {10 + at % 8}
        thresholds = "8/16"
        hp = {3 + at % 6}
        stress = 3
        attack = "+1"
        weapon = "Claws"
        damage = "1d10+3 phy"
        actions.Lunge = "{text}"
        actions.Howl = "{text}"
        reactions.Snap = "{text}"
        """
        for at in range(count)
    )
