"""A GM's own campaigns: those in their folder, and the files that they play where they lie."""

from collections.abc import Callable
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.file_names import campaign_file_name
from ledger.core.refusals import Locked, Refusal
from ledger.web.home.remembered import RememberedFiles

SUFFIX = ".ledger"
EXPORT_SUFFIX = ".jsonl"
HOW_TO_RESTORE = "Restore a backup, or choose this file there to save what can be read of it."


class CommandLine(NamedTuple):
    """What the page borrows from the command line, so that both do it in the same way."""

    begin: Callable[[Path, str, str, str], None]  # in a new file, given a name, a game and a set-up
    make_demo: Callable[[Path], None]  # into a new file
    conflicted_copies: Callable[[Path], list[Path]]  # that a sync program left beside a file


class Listed(NamedTuple):
    """A campaign as the list shows it. One that cannot be opened has only a `problem`."""

    path: Path
    is_elsewhere: bool
    name: str
    game: str = ""
    entries: int = 0
    played: datetime | None = None
    conflicted_copies: tuple[Path, ...] = ()
    problem: str = ""


class Restored(NamedTuple):
    path: Path
    source: str  # the kind of file that it came from. `home.html` says what each kind lacks


class OwnCampaigns:
    def __init__(self, folder: Path, command_line: CommandLine) -> None:
        self.folder = folder
        self._command_line = command_line
        self._elsewhere = RememberedFiles(folder, "elsewhere")

    def listed(self) -> list[Listed]:
        """Return every campaign, with the one that was played last at the top."""
        in_folder = [self.folder / name for name in Campaign.list_beside(self.folder)]
        campaigns = [self._describe(path) for path in (*in_folder, *self._elsewhere.read())]
        return sorted(campaigns, key=_last_played, reverse=True)

    def create(self, name: str, game: str, setup: str) -> Path:
        path = self.folder / campaign_file_name(name)
        if path.exists():
            raise Refusal(
                f"you have a campaign in {path.name} already.", "Play it, or choose another name."
            )
        self._command_line.begin(path, name, game, setup)
        return path

    def demo(self) -> Path:
        """Return the demo's file, after making it if this is the first time."""
        path = self.folder / campaign_file_name("Made-up demo")
        if not path.exists():
            self._command_line.make_demo(path)
        return path

    def restore(self, backup: Path) -> Restored:
        """Make a new campaign from a backup, an export, or what can be read of a damaged file."""
        try:
            return self._copy_in(backup)
        except Refusal as refusal:
            # The upload's temporary folder would mean nothing to the GM.
            cause = refusal.cause.replace(str(backup), f"the file {backup.name}")
        with TemporaryDirectory() as folder:
            saved = Path(folder, f"saved{SUFFIX}")
            try:
                Campaign.recover(backup, saved)
            except Refusal:
                raise Refusal(
                    cause, "A backup's name ends in .bak or .ledger, and an export's in .jsonl."
                ) from None
            return self._copy_in(saved)._replace(source="damaged")

    def remember(self, path: Path) -> None:
        """List a file from now on, wherever it is."""
        is_in_folder = path.parent == self.folder and path.suffix == SUFFIX
        if not is_in_folder and path not in (known := self._elsewhere.read()):
            self._elsewhere.write([*known, path])

    def forget(self, path: Path) -> None:
        """Take a file that lies elsewhere off the list. The file itself stays."""
        self._elsewhere.write([each for each in self._elsewhere.read() if each != path])

    def _copy_in(self, source: Path) -> Restored:
        with Campaign.borrow(source) as copy:
            path = self._free_path(copy.state().campaign)
            if source.suffix.lower() == EXPORT_SUFFIX:
                verified = Campaign.rebuild(path, source)
                return Restored(path, "players-export" if verified.lacking else "export")
            copy.backup(path)
        return Restored(path, "backup")

    def _free_path(self, name: str) -> Path:
        stem = Path(campaign_file_name(name)).stem
        endings = chain(["", "-restored"], (f"-restored-{number}" for number in count(2)))
        paths = (self.folder / f"{stem}{ending}{SUFFIX}" for ending in endings)
        return next(path for path in paths if not path.exists())

    def _describe(self, path: Path) -> Listed:
        is_elsewhere = path.parent != self.folder
        try:
            with Campaign.open(path) as campaign:
                newest = campaign.entry()
                return Listed(
                    path,
                    is_elsewhere,
                    campaign.state().campaign,
                    campaign.game.title,
                    newest.n,
                    datetime.fromisoformat(newest.time).astimezone(),
                    tuple(self._command_line.conflicted_copies(path)),
                )
        except Refusal as refusal:
            return Listed(path, is_elsewhere, path.stem, problem=cannot_play(path, refusal).cause)


def cannot_play(path: Path, refusal: Refusal) -> Refusal:
    """Return why a file cannot be opened, with a next step that needs no terminal."""
    if not path.exists():
        return Refusal(f"there is no file at {path}. If it has moved, choose it where it is now.")
    step = "Try again in a moment." if isinstance(refusal, Locked) else HOW_TO_RESTORE
    return Refusal(f"{refusal.cause.replace(str(path), f'the file {path.name}')} {step}")


def _last_played(campaign: Listed) -> float:
    return campaign.played.timestamp() if campaign.played else 0
