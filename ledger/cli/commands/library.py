"""The `library` commands. The file readers are imported only by those that change the library."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ledger.cli.context import Context
from ledger.cli.help import write_examples
from ledger.cli.options import ENCODING, NUMBER, as_json, command, completing, dry_run, reads
from ledger.cli.registry import PAGE
from ledger.cli.render import library as render
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import listed
from ledger.kit.game import Game
from ledger.mechanics.library import Listing, Unreadable
from ledger.reports import library as wording
from projections.library import FILL, listings, named

KIND = click.option("--kind", metavar="KIND", default="", help="Only this kind, such as weapon.")
SOURCE = click.option(
    "--source", metavar="FILE", default="", help="Only what came from this file, folder or zip."
)
complete_name = completing(lambda app, _: [listing.name for listing in listings(app.campaign())])


class LibraryGroup(click.Group):
    """Lists its commands in the order in which they were added, and then some examples."""

    examples = ("library add --sample", "library list --kind weapon --tier 1", "library show troll")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(formatter, self.examples)


@click.group("library", cls=LibraryGroup, invoke_without_command=True)
@reads
@click.pass_context
def library(ctx: click.Context, as_json: bool, players: bool) -> None:
    """Keep adversaries, gear, classes and cards, so that a name stands for its numbers.

    It takes `add PATH`, `list`, `show NAME`, `remove NAME` and `restore`. Alone, it counts what is
    there. The library is not in the history: `undo` leaves it alone, and no export holds it.
    """
    if ctx.invoked_subcommand:
        if as_json or players:
            raise click.UsageError(f"options go after `{ctx.invoked_subcommand}`.", ctx)
        return
    campaign = ctx.obj.campaign(players)
    screen = ctx.obj.screen
    counts = Counter(listing.kind for listing in listings(campaign))
    if as_json:
        screen.json({"counts": {kind: counts[kind] for kind in campaign.library().shelves}})
    else:
        screen.say(f"The library has {wording.counts(campaign.game, counts)}.")
        screen.say("See ledger library list." if counts else FILL, "dim")


@command(
    "add", "library add daggerheart-srd-main.zip\nlibrary add homebrew.toml\nlibrary add --sample"
)
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--sample", is_flag=True, help="Add a small made-up library, to try things with.")
@click.option("--skip-bad", is_flag=True, help="Leave out what cannot be read, and add the rest.")
@ENCODING
@dry_run
@as_json
def add(
    app: Context,
    paths: tuple[Path, ...],
    sample: bool,
    skip_bad: bool,
    encoding: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Read a file, a folder or a zip into the library.

    For Daggerheart, it reads the community SRD's JSON and CSV, Foundry's adversaries, weapons,
    armor and domain cards, and DaggerForge's adversaries. Adding a file again updates what it gave
    before. The report says what was left out.

    For anything else, write homebrew in a .toml file. Start each thing with a line such as
    `[[adversary]]`, `[[weapon]]` or `[[card]]`, and give it lines such as `name = "Old Pike"`,
    `hp = 6`, `difficulty = 14`, `thresholds = "8/15"`, `attack = 2` and `damage = "1d10+2 phy"`.
    """
    from ledger.importers import library as importer

    if paths and app.within == PAGE:
        raise Refusal(f"{PAGE} cannot add files to the library.", "Run it in a terminal.")
    if not (paths or sample):
        raise BadUsage("say what to add.", FILL)
    campaign = app.campaign()
    report = importer.add(
        campaign,
        [app.readable(path) for path in paths],
        sample=sample,
        encoding=encoding,
        skip_bad=skip_bad,
        dry_run=dry_run,
    )
    app.did("The library is updated", dry_run)
    if as_json:
        app.screen.json(report.as_json() | {"dry_run": dry_run})
    else:
        origins = [importer.SAMPLE] if sample else []
        origins += (path.resolve().name for path in paths)
        render.show_report(app.screen, campaign.game, report, listed(origins), dry_run)


@command("list", "library list --kind adversary --tier 1\nlibrary list --find minion")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--find", metavar="TEXT", default="", help="Search names and keywords, or else texts."
)
@KIND
@click.option("--tier", type=NUMBER, help="Only this tier. A card's tier goes by its level.")
@SOURCE
@reads
def list_all(
    app: Context, words: tuple[str, ...], find: str, as_json: bool, players: bool, **filters: Any
) -> None:
    """List what the library has."""
    campaign = app.campaign(players)
    matches = listings(campaign, find=" ".join([find, *words]).strip(), **filters)
    if as_json:
        app.screen.json(
            {"listings": [wording.as_json(campaign.game, listing) for listing in matches]}
        )
    elif matches:
        render.show_list(app.screen, campaign.game, matches)
    elif listings(campaign):
        app.screen.say("Nothing in the library fits that.")
    else:
        app.screen.say(f"The library is empty. {FILL}")


