"""`ledger demo` makes an example campaign from a script that comes with the program."""

import os
from importlib.resources import files

from ledger import games
from ledger.campaign import Campaign, locate
from ledger.cli import default_campaign
from ledger.cli.commands.play import play_script
from ledger.cli.context import CAMPAIGN_VARIABLE, Context
from ledger.cli.options import command, game_option, json_option
from ledger.cli.render import draw
from ledger.cli.script import Script
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.mechanics.names import match
from ledger.queries.replay import Replay

# In a demo's script, a comment that starts like this has a command to suggest afterwards.
SUGGESTION_PREFIX = "# Try: "


@command("demo", "demo", "demo --game jackrealms")
@game_option
@json_option
def demo(app: Context, game: str, as_json: bool) -> None:
    """Make a small made-up campaign, and replay its last session."""
    game = match(game, games.GAMES, "demo")
    source = files("ledger_demos").joinpath(f"{game}.play").read_text("utf-8")
    script = Script("the demo", source, silent=True)
    # Every demo's script starts with `new NAME`.
    _, (_, campaign_name, *_) = script.first()
    location = app.location_for(campaign_name)
    file = str(locate(location))  # This has no password in it, so it can be printed.
    if locate(location).exists():
        raise Refusal(
            f"{file} exists already, and a new campaign never overwrites a file.",
            f"To see it again: ledger -c {quoted(file)} replay. "
            "To make another: ledger -c NEW.ledger demo",
        )
    entries = play_script(app, script)
    if as_json:
        app.screen.json({"file": file, "entries": len(entries)})
        return
    replay = Replay()
    with Campaign.open(location) as campaign:
        draw(app.screen, replay.report(replay.read(campaign)))
    app.screen.say()
    app.screen.say(f"This made-up campaign is now in {file}. Try:", "bold")
    # A suggestion must never play in the user's real campaign.
    program = "ledger" if _is_default_campaign(location) else f"ledger -c {quoted(file)}"
    for line in source.splitlines():
        if line.startswith(SUGGESTION_PREFIX):
            suggestion = line.removeprefix(SUGGESTION_PREFIX)
            app.screen.say(f"{program} {suggestion}", indent=2, wrap=False)


def _is_default_campaign(location: str) -> bool:
    """Return whether a command without `-c` would use this campaign."""
    if from_environment := os.environ.get(CAMPAIGN_VARIABLE):
        return from_environment == location
    return default_campaign.candidates() == [location]
