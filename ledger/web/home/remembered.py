"""A list of campaign files that is remembered from one start of the program to the next."""

from pathlib import Path

from msgspec import Struct

from ledger.core import local_state


class _Record(Struct):
    paths: list[str] = []


class RememberedFiles:
    def __init__(self, folder: Path, kind: str) -> None:
        self._name = local_state.name_for(folder, kind)

    def read(self) -> list[Path]:
        return [Path(path) for path in local_state.read(self._name, _Record).paths]

    def write(self, paths: list[Path]) -> None:
        local_state.write(self._name, _Record([str(path) for path in paths]))
