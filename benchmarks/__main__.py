"""Prints each figure as a row of a Markdown table. docs/performance.md gives the method."""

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
FLOOR = [
    sys.executable,
    "-c",
    "import click, msgspec, eventsourcing.application, eventsourcing.sqlite",
]
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""
LISTINGS = 1_000
CHUNK = 100_000
Row = tuple[str, str]


def process(*words: object) -> None:
    subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, check=True)


def on(campaign: Path, *words: object) -> Callable[[], None]:
    return partial(process, *LEDGER, "-c", campaign, *words)


def peak_memory(campaign: Path, *words: object) -> float:
    """In MiB. A child's peak starts from its parent's size, so a bare interpreter launches it."""
    command = [sys.executable, "-S", "-c", LAUNCHER, *LEDGER, "-c", campaign, *words]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    ran = subprocess.run(list(map(str, command)), check=True, **pipes)
    return int(ran.stderr.split()[-1]) / 1024


def side_by_side(works: Mapping[object, Callable[[], object]], rounds: int) -> dict[object, float]:
    """Median seconds. The works take turns, so that a slow moment falls on all of them."""
    times: dict[object, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def against(seconds: float, other: float, name: str) -> str:
    return f"{seconds * 1000:.0f} ms, {seconds / other:.2f}× {name} ({other * 1000:.0f} ms)"


def build(folder: Path, size: int, start: tuple[Path, int] | None = None) -> Path:
    campaign, script = folder / f"{size}.ledger", folder / "script.play"
    if start:
        shutil.copy(start[0], campaign)
    else:
        script.write_text(workload.campaign(size))
        on(campaign, "play", script)()
    for done in range(start[1], size, CHUNK) if start else ():
        script.write_text(workload.play(min(CHUNK, size - done), seed=done))
        on(campaign, "play", script)()
    return campaign


def commands(campaigns: Mapping[int, Path], rounds: int) -> Iterator[Row]:
    def lines(size: int) -> dict[str, str]:
        return {
            "roll": "roll mira agility --vs 14",
            "undo": "undo",
            "status": "status",
            "status --at": f"status --at {size // 2 + 49}",
            "log --last 20": "log --last 20",
            "audit": f"audit {size // 2 + 49}",
        }

    works = {
        (name, size): on(path, *line.split())
        for size, path in campaigns.items()
        for name, line in lines(size).items()
    }
    times = side_by_side({"floor": partial(process, *FLOOR), **works}, rounds)
    small, large = campaigns
    for name in lines(small):
        yield f"`{name}`", against(times[name, small], times["floor"], "the imports")
    for name in lines(small):
        compared = against(times[name, large], times[name, small], f"itself at {small:,}")
        yield f"`{name}` at {large:,}", compared


def fighting(folder: Path, campaign: Path, rounds: int) -> Iterator[Row]:
    copy, library = folder / "fight.ledger", folder / "library.toml"
    shutil.copy(campaign, copy)
    library.write_text(workload.library(LISTINGS))
    on(copy, "library", "add", library)()
    for line in workload.FIGHT:
        on(copy, *shlex.split(line))()
    works = {"floor": partial(process, *FLOOR)}
    for name, line in workload.BLOWS.items():
        # Each is taken back, so that every round meets the same fight.
        works |= {name: on(copy, *shlex.split(line)), f"undo {name}": on(copy, "undo")}
    times = side_by_side(works, rounds)
    for name in workload.BLOWS:
        compared = against(times[name], times["floor"], "the imports")
        yield f"`{name}`, with a library of {LISTINGS:,}", compared


def asking_why(campaigns: Mapping[int, Path], rounds: int) -> Iterator[Row]:
    works = {size: on(path, "why", "mira", "hope") for size, path in campaigns.items()}
    times = side_by_side({"floor": partial(process, *FLOOR), **works}, rounds)
    small, large = campaigns
    yield "`why`", against(times[small], times["floor"], "the imports")
    yield f"`why` at {large:,}", against(times[large], times[small], f"itself at {small:,}")


def replaying(folder: Path, campaign: Path, size: int) -> Iterator[Row]:
    works = {
        "ours": replays.ours(campaign),
        "stock": replays.stock(folder, size),
        "bare": replays.bare(folder, size),
        "verify": replays.verifying(campaign),
    }
    times = side_by_side(works, 5)
    ours, stock, verify = times["ours"], times["stock"], times["verify"]
    yield (
        f"Full replay of {size:,}",
        f"{ours:.2f} s, {stock / ours:.1f}× as fast as stock ({stock:.2f} s); "
        f"{ours / times['bare']:.1f}× the time of bare ({times['bare']:.2f} s)",
    )
    yield (
        f"`verify` of {size:,}",
        f"{verify:.2f} s, {verify / stock:.2f}× the stock replay",
    )


def bulk(folder: Path, size: int) -> Iterator[Row]:
    def fresh(command: str, count: int) -> Callable[[], object]:
        source, campaign = folder / f"{command}-{count}.txt", folder / "bulk.ledger"
        source.write_text(
            workload.campaign(count) if command == "play" else workload.spreadsheet(count)
        )

        def work() -> None:
            campaign.unlink(missing_ok=True)
            if command == "import":
                on(campaign, "new", "Bulk")()
            on(campaign, command, source)()

        return work

    for command in ("play", "import"):
        times = side_by_side({count: fresh(command, count) for count in (size // 10, size)}, 3)
        rate, growth = size / times[size], times[size] / times[size // 10]
        yield (
            f"`{command}` of {size:,} lines",
            f"{rate:,.0f} lines a second, {growth:.1f}× the time of a tenth",
        )


def memory(campaigns: Mapping[int, Path], lines: Mapping[str, list[object]]) -> Iterator[Row]:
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
    large, middle = options.largest, options.largest // 10
    # Without bytecode, the yardstick would be slow and every ratio flattering.
    for package in (ledger, projections, click, eventsourcing, msgspec):
        compileall.compile_dir(package.__path__[0], quiet=1)
    compileall.compile_file(typing_extensions.__file__, quiet=1)
    print("| Work | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short, long = build(folder, 1000), build(folder, middle)
        longest = build(folder, large, (long, middle))
        export = ["export", folder / "out.jsonl", "--force"]
        parts = (
            commands({1000: short, large: longest}, options.rounds),
            fighting(folder, short, options.rounds),
            asking_why({1000: short, middle: long}, options.rounds),
            replaying(folder, long, middle),
            bulk(folder, middle),
            memory(
                {middle: long, large: longest},
                {"verify": ["verify"], "export": export, "stats": ["stats"]},
            ),
            memory(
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
