"""Plants bugs in a copy of the code, one at a time, to show that the tests catch each.

A control run comes first: with no bug planted, the same tests have to pass.

python -m tests.planted_bugs
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

from tests.support.driver import ROOT

PASSED, FAILED = 0, 1


class Bug(NamedTuple):
    file: str
    right: str
    wrong: str


DAGGERHEART = "games/daggerheart/rules"
# The bugs that each test, or file of tests, has to catch.
BUGS = {
    "games/daggerheart/test_rules.py": [
        Bug(f"{DAGGERHEART}/damage.py", "damage >= thresholds.major", "damage > thresholds.major"),
        Bug(f"{DAGGERHEART}/death.py", "command.mod <= level", "command.mod < level"),
        Bug(f"{DAGGERHEART}/rests.py", "face + len(party) * long", "face + len(party)"),
        Bug(f"{DAGGERHEART}/duality.py", "[max(added,", "[min(added,"),
    ],
    "games/fallen_empire/test_rules.py": [
        Bug("games/fallen_empire/rules/rolls.py", "else min(faces)", "else max(faces)")
    ],
    "games/freedom_fantasies/test_rules.py": [
        Bug("games/freedom_fantasies/rules/rolls.py", "if total >= dc else", "if total > dc else")
    ],
    "games/jackrealms/test_rules.py": [
        Bug("games/jackrealms/state.py", "total + 10 <= BLACKJACK", "total + 10 < BLACKJACK")
    ],
    "engine/write/test_time_travel.py::test_undo_and_redo_work_as_in_an_editor": [
        Bug(
            "engine/write/time_travel.py",
            "base.pointers.undo, previous.n,",
            "previous.n, previous.n,",
        )
    ],
    "engine/write/test_time_travel.py::test_undo_passes_over_the_record": [
        Bug("engine/write/placement.py", "joined or isinstance(command, OnRecord)", "joined")
    ],
    "engine/write/test_corrections.py::test_the_latest_correction_of_a_step_is_the_one_in_force": [
        Bug(
            "engine/log/play_path.py",
            "self.revised.setdefault(step.n, (step, turn.n))",
            "self.revised[step.n] = (step, turn.n)",
        )
    ],
    "engine/write/test_corrections.py::test_a_snapshot_from_before_a_strike_does_not_restore_it": [
        Bug("engine/log/timeline.py", "if by > number", "if by < number")
    ],
    "engine/proof/test_seals.py::test_a_players_export_verifies_alone_and_for_a_stranger": [
        Bug("engine/proof/seals.py", "used.draw + 1, used.link", "used.draw + 2, used.link")
    ],
    "engine/test_secrets.py::test_no_secret_is_in_any_export_after_undos_and_corrections": [
        Bug("core/envelope.py", "envelope.public, ())", "envelope.public, envelope.hidden)")
    ],
    "engine/write/test_seats.py::test_a_players_dry_run_at_an_adversary_gives_no_outcome": [
        Bug("engine/write/seats.py", "aimed = step.hidden is not None", "aimed = False")
    ],
}


def run(copy, *tests):
    command = [sys.executable, "-m", "pytest", "-xq", *(f"tests/{each}" for each in tests)]
    return subprocess.run(
        command, cwd=copy, env=os.environ | {"PYTHONPATH": copy}, capture_output=True, text=True
    )


def rewrite(path, text):
    path.write_text(text, "utf-8")
    # Python would miss a change of the same length within the same second.
    Path(cache_from_source(path)).unlink(missing_ok=True)


def is_caught(copy, tests, bug):
    target = Path(copy, "ledger", bug.file)
    source = target.read_text("utf-8")
    rewrite(target, source.replace(bug.right, bug.wrong))
    try:
        return run(copy, tests).returncode == FAILED
    finally:
        rewrite(target, source)


def main():
    planted = [(tests, bug) for tests, bugs in BUGS.items() for bug in bugs]
    for _, bug in planted:
        if (ROOT / "ledger" / bug.file).read_text("utf-8").count(bug.right) != 1:
            return f"{bug.file} no longer has {bug.right!r} once"
    with tempfile.TemporaryDirectory() as copy:
        for name in ("ledger", "projections", "tests", "docs", "fixtures"):
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, Path(copy, name), ignore=ignored)
        if (control := run(copy, *BUGS)).returncode != PASSED:
            return f"The tests fail with no bug planted.\n{control.stdout}{control.stderr}"
        missed = [bug for tests, bug in planted if not is_caught(copy, tests, bug)]
    caught = len(planted) - len(missed)
    print(f"planted bugs: the control passed, {caught} of {len(planted)} caught", *missed, sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
