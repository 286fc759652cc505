"""`library add`, `library remove` and `library restore`, for the terminal and the GM's page.

They are declared as commands are, but they make no entry, since the library is no part of the
history. The importer is loaded only when one of them runs.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from ledger.campaign import Campaign
from ledger.core.commands import COPIES
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import counted, listed
from ledger.core.usage import Ask, Usage
from ledger.core.vocabulary import Value
from ledger.kit.game import Game
from ledger.kit.report import Block, Line
from ledger.mechanics.library import Listing, Unreadable
from ledger.queries.library import Kind, Source
from ledger.reports import library as wording
from projections.library import HOW_TO_FILL, listings, named

if TYPE_CHECKING:
    from ledger.importers.library import Remark, Report

MOST_NAMES = 12
DRY_RUN = "Dry run: nothing was written. It would"


class Caller(NamedTuple):
    """Callbacks that the terminal or the web page supplies. Each may raise a `Refusal`."""

    find_file: Callable[[str], Path]  # turns a typed path into one that may be read
    confirm_removal: Callable[[str], None]  # gets a description, such as "5 adversaries"
    is_terminal: bool = True  # if not, the reply names no command to type


class Reply(NamedTuple):
    blocks: Iterable[Block]
    json: dict[str, Any]


class LibraryChange(Value, tag_field="change", kw_only=True):
    usage: ClassVar[Usage]
    dry_run: Annotated[bool, Ask("Show what would happen; write nothing.")] = False

    def run(self, campaign: Campaign, caller: Caller) -> Reply:
        raise NotImplementedError


class AddToLibrary(LibraryChange, tag="library-add"):
    """Read a file, a folder or a zip into the library.

    For Daggerheart, it reads the community SRD's JSON and CSV, Foundry's adversaries, weapons,
    armor and domain cards, and DaggerForge's adversaries. Adding a file again updates what it gave
    before. The report says what was left out.

    For anything else, write homebrew in a .toml file. Start each thing with a line such as
    `[[adversary]]`, `[[weapon]]` or `[[card]]`, and give it lines such as `name = "Old Pike"`,
    `hp = 6`, `difficulty = 14`, `thresholds = "8/15"`, `attack = 2` and `damage = "1d10+2 phy"`.
    """

    usage = COPIES(
        "library add [PATH...]",
        "library add daggerheart-srd-main.zip",
        "library add homebrew.toml",
        "library add --sample",
    )
    paths: Annotated[tuple[str, ...], Ask("A file, a folder or a zip.", shape="PATH")] = ()
    sample: Annotated[bool, Ask("Add a small made-up library, to try things with.")] = False
    skip_bad: Annotated[bool, Ask("Leave out what cannot be read, and add the rest.")] = False
    encoding: Annotated[
        str | None, Ask("The file's encoding, if it is not Unicode, such as cp1252.", shape="NAME")
    ] = None

    def run(self, campaign: Campaign, caller: Caller) -> Reply:
        from ledger.importers import library as importer

        if not (self.paths or self.sample):
            raise BadUsage("say what to add.", HOW_TO_FILL)
        report = importer.add(
            campaign,
            [caller.find_file(path) for path in self.paths],
            sample=self.sample,
            encoding=self.encoding,
            skip_bad=self.skip_bad,
            dry_run=self.dry_run,
        )
        origins = [importer.SAMPLE] if self.sample else []
        origins += [Path(path).resolve().name for path in self.paths]
        what = f"{wording.counts(campaign.game, report.added)} from {listed(origins)}"
        return Reply(
            self._report(report, what, caller), report.as_json() | {"dry_run": self.dry_run}
        )

    def _report(self, report: "Report", what: str, caller: Caller) -> Iterator[Block]:
        has_changed = report.new or report.updated
        # Only a terminal has --json, to give the rest of a long list.
        some_of = _first_few if caller.is_terminal else listed
        if self.dry_run:
            yield Line(f"{DRY_RUN} add {what}.", "strong")
        elif has_changed or not report.unchanged:
            yield Line(f"Added {what}.", "strong")
        else:
            yield Line(f"Nothing changed: the library already has the {what}.", "strong")
        if report.updated or (report.unchanged and (has_changed or self.dry_run)):
            updated = f"{len(report.updated):,} updated"
            if report.updated:
                updated += f" ({some_of(report.updated)})"
            yield Line(f"{report.new:,} new, {updated}, {report.unchanged:,} unchanged.", indent=2)
        for reason, names in _names_by_reason(report.skipped).items():
            yield Line(f"Skipped {some_of(names)}: {reason}.", "warning", indent=2)
        for reason, names in _names_by_reason(report.warnings).items():
            yield Line(f"Check {listed(names)}: {reason}.", "warning", indent=2)
        yield from (Line(sentence, "warning", indent=2) for sentence in report.lacks)
        if report.hint:
            yield Line(report.hint, "quiet", indent=2)
        if has_changed and caller.is_terminal and not self.dry_run:
            yield Line("Next: ledger library list, ledger library show NAME.", "quiet")


class RemoveFromLibrary(LibraryChange, tag="library-remove"):
    """Take things out of the library. What is in play keeps its numbers.

    It asks before it removes several. `library restore` brings them back, and `undo` does not.
    """

    usage = COPIES(
        "library remove [NAME...]",
        "library remove mudling",
        "library remove --source homebrew.toml",
    )
    name: Annotated[str, Ask("What it is called.", names="library")] = ""
    kind: Kind = ""
    source: Source = ""
    sample: Annotated[bool, Ask("All that came from the made-up sample.")] = False
    everything: Annotated[bool, Ask("Everything, or all of one --kind.", "--all")] = False
    yes: Annotated[bool, Ask("Remove several things without being asked.", "-y")] = False

    def run(self, campaign: Campaign, caller: Caller) -> Reply:
        from ledger.importers import library as importer

        if sum(map(bool, (self.name, self.source, self.sample, self.everything))) != 1:
            raise BadUsage(
                "say what to remove.", "Give one of NAME, --source FILE, --sample and --all."
            )
        removed = self._chosen(campaign, importer.SAMPLE if self.sample else self.source)
        what = _described(campaign.game, removed)
        if len(removed) != 1 and not (self.yes or self.dry_run):
            caller.confirm_removal(what)
        if removed:
            importer.remove(campaign, removed, dry_run=self.dry_run)
        else:
            importer.clear(campaign, dry_run=self.dry_run)
        return Reply(self._report(what), {"removed": _as_json(removed), "dry_run": self.dry_run})

    def _chosen(self, campaign: Campaign, source: str) -> list[Listing[Any]]:
        """Return the listings to remove. An empty list means to clear an unreadable library."""
        try:
            if self.name:
                return [named(campaign, self.name, self.kind)]
            chosen = listings(campaign, kind=self.kind, source=source)
        except Unreadable:
            if self.kind or not self.everything:
                raise
            return []
        if not chosen:
            raise Refusal(
                f"nothing in the library came from {source}."
                if source
                else "there is nothing to remove.",
                "ledger library show NAME says where each thing came from.",
            )
        return chosen

    def _report(self, what: str) -> Iterator[Block]:
        if self.dry_run:
            yield Line(f"{DRY_RUN} remove {what} from the library.", "strong")
            return
        yield Line(f"Removed {what} from the library.", "strong")
        yield Line(
            "To bring that back: ledger library restore. "
            "ledger undo would take back the last step of play instead."
        )


class RestoreToLibrary(LibraryChange, tag="library-restore"):
    """Bring back what the last `library remove` took out."""

    usage = COPIES("library restore")

    def run(self, campaign: Campaign, caller: Caller) -> Reply:
        from ledger.importers import library as importer

        restored = importer.restore(campaign, dry_run=self.dry_run)
        did = f"{DRY_RUN} restore" if self.dry_run else "Restored"
        line = Line(f"{did} {_described(campaign.game, restored)} to the library.", "strong")
        return Reply([line], {"restored": _as_json(restored), "dry_run": self.dry_run})


CHANGES = (AddToLibrary, RemoveFromLibrary, RestoreToLibrary)


def _names_by_reason(remarks: Sequence["Remark"]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for remark in remarks:
        file_name = remark.file.rpartition("/")[2]
        names.setdefault(remark.reason, []).append(remark.name or file_name)
    return names


def _first_few(names: Sequence[str]) -> str:
    if len(names) <= MOST_NAMES:
        return listed(names)
    others = counted(len(names) - MOST_NAMES, "other")
    return listed([*names[:MOST_NAMES], f"{others} (--json lists all)"])


def _described(game: Game[Any], things: Sequence[Listing[Any]]) -> str:
    """Name one thing, or count several. An empty list means all of an unreadable library."""
    if not things:
        return "everything"
    if len(things) == 1:
        return things[0].name
    return wording.counts(game, Counter(thing.kind for thing in things))


def _as_json(things: Sequence[Listing[Any]]) -> list[dict[str, str]]:
    return [{"kind": thing.kind, "name": thing.name} for thing in things]
