"""Reads the files that people supply, and refuses any that is over the size limit."""

import json
from pathlib import Path
from typing import BinaryIO

from ledger.core import limits
from ledger.core.hints import Terminal
from ledger.core.refusals import Refusal, file_advice


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_all(file, str(path))
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}.", file_advice(error, "Check the path.")
        ) from None


def read_all(file: BinaryIO, name: str) -> bytes:
    """Read an open file to its end. A refusal calls the file `name`."""
    data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise Refusal(
            f"{name} is over the limit of {limits.FILE_BYTES >> 20} MiB.",
            "Split it into smaller files.",
        )
    return data


def decoded(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a file's bytes as text, with "\\n" as its line ending.

    UTF-8, UTF-16 and UTF-32 are detected. Any other encoding has to be named.
    """
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except (UnicodeError, LookupError) as error:
        raise Refusal(
            f"{name} is not text in {encoding or 'UTF-8'} ({error}).",
            "Save it as UTF-8.",
            Terminal("Or name its encoding: --encoding cp1252 is usual on Windows."),
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
