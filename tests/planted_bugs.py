"""Plants bugs in a copy of the code, one at a time, to show that the tests catch each of them.

    python -m tests.planted_bugs            plant them all
    python -m tests.planted_bugs web bot    plant those whose file's path has one of these words
    python -m tests.planted_bugs --check    only check that every bug can still be planted

A control run comes first: with no bug planted, the same tests have to pass.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[1]


class Bug(NamedTuple):
    file: str  # under ledger/
    right: str  # this must be in the file exactly once
    wrong: str
    caught_by: str  # a file or a test, under tests/


DAGGERHEART = "games/daggerheart/rules"
BUGS = [
    # The games' rules
    Bug(
        f"{DAGGERHEART}/wounds.py",
        "damage >= thresholds.major",
        "damage > thresholds.major",
        f"{DAGGERHEART}/test_damage.py",
    ),
    Bug(
        f"{DAGGERHEART}/death.py",
        "command.mod <= level",
        "command.mod < level",
        f"{DAGGERHEART}/test_scars.py",
    ),
    Bug(
        f"{DAGGERHEART}/rests.py",
        "face + len(party) if is_long else face",
        "face + len(party)",
        f"{DAGGERHEART}/test_rests.py",
    ),
    Bug(
        f"{DAGGERHEART}/duality.py",
        "[max(terms,",
        "[min(terms,",
        f"{DAGGERHEART}/test_duality.py",
    ),
    Bug(
        "games/fallen_empire/rules/rolls.py",
        "deciding_face = min(faces)",
        "deciding_face = max(faces)",
        "games/fallen_empire/rules/test_rolls.py",
    ),
    Bug(
        "games/freedom_fantasies/rules/rolls.py",
        "elif total >= dc:",
        "elif total > dc:",
        "games/freedom_fantasies/rules/test_rolls.py",
    ),
    Bug(
        "games/jackrealms/state.py",
        "total + 10 <= BLACKJACK",
        "total + 10 < BLACKJACK",
        "games/jackrealms/rules/test_hands.py",
    ),
    # The engine
    Bug(
        "engine/write/time_travel.py",
        "base.pointers.undo, previous.n,",
        "previous.n, previous.n,",
        "engine/write/test_time_travel.py::test_undo_and_redo_work_as_in_an_editor",
    ),
    Bug(
        "engine/write/placement.py",
        "joined or isinstance(command, OnRecord)",
        "joined",
        "engine/write/test_time_travel.py::test_undo_passes_over_the_record",
    ),
    Bug(
        "engine/log/play_path.py",
        "self.revised.setdefault(step.n, (step, turn.n))",
        "self.revised[step.n] = (step, turn.n)",
        "engine/write/test_corrections.py::test_the_latest_correction_of_a_step_is_the_one_in_force",
    ),
    Bug(
        "engine/log/play_path.py",
        "if by > number",
        "if by < number",
        "engine/write/test_corrections.py::test_a_snapshot_from_before_a_strike_does_not_restore_it",
    ),
    Bug(
        "engine/proof/sealed_draws.py",
        "used.draw + 1, used.link",
        "used.draw + 2, used.link",
        "engine/proof/test_sealed_draws.py::test_a_players_export_verifies_alone_and_for_a_stranger",
    ),
    Bug(
        "core/envelope.py",
        "envelope.public, ())",
        "envelope.public, envelope.hidden)",
        "engine/test_secrets.py::test_no_secret_is_in_any_export_after_undos_and_corrections",
    ),
    Bug(
        "engine/write/seats.py",
        "depends_on_secret = step.hidden is not None",
        "depends_on_secret = False",
        "engine/write/test_seats.py::test_a_players_dry_run_at_an_adversary_gives_no_outcome",
    ),
    # The page
    Bug(
        "web/responses.py",
        "isinstance(refusal, Fault) and not seat.is_gm",
        "False",
        "web/test_storage_faults.py",
    ),
    Bug(
        "web/routes/area.py",
        "if not allowed:",
        "if False:",
        "web/test_server.py::test_a_player_acts_only_for_their_own_character",
    ),
    Bug(
        "web/connections.py",
        "call_later(IDLE_TIMEOUT_SECONDS,",
        "call_later(IDLE_TIMEOUT_SECONDS * 1000,",
        "web/test_connections.py",
    ),
    # The bot
    Bug(
        "bot/channel.py",
        "campaign.for_players()",
        "campaign",
        "bot/test_permissions.py::test_secrets_go_only_to_the_gm",
    ),
    Bug(
        "bot/channel.py",
        "else RETRY_SECONDS",
        "else 0",
        "bot/test_rate_limits.py::test_the_bot_pauses_between_attempts_while_it_is_rate_limited",
    ),
    Bug(
        "bot/on_command.py",
        "if not self._is_owner:",
        "if False:",
        "bot/test_permissions.py::test_nobody_else_can_act_or_open_a_file",
    ),
    # The importers
    Bug(
        "importers/sheets/dates.py",
        "date(1899, 12, 30)",
        "date(1899, 12, 31)",
        "importers/sheets/test_spreadsheets.py::test_a_day_is_the_same_session_however_it_is_spelled",
    ),
    Bug(
        "importers/reimport/plan.py",
        "or self._became_secret(index)",
        "or False",
        "importers/reimport/test_importing_again.py",
    ),
    Bug(
        "mechanics/row_matching.py",
        "CERTAIN = 40",
        "CERTAIN = 400",
        "importers/reimport/test_versions.py",
    ),
]


def reasons_it_cannot_be_planted(bug):
    source = ROOT / "ledger" / bug.file
    if not source.is_file():
        yield f"ledger/{bug.file} does not exist"
    elif (count := source.read_text("utf-8").count(bug.right)) != 1:
        yield f"ledger/{bug.file} has {bug.right!r} {count} times, and must have it once"
    test_file, _, test_name = bug.caught_by.partition("::")
    tests = ROOT / "tests" / test_file
    if not tests.is_file():
        yield f"tests/{test_file} does not exist"
    elif test_name and f"def {test_name}(" not in tests.read_text("utf-8"):
        yield f"tests/{test_file} has no {test_name}"


def copy_project(copy):
    ignored = shutil.ignore_patterns("__pycache__")
    for name in ("ledger", "projections", "tests", "docs", "fixtures"):
        shutil.copytree(ROOT / name, copy / name, ignore=ignored)
    shutil.copy(ROOT / "pyproject.toml", copy)


def run_tests(copy, tests):
    command = [sys.executable, "-m", "pytest", "-xq", *(f"tests/{test}" for test in tests)]
    environment = os.environ | {"PYTHONPATH": str(copy)}
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, encoding="utf-8")


def rewrite(path, text):
    # Python would reuse its bytecode for a change of the same length within the same second.
    later = path.stat().st_mtime + 1
    path.write_text(text, "utf-8")
    os.utime(path, (later, later))


def is_caught(copy, bug):
    path = copy / "ledger" / bug.file
    source = path.read_text("utf-8")
    rewrite(path, source.replace(bug.right, bug.wrong))
    try:
        return run_tests(copy, [bug.caught_by]).returncode == pytest.ExitCode.TESTS_FAILED
    finally:
        rewrite(path, source)


def plant(bugs):
    """Plant these bugs in turn in one copy, and return a sentence for each thing that is wrong."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        copy_project(copy)
        control = run_tests(copy, [bug.caught_by for bug in bugs])
        if control.returncode != pytest.ExitCode.OK:
            return [f"The tests fail with no bug planted.\n{control.stdout}{control.stderr}"]
        return [
            f"tests/{bug.caught_by} missed {bug.wrong!r} for {bug.right!r} in ledger/{bug.file}"
            for bug in bugs
            if not is_caught(copy, bug)
        ]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    bugs = [bug for bug in BUGS if any(word in bug.file for word in options.words)]
    if not bugs:
        return "No planted bug is in such a file."

    outdated = [reason for bug in bugs for reason in reasons_it_cannot_be_planted(bug)]
    if outdated:
        heading = "Nothing was run. Bring BUGS in tests/planted_bugs.py up to date:"
        return "\n  ".join([heading, *outdated])
    if options.check:
        print(f"planted bugs: all {len(bugs)} can be planted")
        return 0

    copies = min(os.cpu_count() or 1, len(bugs))
    shares = [bugs[start::copies] for start in range(copies)]
    with ThreadPoolExecutor(copies) as pool:
        failures = [failure for share in pool.map(plant, shares) for failure in share]
    if failures:
        return "\n".join(failures)
    print(f"planted bugs: the control passed, and all {len(bugs)} were caught")
    return 0


if __name__ == "__main__":
    sys.exit(main())
