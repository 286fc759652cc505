"""Works out what to type to run this program again, since `ledger` may not be on the path."""

import os
import re
import shutil
import sys
from pathlib import Path

from ledger.core.text import quoted

# The names that an install gives to the program. The first is the one that hints and help use.
SCRIPTS = ("ledger", "campaign-ledger")
# The word `ledger` where it starts a command: not "the ledger", and not part of a file's name.
COMMAND_START = r"(?<![^\s(`])(?<!\b[Tt]he )(?<!\b[Aa] )ledger(?= [a-z-])"


def program_name() -> str:
    """Return the words that start this program, from the same terminal and folder."""
    started = Path(sys.argv[0])
    if getattr(sys, "frozen", False):
        return _words_for(Path(sys.executable))
    if started.stem in SCRIPTS:
        return _words_for(started)
    if started.parts[-2:] == ("ledger", "__main__.py"):
        return f"{_words_for(Path(sys.executable))} -m ledger"
    # Another program has called this one's code.
    return SCRIPTS[0]


def renamed(hint: str) -> str:
    """Return a hint with this program's name at the start of each of its commands."""
    # What is in quotes is the user's own text, such as a file's name.
    return re.sub(f'("[^"]*")|{COMMAND_START}', lambda found: found[1] or program_name(), hint)


def _words_for(program: Path) -> str:
    name = program.name.removesuffix(".exe")
    if _is_on_the_path(name, program):
        # uv sets this variable, and extends the path only for the program that it runs.
        if "UV" not in os.environ:
            return quoted(name)
        if Path(sys.prefix) == Path.cwd() / ".venv":
            return f"uv run {name}"
    return _typed_path(program.absolute())


def _is_on_the_path(name: str, program: Path) -> bool:
    found = shutil.which(name)
    # Windows also finds a program in the current folder, where PowerShell does not look.
    if not (found and Path(found).is_absolute()):
        return False
    # A link to the program will do. But every environment's Python is a link to the same file.
    candidates = (
        [Path(found)] if name.startswith("python") else [Path(found), Path(found).resolve()]
    )
    return any(path.parent == program.parent for path in candidates)


def _typed_path(program: Path) -> str:
    path = str(program)
    if program.is_relative_to(Path.cwd()):
        path = f"{os.curdir}{os.sep}{program.relative_to(Path.cwd())}"
    if sys.platform != "win32":
        return quoted(path)
    if " " not in path:
        return path
    # PowerShell runs a quoted path only after an &. The older cmd is known by its PROMPT.
    return f'"{path}"' if "PROMPT" in os.environ else f'& "{path}"'
