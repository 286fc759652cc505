"""Tries the built program as a GM would, with no Python on its path and an empty home folder.

    python packaging/smoke_test.py dist/campaign-ledger [POSTGRES_URL]

It needs only the standard library, opens no real browser, and reaches no other computer.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, Request, build_opener

PATIENCE_SECONDS = 90
OTHER_GAMES = ("fallen-empire", "freedom-fantasies", "jackrealms", "other")
# Windows cannot start a program or a script without these.
SYSTEM_VARIABLES = ("SYSTEMROOT", "COMSPEC", "PATHEXT")
# A stand-in for the browser, which writes down its address and the library path that it was given.
POSIX_BROWSER = '#!/bin/sh\necho "$1 $LD_LIBRARY_PATH" >>"$HOME/opened"\n'
WINDOWS_BROWSER = '@>>"%USERPROFILE%\\opened" echo %1\n'
HOMEBREW = '[[weapon]]\nname = "Eel Spear"\ntrait = "agility"\nrange = "melee"\ndamage = "d8"\n'


def expect(words: str, text: str) -> None:
    if words not in " ".join(text.split()):
        sys.exit(f"Expected {words!r} in:\n{text[-3000:]}")


class Computer:
    """A home folder that has the program in it, and nothing else installed."""

    def __init__(self, built: Path, root: Path) -> None:
        self.home = root / "Zoë at home"
        self.temporary = root / "temporary"
        tools = root / "tools"
        for folder in (self.home, self.temporary, tools):
            folder.mkdir()
        self.program = shutil.copy(built, self.home)
        browser = tools / "browser.cmd"
        browser.write_text(WINDOWS_BROWSER if os.name == "nt" else POSIX_BROWSER, "ascii")
        browser.chmod(0o755)
        self.environment = {
            **{name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE"), str(self.home)),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temporary)),
            "PATH": str(tools),
            "BROWSER": str(browser),
            "LEDGER_HOME": str(root / "records"),
        }

    @contextmanager
    def started(self, *words: str, **variables: str) -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen(
            [self.program, *words],
            cwd=self.home,
            env=self.environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            except BaseException:
                _stop(process)
                raise

    def run(self, *words: str, says: str, code: int = 0, **variables: str) -> str:
        print("campaign-ledger", *(word for word in words if "://" not in word), flush=True)
        with self.started(*words, **variables) as process:
            output, _ = process.communicate(timeout=PATIENCE_SECONDS)
        expect(says, output)
        if process.returncode != code:
            sys.exit(f"It exited with {process.returncode}:\n{output}")
        return output

    def page_opened(self, number: int) -> str:
        """Wait until the browser has been opened this many times, and return its last address."""
        record = self.home / "opened"
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            text = record.read_text("utf-8") if record.exists() else ""
            if text.count("\n") >= number:
                address, *library_path = text.splitlines()[number - 1].split()
                if library_path:
                    sys.exit(f"The browser was given the program's libraries: {library_path}")
                return address
            time.sleep(0.1)
        sys.exit("No browser was opened.")


def _stop(process: subprocess.Popen[str]) -> None:
    """Stop the program. It is two processes: one unpacks the file, and the other does the work."""
    if os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], check=False)
    else:
        process.terminate()


def fetch(url: str, body: str | None = None, content_type: str = "text/plain") -> tuple[str, str]:
    """Get a page, or post to it. Return its address after any redirect, and its text."""
    headers = {"Origin": urljoin(url, "/").rstrip("/"), "Content-Type": content_type}
    request = Request(url, None if body is None else body.encode(), headers)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
        return response.url, response.read().decode()


def submit(url: str, **fields: str) -> tuple[str, str]:
    return fetch(url, urlencode(fields), "application/x-www-form-urlencoded")


def act(table: str, line: str) -> str:
    command = json.dumps({"id": uuid.uuid4().hex, "line": line})
    return fetch(f"{table}act", command, "application/json")[1]


def try_the_command_line(computer: Computer) -> None:
    run = computer.run
    run("--version", says="Campaign Ledger, version ")
    story = run("demo", says="Undid #10")
    expect(f".{os.sep}campaign-ledger", story.partition("Try:")[2])
    run("--help", says="luck Say who is luckiest")
    run("nonsense", says=f"Hint: .{os.sep}campaign-ledger", code=2)
    run("verify", says="No fault found")
    run("odds", "2d6", says="average 7")
    run("export", "log.jsonl", says="log.jsonl")
    run("verify", "log.jsonl", says="No fault found")
    run("export", "recap.html", says="recap.html")
    expect("Under the wheel", (computer.home / "recap.html").read_text("utf-8"))
    with zipfile.ZipFile(computer.home / "homebrew.zip", "w") as archive:
        archive.writestr("homebrew.toml", HOMEBREW)
    run("library", "add", "homebrew.zip", says="1 weapon")
    run("library", "applied", says="in full")
    for game in OTHER_GAMES:
        run("demo", "--game", game, says="Undid #")
    # The command loads discord.py, then looks for its campaign, and only then would connect.
    words = ("-c", "missing.ledger", "discord")
    run(*words, says="missing.ledger", code=1, LEDGER_DISCORD_TOKEN="made-up")


def try_the_page(computer: Computer) -> None:
    print("campaign-ledger, with no arguments", flush=True)
    with computer.started() as process:
        home = computer.page_opened(1)
        expect("Your campaigns", fetch(home)[1])
        table, page = submit(f"{home}new", name="Smoke", game="daggerheart")
        expect("Smoke", page)
        files = re.findall(r'(?:href|src)="([^"]*static/[^"]+)"', page)
        if not (files and all(fetch(urljoin(table, file))[1] for file in files)):
            sys.exit(f"The page lacks its styles and scripts: {files}")
        expect("Mira joins", act(table, "add Mira --class ranger"))
        expect("Mira rolls Agility", act(table, "roll mira agility --vs 12"))
        # The page has a second process work out the odds.
        expect("average 7", act(table, "odds 2d6"))
        expect("Witherwild Demo", submit(f"{home}demo")[1])
        computer.run(says="running already")
        expect(home, computer.page_opened(2))
        submit(f"{home}quit")
        output, _ = process.communicate(timeout=PATIENCE_SECONDS)
    if process.returncode or "Traceback" in output:
        sys.exit(f"After Quit, it exited with {process.returncode}:\n{output}")
    computer.run("-c", str(Path("Campaign Ledger", "smoke.ledger")), "log", says="Mira rolls")


def try_a_failed_start(computer: Computer) -> None:
    folder = computer.home / "Campaign Ledger"
    folder.touch()
    computer.run(says="cannot be made", code=1)
    folder.unlink()


def main(program: str, database: str = "") -> None:
    with tempfile.TemporaryDirectory() as root:
        computer = Computer(Path(program), Path(root).resolve())
        try_the_command_line(computer)
        if database:
            computer.run("-c", database, "demo", says="Undid #10")
        try_a_failed_start(computer)
        try_the_page(computer)
        if left := list(computer.temporary.iterdir()):
            sys.exit(f"The program left temporary files: {left}")
    print("The built program works.")


if __name__ == "__main__":
    main(*sys.argv[1:])
