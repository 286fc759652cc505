"""Reads the bytes of a library file, or of each such file in a folder or a zip."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ledger.core import limits
from ledger.core.refusals import Refusal, file_advice
from ledger.core.text import counted
from ledger.importers import file_kinds
from ledger.kit.importing.budget import GIVE_FEWER_FILES

FILE_BYTES = 8 * 2**20
# These three limit one folder or zip.
ALL_BYTES = 64 * 2**20
MOST_FILES = 20_000
MOST_FILES_READ = 6_000

SUFFIXES = (".csv", ".tsv", ".json", ".toml")
IGNORED_FOLDERS = (".git", "node_modules", "__MACOSX")
# Other tools keep stat blocks in these formats, so the report says that they were skipped.
UNREAD_FORMATS = {
    **dict.fromkeys(file_kinds.MARKDOWN, "Markdown"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "workbook"),
    ".ldb": "LevelDB",
    ".pdf": "PDF",
    ".zip": "zip",
}
# Every download has files of these names, so the report does not mention them.
PROJECT_FILES = ("readme", "license", "licence", "changelog", "contributing")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class File(NamedTuple):
    name: str  # starting at the folder or zip that was given, as in "srd.zip/json/armor.json"
    data: bytes  # cut off just past `FILE_BYTES`
    among_others: bool = False  # whether it is in a folder or a zip
    skip_reason: str = ""  # set on a placeholder that reports files that were not opened


class Member(NamedTuple):
    """A file in a folder or a zip, not yet opened."""

    path: str
    open: Callable[[], IO[bytes]]


def files_at(path: Path) -> Iterator[File]:
    try:
        if path.is_dir():
            yield from _read_members(path.resolve().name, _folder_members(path))
            return
        suffix = path.suffix.lower()
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
            # A workbook is a zip too, but it is not unpacked.
            looks_zipped = data.startswith(file_kinds.ZIP) and suffix not in UNREAD_FORMATS
            if suffix != ".zip" and not looks_zipped:
                yield File(path.name, data)
            elif path.stat().st_size > limits.FILE_BYTES:
                cause = f"{path} is over the limit of {limits.FILE_BYTES >> 20} MiB."
                raise Refusal(cause, GIVE_FEWER_FILES)
            else:
                yield from _read_zip(path.name, file)
    except OSError as error:
        cause = f"{error.filename or path} cannot be read: {error.strerror or error}."
        raise Refusal(cause, file_advice(error, "Check the path.")) from None


def _folder_members(folder: Path) -> list[Member]:
    members = []
    count = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if name not in IGNORED_FOLDERS]
        count += len(names) + len(subfolders)
        _require_few_files(str(folder), count)
        for name in names:
            path = Path(parent, name)
            # Reading a pipe or a device might never end.
            if path.is_file():
                members.append(Member(path.relative_to(folder).as_posix(), partial(_open, path)))
    return members


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _read_zip(name: str, file: IO[bytes]) -> Iterator[File]:
    _require_few_files(name, file_kinds.count_zip_members(file))
    try:
        with zipfile.ZipFile(file) as archive:
            infos = archive.infolist()
            # Other compression methods have no bound on what one read unpacks, which allows a zip
            # bomb.
            if any(info.compress_type > zipfile.ZIP_DEFLATED for info in infos):
                raise NotImplementedError("it is packed in an unusual way")
            members = [Member(info.filename, partial(archive.open, info)) for info in infos]
            yield from _read_members(name, members)
    except ZIP_ERRORS as error:
        reason = "it needs a password" if "encrypted" in str(error) else error
        raise Refusal(
            f"{name} is not a readable zip: {reason}.", "Download it again, or unpack it first."
        ) from None


def _require_few_files(name: str, count: int) -> None:
    if count > MOST_FILES:
        raise Refusal(f"{name} holds over {MOST_FILES:,} files.", GIVE_FEWER_FILES)


def _read_members(name: str, members: list[Member]) -> Iterator[File]:
    """Yield the files of a folder or a zip, in order of their paths, but with TOML last.

    A later file's listings replace an earlier one's, so the GM's own TOML always wins.
    """
    readable, unread_formats = _split_by_readability(members)
    if len(readable) > MOST_FILES_READ:
        cause = f"{name} holds over {MOST_FILES_READ:,} files of JSON, CSV and TOML."
        raise Refusal(cause, GIVE_FEWER_FILES)
    for format, count in unread_formats.most_common():
        reason = f"it has {counted(count, f'{format} file')}, which the library does not read"
        yield File(name, b"", among_others=True, skip_reason=reason)
    readable.sort(key=lambda member: (member.path.lower().endswith(".toml"), member.path))
    bytes_read = 0
    for member in readable:
        with member.open() as file:
            data = file.read(FILE_BYTES + 1)
        bytes_read += len(data)
        if bytes_read > ALL_BYTES:
            cause = f"{name} holds over {ALL_BYTES >> 20} MiB of JSON, CSV and TOML."
            raise Refusal(cause, GIVE_FEWER_FILES)
        yield File(f"{name}/{member.path}", data, among_others=True)


def _split_by_readability(members: list[Member]) -> tuple[list[Member], Counter[str]]:
    """Return the members that can be read, and how many there are in each unread format."""
    readable = []
    unread_formats: Counter[str] = Counter()
    for member in members:
        path = PurePosixPath(member.path.replace("\\", "/"))
        suffix = path.suffix.lower()
        # macOS keeps a file's metadata in another whose name starts with "._".
        if path.name.startswith("._") or any(part in IGNORED_FOLDERS for part in path.parts):
            continue
        if suffix in SUFFIXES:
            readable.append(member._replace(path=str(path)))
        elif suffix in UNREAD_FORMATS and path.stem.lower() not in PROJECT_FILES:
            unread_formats[UNREAD_FORMATS[suffix]] += 1
    return readable, unread_formats
