"""Plants bugs in a copy of the code, one at a time, to show that the tests catch each.

python -m tests.planted_bugs
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.driver import ROOT

DAGGERHEART = "games/daggerheart/rules"
BUGS = [
    (
        "daggerheart",
        f"{DAGGERHEART}/damage.py",
        "damage >= thresholds.major",
        "damage > thresholds.major",
    ),
    ("daggerheart", f"{DAGGERHEART}/death.py", "command.mod <= level", "command.mod < level"),
    ("daggerheart", f"{DAGGERHEART}/rests.py", "face + len(party) * long", "face + len(party)"),
    ("daggerheart", f"{DAGGERHEART}/duality.py", "[max(added,", "[min(added,"),
    ("games", "games/fallen_empire/rules/rolls.py", "else min(faces)", "else max(faces)"),
    ("games", "games/jackrealms/state.py", "total + 10 <= BLACKJACK", "total + 10 < BLACKJACK"),
    (
        "engine",
        "engine/travel.py",
        "base, base.pointers.undo, previous.n,",
        "base, previous.n, previous.n,",
    ),
    (
        "engine",
        "engine/play_path.py",
        "self.revised.setdefault(step.n, (step, turn.n))",
        "self.revised[step.n] = (step, turn.n)",
    ),
    ("engine", "engine/timeline.py", "if by > number", "if by < number"),
    ("engine", "engine/seals.py", "used.draw + 1, used.link", "used.draw + 2, used.link"),
    (
        "engine",
        "core/envelope.py",
        "envelope.public, ()) if envelope.hidden",
        "envelope.public, ()) if not envelope.hidden",
    ),
    (
        "engine",
        "engine/pointers.py",
        "joined or isinstance(command, OnRecord)",
        "joined",
    ),
]


def is_caught(tests, file, right, wrong):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("ledger", "projections", "tests", "docs", "fixtures"):
            shutil.copytree(
                ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__")
            )
        target = Path(folder, "ledger", file)
        source = target.read_text("utf-8")
        assert source.count(right) == 1, f"{file} no longer has {right!r} once"
        target.write_text(source.replace(right, wrong), "utf-8")
        command = [sys.executable, "-m", "pytest", "-xq", f"tests/{tests}"]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | {"PYTHONPATH": folder}, capture_output=True
        )
        return done.returncode == 1


if __name__ == "__main__":
    missed = [bug for bug in BUGS if not is_caught(*bug)]
    print(f"planted bugs: {len(BUGS) - len(missed)} of {len(BUGS)} caught", *missed, sep="\n")
    sys.exit(bool(missed))
