"""Compares the speed of `play` and `verify` with another version of the ledger. It needs Unix.

    python -m benchmarks.compare PATH

PATH is another checkout of the project, or an installed `ledger` program.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks import workload

THIS_CHECKOUT = Path(__file__).resolve().parents[1]
WARM_UP_LINES = 100


class Seconds(NamedTuple):
    elapsed: float
    processor: float  # of all the command's processes together


class Comparison(NamedTuple):
    """The time that one command took in each version."""

    command: str
    this: Seconds
    other: Seconds


def time_command(version: Path, folder: Path, *words: str) -> Seconds:
    """Run one command of a checkout or of a program, and return the time that it took."""
    # An installed program has bytecode, so a checkout must too. It goes in the scratch folder.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if version.is_dir():
        program = [sys.executable, "-m", "ledger"]
        environment["PYTHONPATH"] = str(version)
    else:
        program = [str(version)]
        environment.pop("PYTHONPATH", None)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    subprocess.run(
        [*program, *words], cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
    )
    elapsed = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(elapsed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def play_and_verify(version: Path, folder: Path, script: Path) -> dict[str, Seconds]:
    """Play a script into a new campaign and verify it. Return the seconds for each command."""
    campaign = folder / "compared.ledger"
    campaign.unlink(missing_ok=True)
    return {
        "play": time_command(version, folder, "-c", str(campaign), "play", str(script)),
        "verify": time_command(version, folder, "-c", str(campaign), "verify"),
    }


def compare(other: Path, script_text: str, rounds: int) -> list[Comparison]:
    """Run the two versions in turn, and keep the quickest run, which other work disturbed least."""
    versions = {"this": THIS_CHECKOUT, "other": other.absolute()}
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder_name:
        folder = Path(folder_name)
        script = folder / "script.play"
        script.write_text(workload.campaign(WARM_UP_LINES), encoding="utf-8")
        for version in versions.values():
            play_and_verify(version, folder, script)
        script.write_text(script_text, encoding="utf-8")
        for _ in range(rounds):
            for name, version in versions.items():
                for command, taken in play_and_verify(version, folder, script).items():
                    seconds[command, name].append(taken)
    return [
        Comparison(command, min(seconds[command, "this"]), min(seconds[command, "other"]))
        for command in ("play", "verify")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("other", metavar="PATH", type=Path)
    parser.add_argument("--lines", type=int, default=30_000, help="lines of made-up play")
    parser.add_argument("--script", type=Path, help="play this script, which starts with `new`")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each command")
    options = parser.parse_args()
    # Without this check, a wrong folder would silently run whichever ledger is installed.
    if not (options.other.is_file() or (options.other / "ledger" / "__main__.py").is_file()):
        parser.error(f"{options.other} is neither a program nor a checkout of the project")
    if options.rounds < 1:
        parser.error("--rounds is at least 1")
    if options.script:
        script_text = options.script.read_text(encoding="utf-8")
    else:
        script_text = workload.campaign(options.lines)
    print("| Work | Time | This version | The other | Ratio |\n|---|---|---|---|---|")
    for command, this, other in compare(options.other, script_text, options.rounds):
        for kind, ours, theirs in zip(Seconds._fields, this, other, strict=True):
            print(f"| `{command}` | {kind} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
