"""Times `attack` for a level 10 party that is built from a library of your own, such as the SRD."""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.__main__ import (
    BARE_IMPORTS,
    LEDGER,
    ledger_task,
    play,
    ratio,
    run_process,
    side_by_side,
)

PARTY_SIZE = 5
CARDS_EACH = 11
ROLLS_BEFORE = 250


def names_in(campaign: Path, kind: str) -> list[str]:
    words = [*LEDGER, "-c", str(campaign), "library", "list", "--kind", kind, "--json"]
    answer = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return [listing["name"] for listing in answer["listings"]]


def set_up(campaign: Path) -> str:
    """Return the lines that make the party, its adversary and some earlier play."""
    kinds = ("subclass", "ancestry", "community", "weapon", "armor", "card", "adversary")
    names = {kind: names_in(campaign, kind) for kind in kinds}
    lines = [f'foe add "{names["adversary"][0]}" --as Target']
    for place in range(PARTY_SIZE):
        who = f"Hero{place}"
        origins = " ".join(f'--{kind} "{names[kind][place]}"' for kind in kinds[:3])
        lines.append(f"add {who} --level 10 {origins}")
        lines += (f'equip {who} "{names[kind][place]}"' for kind in ("weapon", "armor"))
        cards = names["card"][place * CARDS_EACH : (place + 1) * CARDS_EACH]
        lines += (f'card add {who} "{card}"' for card in cards)
    lines += (f"roll hero{turn % PARTY_SIZE} agility --vs 12" for turn in range(ROLLS_BEFORE))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="what `ledger library add` would be given")
    parser.add_argument("--rounds", type=int, default=50, help="runs of the command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        campaign = Path(folder) / "party.ledger"
        ledger_task(campaign, "new", "Party")()
        ledger_task(campaign, "library", "add", options.library)()
        play(campaign, set_up(campaign))
        tasks = {
            "imports": partial(run_process, *BARE_IMPORTS),
            "attack": ledger_task(campaign, "attack", "target", "--by", "hero0"),
            "undo": ledger_task(campaign, "undo"),
        }
        times = side_by_side(tasks, options.rounds)
    print(f"`attack`: {ratio(times['attack'], times['imports'], 'the imports')}")


if __name__ == "__main__":
    main()