@command("show", "library show toll troll")
@click.argument("words", metavar="NAME", nargs=-1, required=True, shell_complete=complete_name)
@KIND
@reads
def show(app: Context, words: tuple[str, ...], kind: str, as_json: bool, players: bool) -> None:
    """Show one thing's numbers and features."""
    campaign = app.campaign(players)
    listing = named(campaign, " ".join(words), kind)
    if as_json:
        app.screen.json(wording.as_json(campaign.game, listing))
    else:
        render.show_listing(app.screen, wording.in_words(campaign.game, listing))


@command("remove", "library remove mudling\nlibrary remove --source homebrew.toml")
@click.argument("words", metavar="[NAME]", nargs=-1, shell_complete=complete_name)
@KIND
@SOURCE
@click.option("--sample", is_flag=True, help="All that came from the made-up sample.")
@click.option("--all", "everything", is_flag=True, help="Everything, or all of one --kind.")
@click.option("--yes", "-y", is_flag=True, help="Remove several things without being asked.")
@dry_run
@as_json
def remove(
    app: Context,
    words: tuple[str, ...],
    kind: str,
    source: str,
    sample: bool,
    everything: bool,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take things out of the library. What is in play keeps its numbers.

    It asks before it removes several. `library restore` brings them back, and `undo` does not.
    """
    from ledger.importers import library as importer

    if sum(map(bool, (words, source, sample, everything))) != 1:
        raise BadUsage(
            "say what to remove.", "Give one of NAME, --source FILE, --sample and --all."
        )
    campaign = app.campaign()
    if sample:
        source = importer.SAMPLE
    removed: list[Listing[Any]] = []
    try:
        if words:
            removed = [named(campaign, " ".join(words), kind)]
        else:
            removed = listings(campaign, kind=kind, source=source)
        if not removed:
            raise _nothing_to_remove(source)
    except Unreadable:
        # A library that cannot be read can still be emptied as a whole.
        if kind or not everything:
            raise
    what = _described(campaign.game, removed)
    if len(removed) != 1 and not (yes or dry_run):
        _confirm_removal(app, what)
    if removed:
        importer.remove(campaign, removed, dry_run=dry_run)
    else:
        importer.clear(campaign, dry_run=dry_run)
    app.did("The library is updated", dry_run)
    if as_json:
        app.screen.json({"removed": _as_json(removed), "dry_run": dry_run})
    elif dry_run:
        message = f"Dry run: nothing was written. It would remove {what} from the library."
        app.screen.say(message, "bold")
    else:
        app.screen.say(f"Removed {what} from the library.", "bold")
        app.screen.say(
            "To bring that back: ledger library restore. "
            "ledger undo would take back the last step of play instead."
        )


def _nothing_to_remove(source: str) -> Refusal:
    cause = "there is nothing to remove."
    if source:
        cause = f"nothing in the library came from {source}."
    return Refusal(cause, "ledger library show NAME says where each thing came from.")


def _confirm_removal(app: Context, what: str) -> None:
    """Ask whoever typed the line. A script or a program is not asked, and can still restore."""
    if app.within == PAGE:
        raise Refusal(f"that would remove {what} from the library.", "If you mean to, add --yes.")
    question = f"Remove {what} from the library?"
    if app.is_attended() and not click.confirm(question, err=True):
        raise Refusal("nothing was removed.", "ledger library remove NAME takes out one thing.")


def _described(game: Game[Any], things: Sequence[Listing[Any]]) -> str:
    """Name one thing, or count several. An empty list means all of an unreadable library."""
    if not things:
        return "everything"
    if len(things) == 1:
        return things[0].name
    return wording.counts(game, Counter(thing.kind for thing in things))


def _as_json(things: Sequence[Listing[Any]]) -> list[dict[str, str]]:
    return [{"kind": thing.kind, "name": thing.name} for thing in things]


@command("restore", "library restore")
@dry_run
@as_json
def restore(app: Context, dry_run: bool, as_json: bool) -> None:
    """Bring back what the last `library remove` took out."""
    from ledger.importers import library as importer

    restored = importer.restore(app.campaign(), dry_run=dry_run)
    app.did("The library is updated", dry_run)
    if as_json:
        app.screen.json({"restored": _as_json(restored), "dry_run": dry_run})
    else:
        start = "Dry run: nothing was written. It would restore" if dry_run else "Restored"
        what = _described(app.campaign().game, restored)
        app.screen.say(f"{start} {what} to the library.", "bold")


for subcommand in (add, list_all, show, remove, restore):
    library.add_command(subcommand)
