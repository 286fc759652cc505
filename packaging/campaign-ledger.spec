# Builds dist/campaign-ledger: one file that needs no Python. docs/install.md has the command.
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

ROOT = Path(SPECPATH).parent
PACKAGES = ("ledger", "projections")
EXTRAS = {"discord": "discord.py", "psycopg": "psycopg"}

for module, package in EXTRAS.items():
    if not find_spec(module):
        sys.exit(f"{package} is not installed. Build with the command in docs/install.md.")

# Commands, queries, games and rules are imported by name, where PyInstaller cannot see them.
modules = ["ledger_demos"]
data = [(str(path), "ledger_demos") for path in ROOT.glob("fixtures/demos/*.play")]
for package in PACKAGES:
    for path in sorted((ROOT / package).rglob("*")):
        relative = path.relative_to(ROOT)
        if path.suffix == ".py":
            modules.append(".".join(relative.with_suffix("").parts).removesuffix(".__init__"))
        elif path.is_file() and "__pycache__" not in relative.parts:
            data.append((str(path), str(relative.parent)))

# `--version` reads the metadata, and the libraries' licences are in theirs.
for package in ("campaign-ledger", "certifi", *EXTRAS.values()):
    data += copy_metadata(package, recursive=True)

analysis = Analysis(
    [str(ROOT / "packaging" / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=modules,
    datas=data,
    # Libraries import these only if they are there. Every start would have to unpack them.
    excludes=[
        *("PIL", "lxml", "numpy", "pandas", "pydantic", "pygments", "rich", "yaml"),
        *("_pytest", "hypothesis", "mypy", "pytest", "setuptools"),
        *("httptools", "uvloop", "watchfiles", "websockets"),
        *("curses", "readline", "tkinter"),
    ],
    # A command's help is its docstring, which any optimizing would risk.
    optimize=0,
)

EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    analysis.binaries,
    analysis.datas,
    name="campaign-ledger",
    # The same file is the command line. After a double click, Windows and macOS open a terminal.
    console=True,
    # Virus scanners distrust a program that UPX has packed.
    upx=False,
)
