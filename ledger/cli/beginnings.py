"""Starts a campaign and plays its first scripts, such as a set-up, all in one piece."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ledger import games
from ledger.campaign import Campaign, Submission
from ledger.cli.context import Context
from ledger.cli.script import Script, deferred_output, play
from ledger.cli.typed_paths import with_home
from ledger.core.commands import FORMAT, Create
from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.kit.setups import setups_of
from ledger.mechanics.names import prefix_matches


class Beginning(NamedTuple):
    creation: Submission  # for entry #1
    scripts: Sequence[Script] = ()


def find_setup(game: str, typed: str, *, may_be_a_file: bool = True) -> Script:
    """Return a set-up that comes with the game, or else the script in a file."""
    setups = setups_of(games.find(game))
    path = Path(with_home(typed))
    if may_be_a_file and typed not in setups and path.is_file():
        script = Script.read(path, None, silent=True)
        script.first()  # This refuses a file with no commands in it.
        return script
    if len(names := prefix_matches(typed, setups)) != 1:
        choices = listed([*setups, "a script's file"], "or")
        raise Refusal(f"there is no set-up called {shortened(typed)!r}.", f"Choose {choices}.")
    return Script(names[0], setups[names[0]].text, silent=True)


def begin(app: Context, location: str, beginning: Beginning) -> int:
    """Return the number of entries made. With any script, call this inside `deferred_output`."""
    app.close()
    # The campaign's file appears only when this block ends without an error.
    with Campaign.drafted(location, beginning.creation) as campaign:
        app.opened = campaign
        try:
            for script in beginning.scripts:
                play(app, script)
        finally:
            app.opened = None
        return campaign.entry().n


def begin_quietly(app: Context, location: str, beginning: Beginning) -> int:
    if not beginning.scripts:
        return begin(app, location, beginning)
    with deferred_output(app, beginning.scripts[0], verbose=False, dry_run=False):
        return begin(app, location, beginning)


def begin_for_a_page(path: Path | str, name: str, game: str, setup: str) -> None:
    """Start the campaign that a form asks for. A form can name no file as its set-up."""
    scripts = [find_setup(game, setup, may_be_a_file=False)] if setup else []
    with closing(Context()) as app:
        creation = Submission(Create(name, game, FORMAT, {}), by=app.by)
        begin_quietly(app, str(path), Beginning(creation, scripts))
