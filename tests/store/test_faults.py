"""Real processes and files: killed, starved of disk, copied, flipped and cut short."""

import contextlib
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.support.driver import Driver, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

LINES = 1500
BULK = {
    "play": ("bulk.play", "roll mira\n" * LINES),
    "import": ("bulk.csv", "Who,Total\n" + "".join(f"A,{at}\n" for at in range(LINES))),
}


@pytest.fixture(autouse=True)
def _on_a_real_disk():
    """Other tests may run on a RAM disk, where a commit is too quick to be interrupted."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


@pytest.mark.no_cover
def test_an_acknowledged_entry_survives_a_kill_at_any_moment(kept, rounds):
    chance = random.Random(0)
    for _ in range(4 * rounds):
        with Path(write("typed.txt", "roll mira\n" * 2000)).open("rb") as typed:
            shell = kept.process("shell", stdin=typed)
        first = shell.stdout.readline()
        time.sleep(chance.random() * 0.05)
        shell.kill()
        acknowledged = int(re.findall(r"#(\d+) Mira", first + shell.communicate()[0])[-1])
        assert kept.json("verify")["entries"] - acknowledged in (0, 1)


def _signalled(table, command, sign, wait):
    process = table.process(command, write(*BULK[command]))
    wait(process)
    process.send_signal(sign)
    return process.communicate()[0]


@pytest.mark.no_cover
@pytest.mark.slow
@pytest.mark.parametrize("command", BULK)
def test_bulk_work_that_is_killed_is_all_there_or_not_at_all(table, command, rounds):
    chance, journal, midway = random.Random(0), Path("copy.ledger-journal"), 0

    def until_it_commits(process):
        while process.poll() is None and not journal.exists():
            pass
        time.sleep(chance.random() * 0.004)

    for at in range(4 * rounds):
        copy = Driver(shutil.copy(table.location, "copy.ledger"))
        _signalled(
            copy,
            command,
            signal.SIGKILL,
            until_it_commits if at % 2 else lambda _: time.sleep(chance.random() * 0.4),
        )
        midway += journal.exists()
        assert copy.json("verify")["entries"] in (4, 4 + LINES)
        assert copy.given("note still writable")["session"] == 1
    print(f"{command}: {4 * rounds} kills, {midway} of them inside the commit")


@pytest.mark.slow
def test_ctrl_c_leaves_the_campaign_as_it_was(table):
    process = table.process("play", "-", stdin=subprocess.PIPE)
    # The pipe is smaller than this, so once it is written the command has begun.
    process.stdin.write("roll mira\n" * 200_000)
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    said = process.communicate()[0]
    assert (process.returncode, "Traceback" in said, table["entry"]) == (130, False, 4)


@pytest.mark.no_cover
@pytest.mark.parametrize(
    "words",
    [
        ("play", "bulk.play"),
        ("import", "bulk.csv"),
        ("backup", "b.ledger"),
        ("export", "e.jsonl"),
        ("note", "x" * 9000),
    ],
    ids=lambda words: words[0],
)
def test_a_full_disk_is_a_refusal_with_nothing_lost(table, words, monkeypatch):
    import resource

    # Python would save its bytecode cut short at the limit, and every later import would fail.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name, text in BULK.values():
        write(name, text)
    room = Path(table.location).stat().st_size if words[0] not in ("backup", "export") else 1024
    files = set(Path().iterdir())
    process = table.process(
        *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert "disk" in process.communicate()[0]
    assert (process.returncode, table.json("verify")["entries"], set(Path().iterdir())) == (
        1,
        4,
        files,
    )


def test_the_one_file_copied_while_a_shell_is_open_has_every_entry(table):
    shell = table.process("shell", stdin=subprocess.PIPE)
    for number in range(5, 10):
        print("note more", file=shell.stdin, flush=True)
        assert shell.stdout.readline().startswith(f"#{number} ")
        assert (
            Driver(shutil.copy(table.location, "copy.ledger")).json("verify")["entries"] == number
        )
    shell.communicate()


@pytest.mark.slow
def test_a_backup_taken_while_others_write_is_whole(table):
    with Path(write("typed.txt", "roll mira\n" * 300)).open("rb") as typed:
        shell = table.process("shell", stdin=typed, stdout=subprocess.DEVNULL)
    counts = []
    while shell.poll() is None:
        name = f"{len(counts)}.bak"
        counts.append(
            (table.json(f"backup {name}")["entries"], Driver(name).json("verify")["entries"])
        )
    assert counts
    assert all(copied == verified for copied, verified in counts)


@pytest.fixture
def night():
    table = Driver().given("demo", "note " + "long " * 900, *["roll mira"] * 10, "dispute 100 hm")
    return table, Path(table.location).read_bytes()


READINGS = (
    "status --json",
    "status --at 50 --json",
    "log --all",
    "audit 44",
    "audit 89",
    "replay --session 2",
    "stats --json",
    "receipt",
)


def _judge(table, data, expected):
    """Harmless or reported, never a wrong answer. Returns whether it was reported."""
    Path(table.location).write_bytes(data)
    results = [table.run(line) for line in READINGS]
    for line, result, right in zip(READINGS, results, expected, strict=True):
        assert result == right or (result.code == 1 and "Error:" in result.err), line
    return results != expected


@pytest.mark.slow
def test_a_flipped_byte_is_harmless_or_reported(night, rounds):
    table, data = night
    chance, expected = random.Random(0), [table.run(line) for line in READINGS]
    # Most of a file is entries. Page headers and the keys of rows are where a flip could hide.
    keys = [
        match.start() + at
        for match in re.finditer(rb"entries|commits|about/|sessions|snapshots/", data)
        for at in range(-6, 10)
    ]
    heads = [page + at for page in range(0, len(data), 4096) for at in range(24 if page else 124)]
    places = [
        chance.choice(pool) for pool in (range(len(data)), keys, heads) for _ in range(25 * rounds)
    ]
    flips = (
        data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :] for at in places
    )
    reported = sum(_judge(table, flipped, expected) for flipped in flips)
    print(f"{len(places)} flips, {reported} reported")
    assert reported


@pytest.mark.slow
def test_a_file_cut_short_is_reported_and_recovers_what_is_left(night, rounds):
    table, data = night
    chance, expected = random.Random(0), [table.run(line) for line in READINGS]
    lines = [
        line
        for (line,) in table.sql(
            "SELECT state FROM stored_events WHERE originator_id = 'entries' ORDER BY "
            "originator_version"
        )
    ]
    for at, size in enumerate(chance.sample(range(len(data)), 15 * rounds)):
        _judge(table, data[:size], expected)
        surviving = next(
            (count for count, line in enumerate(lines) if line in data and line not in data[:size]),
            len(lines),
        )
        if table.run(f"recover {at}.saved").code:
            assert surviving == 0
        else:
            # An entry that spans pages cannot be looked for above, so it may be the first one lost.
            saved = Driver(f"{at}.saved").json("verify")["entries"]
            assert saved >= surviving or lines[saved] not in data


@pytest.mark.parametrize(
    ("harm", "first_bad"),
    [
        (
            "UPDATE stored_events SET state = replace(state, 'Bram', "
            "'Brom') WHERE originator_version = 44",
            44,
        ),
        (
            "DELETE FROM stored_events WHERE originator_id = 'entries' AND originator_version = 60",
            60,
        ),
        (
            "DELETE FROM stored_events WHERE originator_id = 'entries' AND originator_version = "
            "108",
            108,
        ),
    ],
)
def test_verify_names_the_first_bad_entry_and_recover_saves_all_before_it(night, harm, first_bad):
    table, _ = night
    before = table.json(f"status --at {first_bad - 1}")
    table.sql(harm)
    assert f"entry #{first_bad} " in table.run("verify").said
    assert table.json("recover saved.ledger")["entries"] == first_bad - 1
    assert Driver("saved.ledger").json("status") == before
