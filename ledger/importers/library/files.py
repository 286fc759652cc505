"""The files that a path stands for: itself, or those in a folder or a zip."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import counted
from ledger.importers import file_kinds
from ledger.kit.importing.budget import NARROWER

FILE_BYTES = 8 * 2**20
ALL_BYTES = 64 * 2**20
MOST_FILES = 20_000
MOST_READ = 6_000
SUFFIXES = (".csv", ".tsv", ".json", ".toml")
PASSED_OVER = (".git", "node_modules", "__MACOSX")
# Other tools keep stat blocks in these, so the report says that they were left.
UNREAD_FORMATS = {
    **dict.fromkeys(file_kinds.MARKDOWN, "Markdown"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "workbook"),
    ".ldb": "LevelDB",
    ".pdf": "PDF",
    ".zip": "zip",
}
PAPERWORK = ("readme", "license", "licence", "changelog", "contributing")
UNSOUND = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class File(NamedTuple):
    name: str  # from the folder or zip that was given, as in "srd.zip/json/armor.json"
    data: bytes  # cut off just past the limit
    among_others: bool = False
    left_because: str = ""  # set if it stands for the files of a folder that were not opened


class Member(NamedTuple):
    path: str
    open: Callable[[], IO[bytes]]


def files_at(path: Path) -> Iterator[File]:
    try:
        if path.is_dir():
            yield from _read(path.resolve().name, _in_folder(path))
            return
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
            is_zip = data.startswith(file_kinds.ZIP) and path.suffix.lower() not in UNREAD_FORMATS
            if not (is_zip or path.suffix.lower() == ".zip"):
                yield File(path.name, data)
            elif path.stat().st_size > limits.FILE_BYTES:
                raise Refusal(
                    f"{path} is over the limit of {limits.FILE_BYTES >> 20} MiB.", NARROWER
                )
            else:
                yield from _in_zip(path.name, file)
    except OSError as error:
        cause = f"{error.filename or path} cannot be read: {error.strerror or error}."
        raise Refusal(cause, "Check the path.") from None


def _in_folder(folder: Path) -> list[Member]:
    found, seen = [], 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if each not in PASSED_OVER]
        _require_few(str(folder), seen := seen + len(names) + len(folders))
        # Reading a pipe or a device might never end.
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            found.append(Member(path.relative_to(folder).as_posix(), partial(_opened, path)))
    return found


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(name: str, file: IO[bytes]) -> Iterator[File]:
    _require_few(name, file_kinds.files_in_zip(file))
    try:
        with zipfile.ZipFile(file) as archive:
            parts = archive.infolist()
            # Other methods unpack a whole block at once, however large it turns out to be.
            if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
                raise NotImplementedError("it is packed in an unusual way")
            members = [Member(part.filename, partial(archive.open, part)) for part in parts]
            yield from _read(name, members)
    except UNSOUND as error:
        reason = "it needs a password" if "encrypted" in str(error) else error
        raise Refusal(
            f"{name} is not a readable zip: {reason}.", "Download it again, or unpack it first."
        ) from None


def _require_few(name: str, count: int) -> None:
    if count > MOST_FILES:
        raise Refusal(f"{name} holds over {MOST_FILES:,} files.", NARROWER)


def _read(name: str, members: list[Member]) -> Iterator[File]:
    """Later files outrank earlier ones: by path, with JSON after CSV and homebrew last."""
    room = ALL_BYTES
    wanted: list[tuple[bool, str, Member]] = []
    unread: Counter[str] = Counter()
    for member in members:
        path = PurePosixPath(member.path.replace("\\", "/"))
        suffix = path.suffix.lower()
        if path.name.startswith("._") or not set(path.parts).isdisjoint(PASSED_OVER):
            continue
        if suffix in SUFFIXES:
            wanted.append((suffix == ".toml", str(path), member))
        elif suffix in UNREAD_FORMATS and path.stem.lower() not in PAPERWORK:
            unread[UNREAD_FORMATS[suffix]] += 1
    if len(wanted) > MOST_READ:
        raise Refusal(f"{name} holds over {MOST_READ:,} files of JSON, CSV and TOML.", NARROWER)
    for format, count in unread.most_common():
        reason = f"it has {counted(count, f'{format} file')}, which the library does not read"
        yield File(name, b"", among_others=True, left_because=reason)
    for _, inner, member in sorted(wanted, key=lambda each: each[:2]):
        with member.open() as file:
            data = file.read(FILE_BYTES + 1)
        if (room := room - len(data)) < 0:
            cause = f"{name} holds over {ALL_BYTES >> 20} MiB of JSON, CSV and TOML."
            raise Refusal(cause, NARROWER)
        yield File(f"{name}/{inner}", data, among_others=True)
