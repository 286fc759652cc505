"""Measures commands, replays and memory, and prints the main table of docs/performance.md."""

import argparse
import compileall
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import click
import eventsourcing
import msgspec
import typing_extensions

import ledger
import projections
from benchmarks import replays, workload

LEDGER = [str(Path(sys.executable).with_name("ledger"))]
BARE_IMPORTS = [
    sys.executable,
    "-c",
    "import click, msgspec, eventsourcing.application, eventsourcing.sqlite",
]
# A program that runs its arguments as a command, and prints that command's peak memory in KiB.
MEMORY_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""
LIBRARY_SIZE = 1_000
LINES_PER_SCRIPT = 100_000

# A row of the table: the work, and what was measured.
Row = tuple[str, str]


def run_process(*words: object) -> None:
    subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, check=True)


def ledger_task(campaign: Path, *words: object) -> Callable[[], None]:
    """Return a function that runs one command on a campaign, in a new process."""
    return partial(run_process, *LEDGER, "-c", campaign, *words)


def peak_memory(campaign: Path, *words: object) -> float:
    """Return a command's peak memory in MiB."""
    # A child's peak starts from its parent's size, so a bare interpreter has to launch it.
    command = [sys.executable, "-S", "-c", MEMORY_LAUNCHER, *LEDGER, "-c", campaign, *words]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    result = subprocess.run(list(map(str, command)), check=True, **pipes)
    return int(result.stderr.split()[-1]) / 1024


def side_by_side(tasks: Mapping[object, Callable[[], object]], rounds: int) -> dict[object, float]:
    """Return each task's median seconds. They take turns, so that a slow spell affects them all."""
    times: dict[object, list[float]] = {name: [] for name in tasks}
    for _ in range(rounds):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def ratio(seconds: float, other: float, name: str) -> str:
    return f"{seconds * 1000:.0f} ms, {seconds / other:.2f}× {name}"


def new_campaign(folder: Path, size: int) -> Path:
    campaign = folder / f"{size}.ledger"
    play(campaign, workload.campaign(size))
    return campaign


def extended_copy(original: Path, size: int, new_size: int) -> Path:
    """Copy a campaign that has `size` entries, and play in the copy until it has `new_size`."""
    campaign = original.with_name(f"{new_size}.ledger")
    shutil.copy(original, campaign)
    for played in range(size, new_size, LINES_PER_SCRIPT):
        play(campaign, workload.play(min(LINES_PER_SCRIPT, new_size - played), seed=played))
    return campaign


def play(campaign: Path, lines: str) -> None:
    script = campaign.with_name("script.play")
    script.write_text(lines)
    ledger_task(campaign, "play", script)()


def command_rows(campaigns: Mapping[int, Path], rounds: int) -> Iterator[Row]:
    def lines(size: int) -> dict[str, str]:
        return {
            "roll": "roll mira agility --vs 14",
            "undo": "undo",
            "status": "status",
            "status --at": f"status --at {size // 2 + 49}",
            "log --last 20": "log --last 20",
            "audit": f"audit {size // 2 + 49}",
        }

    tasks = {
        (name, size): ledger_task(path, *line.split())
        for size, path in campaigns.items()
        for name, line in lines(size).items()
    }
    times = side_by_side({"imports": partial(run_process, *BARE_IMPORTS), **tasks}, rounds)
    small, large = campaigns
    yield "The imports", f"{times['imports'] * 1000:.0f} ms"
    for name in lines(small):
        yield f"`{name}`", ratio(times[name, small], times["imports"], "the imports")
    for name in lines(small):
        compared = ratio(times[name, large], times[name, small], f"itself at {small:,}")
        yield f"`{name}` at {large:,}", compared


def fight_rows(folder: Path, campaign: Path, rounds: int) -> Iterator[Row]:
    copy = folder / "fight.ledger"
    library = folder / "library.toml"
    shutil.copy(campaign, copy)
    library.write_text(workload.library(LIBRARY_SIZE))
    ledger_task(copy, "library", "add", library)()
    for line in workload.FIGHT_SETUP:
        ledger_task(copy, *shlex.split(line))()
    tasks = {"imports": partial(run_process, *BARE_IMPORTS)}
    for name, line in workload.FIGHT_COMMANDS.items():
        # Each command is undone, so that every round starts from the same fight.
        tasks |= {
            name: ledger_task(copy, *shlex.split(line)),
            f"undo {name}": ledger_task(copy, "undo"),
        }
    times = side_by_side(tasks, rounds)
    for name in workload.FIGHT_COMMANDS:
        compared = ratio(times[name], times["imports"], "the imports")
        yield f"`{name}`, with a library of {LIBRARY_SIZE:,}", compared


