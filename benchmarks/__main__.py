"""Prints each ratio as a row of a Markdown table. docs/performance.md gives the method."""

import argparse
import compileall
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
LAUNCHER = (
    "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), "
    "0)[2].ru_maxrss)"
)
CHUNK = 100_000
Row = tuple[str, str, str, bool]


def process(*words: object) -> None:
    subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, check=True)


def on(campaign: Path, *words: object) -> Callable[[], None]:
    return partial(process, *LEDGER, "-c", campaign, *words)


def peak_memory(campaign: Path, *words: object) -> float:
    """In MiB. A child's peak starts from its parent's size, so a bare interpreter launches it."""
    command = [sys.executable, "-S", "-c", LAUNCHER, *LEDGER, "-c", campaign, *words]
    return int(subprocess.check_output(list(map(str, command))).split()[-1]) / 1024


def side_by_side(works: Mapping[object, Callable[[], object]], rounds: int) -> dict[object, float]:
    """Median seconds. The works take turns, so that a slow moment falls on all of them."""
    times: dict[object, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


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
        ratio = times[name, small] / times["floor"]
        yield (
            f"`{name}`",
            f"{times[name, small] * 1000:.0f} ms, {ratio:.2f}× the imports' "
            f"{times['floor'] * 1000:.0f} ms",
            "at most 1.5×",
            ratio <= 1.5,
        )
    for name in lines(small):
        ratio = times[name, large] / times[name, small]
        yield (
            f"`{name}` at {large:,}",
            f"{times[name, large] * 1000:.0f} ms, {ratio:.2f}× itself at {small:,}",
            "at most 1.15×",
            ratio <= 1.15,
        )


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
        "at least 4×",
        stock / ours >= 4,
    )
    yield (
        f"`verify` of {size:,}",
        f"{verify:.2f} s, {verify / stock:.2f}× the stock replay",
        "no slower",
        verify <= stock,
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
            "linear, 5,000 a second",
            rate >= 5000 and growth <= 11,
        )


def memory(folder: Path, campaigns: Mapping[int, Path]) -> Iterator[Row]:
    small, large = campaigns
    for name, words in {
        "verify": ["verify"],
        "export": ["export", folder / "out.jsonl", "--force"],
        "stats": ["stats"],
    }.items():
        peaks = {size: peak_memory(path, *words) for size, path in campaigns.items()}
        ratio = peaks[large] / peaks[small]
        yield (
            f"Memory of `{name}` at {large:,}",
            f"{peaks[large]:.0f} MiB, {ratio:.2f}× itself at {small:,}",
            "at most 1.5×",
            ratio <= 1.5,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--largest", type=int, default=1_000_000, help="entries in the largest campaign"
    )
    parser.add_argument("--rounds", type=int, default=31, help="runs of each command")
    options = parser.parse_args()
    large, middle = options.largest, options.largest // 10
    # Without bytecode, the yardstick would be slow and every ratio flattering.
    for package in (ledger, projections, click, eventsourcing, msgspec):
        compileall.compile_dir(package.__path__[0], quiet=1)
    compileall.compile_file(typing_extensions.__file__, quiet=1)
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sizes = {middle: build(folder, middle)}
        sizes[large] = build(folder, large, (sizes[middle], middle))
        parts = (
            commands({1000: build(folder, 1000), large: sizes[large]}, options.rounds),
            replaying(folder, sizes[middle], middle),
            bulk(folder, middle),
            memory(folder, sizes),
        )
        for part in parts:
            for work, measured, target, met in part:
                print(
                    f"| {work} | {measured} | {target} | {'yes' if met else '**no**'} |", flush=True
                )


main()
