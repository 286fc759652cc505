"""Our own parsers, given mangled input in a process with a cap on time and memory."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engine.proof.test_sealed_draws import forged
from tests.games.daggerheart.importers.foundry import test_actor
from tests.importers.foundry_chat import test_logs
from tests.importers.roll20_chat import test_pasted_text
from tests.importers.sheets import test_spreadsheets
from tests.support.driver import ROOT, Driver, ledger, read
from tests.support.systems import IS_WINDOWS

ROUNDS = 150 * int(os.environ.get("LEDGER_TEST_FAULTS", "1"))
SPLICES = [
    b"9" * 5000,
    b"-1",
    b"0",
    b"[" * 3000,
    b'"',
    b"'",
    b"\0",
    b"\xff",
    b"\n",
    b"d",
    b"#",
    b"=",
    b",",
    b" --",
    b"1e999",
    "٣²".encode(),
    b"null",
    b"{}",
    b" " * 3000,
]
ODD_VALUES = [None, -1, 0, 1, 5, 2**62, 10**30, "", "x", "00" * 32, [], [1], [[]], {}, True, 1.5]


def mangled(data, chance):
    for _ in range(chance.randint(1, 3)):
        at, start = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        piece = chance.choice([chance.choice(SPLICES), data[start : start + 12], b""])
        data = data[:at] + piece + data[at + chance.choice([0, 1, 8]) :]
    return data


def bend(node, chance):
    """Change one value somewhere in a JSON document."""
    key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if node[key] and isinstance(node[key], dict | list) and chance.random() < 0.8:
        bend(node[key], chance)
    else:
        node[key] = chance.choice(ODD_VALUES)


def cases(kind, chance):
    table = Driver().given(
        "demo",
        "roll mira",
        "reroll both",
        "dice d6 --secret",
        "export seed.jsonl --gm",
        "export open.jsonl",
    )
    lines, demos = (
        read("open.jsonl").splitlines(),
        [path.read_bytes() for path in sorted(ROOT.glob("fixtures/demos/*.play"))],
    )
    actor = read(test_actor.actor(test_actor.RANGER, test_actor.COAT))
    log = json.dumps(test_logs.LOG)
    files = {
        "a.csv": test_spreadsheets.SHEET,
        "a.txt": test_pasted_text.CHAT,
        "a.db": log,
        "a.json": actor,
        "a.toml": '[A]\nhp = 6\nthresholds = "7/14"\ntraits = { agility = 2 }',
    }
    for _ in range(ROUNDS):
        if kind == "dice":
            yield table.run(
                [
                    "dice",
                    "--dry-run",
                    "--",
                    mangled(b"4d6kh3+2d%-1", chance).decode(errors="surrogateescape"),
                ]
            )
        elif kind == "scripts":
            Path("a.play").write_bytes(mangled(chance.choice(demos), chance))
            yield ledger("play a.play --dry-run --verbose", "new.ledger")
        elif kind == "imports":
            name = chance.choice(list(files))
            data = mangled(files[name].encode(), chance)
            if name in ("a.db", "a.json") and chance.random() < 0.7:
                bend(document := json.loads(files[name]), chance)
                data = json.dumps(document).encode()
            Path(name).write_bytes(data)
            yield table.run(f"import {name} --dry-run")
        else:
            bent = forged(lines, chance.randint(1, len(lines)), lambda entry: bend(entry, chance))
            Path("a.jsonl").write_bytes(
                "\n".join(bent).encode()
                if chance.random() < 0.8
                else mangled(Path("seed.jsonl").read_bytes(), chance)
            )
            yield ledger("verify a.jsonl")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
@pytest.mark.no_cover  # measuring would use up the process's allowance of time
@pytest.mark.parametrize(
    "kind",
    [
        "dice",
        pytest.param("scripts", marks=pytest.mark.slow),
        pytest.param("exports", marks=pytest.mark.slow),
        pytest.param("imports", marks=pytest.mark.slow),
    ],
)
def test_mangled_input_is_accepted_or_refused_and_never_crashes(kind):
    done = subprocess.run(
        [sys.executable, "-m", "tests.test_fuzz", kind],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert int(done.stdout) > 0


if __name__ == "__main__":
    if not IS_WINDOWS:
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (ROUNDS // 2, ROUNDS // 2))
    print(sum(result.code != 0 for result in cases(sys.argv[1], random.Random(0))))
