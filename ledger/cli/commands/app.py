"""`ledger app` opens a GM's campaigns in the browser. The built program starts with it."""

from pathlib import Path

import click

from ledger.cli import sync_conflicts
from ledger.cli.beginnings import begin_for_a_page
from ledger.cli.browser import open_in_browser
from ledger.cli.commands.demo import make_demo
from ledger.cli.commands.serve import DEFAULT_PORT
from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.core.refusals import Refusal

DEFAULT_FOLDER = "~/Campaign Ledger"
# Nobody is there to choose another port if the usual one is taken. 0 is any that is free.
PORTS_TO_TRY = (*range(DEFAULT_PORT, DEFAULT_PORT + 10), 0)


@command("app", "app", "app --folder Campaigns")
@click.option(
    "--folder",
    default=DEFAULT_FOLDER,
    metavar="FOLDER",
    help="Where campaigns are kept. By default, Campaign Ledger in your home folder.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"By default, the first that is free from {DEFAULT_PORT}.",
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def app(context: Context, folder: str, port: int | None, no_browser: bool) -> None:
    """Open your campaigns in a browser, to make, restore and play them with no terminal."""
    from ledger.web.home import running
    from ledger.web.home.one_instance import Instance
    from ledger.web.home.own_campaigns import CommandLine, OwnCampaigns

    path = _made_folder(folder)

    def show(link: str, *, is_running_already: bool = False) -> None:
        context.screen.say(f"Your campaigns  {link}", wrap=False)
        context.screen.say(
            "Campaign Ledger was running already."
            if is_running_already
            else "Leave this window open while you play. To stop, use Quit on the page, or Ctrl-C."
        )
        context.screen.stream.flush()
        if not no_browser:
            open_in_browser(link, wait=is_running_already)

    instance = Instance(path)
    with instance.claim() as running_link:
        if running_link:
            show(running_link, is_running_already=True)
            return
        command_line = CommandLine(begin_for_a_page, make_demo, sync_conflicts.conflicted_copies)
        ports = PORTS_TO_TRY if port is None else [port]
        running.run(OwnCampaigns(path, command_line), instance, ports, context.by, show)


def _made_folder(folder: str) -> Path:
    try:
        path = Path(folder).expanduser().resolve()
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        raise Refusal(
            f"the folder {folder} cannot be made: {error}.", "Choose another with --folder."
        ) from None
    return path