def why_rows(campaigns: Mapping[int, Path], rounds: int) -> Iterator[Row]:
    tasks = {size: ledger_task(path, "why", "mira", "hope") for size, path in campaigns.items()}
    times = side_by_side({"imports": partial(run_process, *BARE_IMPORTS), **tasks}, rounds)
    small, large = campaigns
    yield "`why`", ratio(times[small], times["imports"], "the imports")
    yield f"`why` at {large:,}", ratio(times[large], times[small], f"itself at {small:,}")


def replay_rows(folder: Path, campaign: Path, size: int) -> Iterator[Row]:
    tasks = {
        "ours": replays.ours(campaign),
        "stock": replays.stock(folder, size),
        "bare": replays.bare(folder, size),
        "verify": replays.verifying(campaign),
    }
    times = side_by_side(tasks, 5)
    replay = f"Full replay of {size:,}"
    yield replay, ratio(times["ours"], times["stock"], "the stock replay")
    yield replay, ratio(times["ours"], times["bare"], "the bare replay")
    yield f"`verify` of {size:,}", ratio(times["verify"], times["stock"], "the stock replay")


def bulk_rows(folder: Path, size: int) -> Iterator[Row]:
    def task_on_new_campaign(command: str, count: int) -> Callable[[], object]:
        source = folder / f"{command}-{count}.txt"
        campaign = folder / "bulk.ledger"
        source.write_text(
            workload.campaign(count) if command == "play" else workload.spreadsheet(count)
        )

        def work() -> None:
            campaign.unlink(missing_ok=True)
            if command == "import":
                ledger_task(campaign, "new", "Bulk")()
            ledger_task(campaign, command, source)()

        return work

    for command in ("play", "import"):
        times = side_by_side(
            {count: task_on_new_campaign(command, count) for count in (size // 10, size)}, 3
        )
        rate = size / times[size]
        growth = times[size] / times[size // 10]
        yield (
            f"`{command}` of {size:,} lines",
            f"{rate:,.0f} lines a second, {growth:.1f}× the time of a tenth",
        )


def memory_rows(campaigns: Mapping[int, Path], lines: Mapping[str, list[object]]) -> Iterator[Row]:
    small, large = campaigns
    for name, words in lines.items():
        peaks = {size: peak_memory(path, *words) for size, path in campaigns.items()}
        yield (
            f"Memory of `{name}` at {large:,}",
            f"{peaks[large]:.0f} MiB, {peaks[large] / peaks[small]:.2f}× itself at {small:,}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--largest", type=int, default=1_000_000, help="entries in the largest campaign"
    )
    parser.add_argument("--rounds", type=int, default=31, help="runs of each command")
    options = parser.parse_args()
    if options.largest < 20_000:
        parser.error("--largest is at least 20000")
    large = options.largest
    middle = large // 10
    # Without bytecode, the bare imports would be slow, and every ratio would look too good.
    for package in (ledger, projections, click, eventsourcing, msgspec):
        compileall.compile_dir(package.__path__[0], quiet=1)
    compileall.compile_file(typing_extensions.__file__, quiet=1)
    print("| Work | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short = new_campaign(folder, 1000)
        long = new_campaign(folder, middle)
        longest = extended_copy(long, middle, large)
        export = ["export", folder / "out.jsonl", "--force"]
        parts = (
            command_rows({1000: short, large: longest}, options.rounds),
            fight_rows(folder, short, options.rounds),
            why_rows({1000: short, middle: long}, options.rounds),
            replay_rows(folder, long, middle),
            bulk_rows(folder, middle),
            memory_rows(
                {middle: long, large: longest},
                {"verify": ["verify"], "export": export, "stats": ["stats"]},
            ),
            memory_rows(
                {1000: short, middle: long},
                {
                    "log --json": ["log", "--json"],
                    "replay --json": ["replay", "--from=1", "--json"],
                },
            ),
        )
        for part in parts:
            for work, measured in part:
                print(f"| {work} | {measured} |", flush=True)


if __name__ == "__main__":
    main()
