"""`demo`."""

import os
from importlib.resources import files

from ledger import games
from ledger.campaign import Campaign, locate
from ledger.cli import default_campaign, script
from ledger.cli.commands.play import play_script
from ledger.cli.context import CAMPAIGN_VARIABLE, Context
from ledger.cli.options import GAME, as_json, command
from ledger.cli.render import draw
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.mechanics.names import match
from ledger.queries.replay import Replay


@command("demo", "demo\ndemo --game jackrealms")
@GAME
@as_json
def demo(app: Context, game: str, as_json: bool) -> None:
    """Make a small made-up campaign, and replay its last session."""
    source = (
        files("ledger_demos")
        .joinpath(f"{match(game, games.GAMES, 'demo')}.play")
        .read_text("utf-8")
    )
    lines = script.Script("the demo", source, silent=True)
    location = app.location_for(lines.first()[1][1])
    if locate(location).exists():
        raise Refusal(
            f"{locate(location)} exists already, and a campaign is never written over a file.",
            f"ledger -c {quoted(str(locate(location)))} replay tells it again; "
            "-c NEW.ledger demo makes another.",
        )
    made = play_script(app, lines)
    if as_json:
        return app.screen.json({"file": str(locate(location)), "entries": len(made)})
    with Campaign.open(location) as campaign:
        draw(app.screen, Replay().report(Replay().read(campaign)))
    app.screen.say()
    app.screen.say(f"This made-up campaign is now in {locate(location)}. Try:", "bold")
    start = "ledger" if _is_default(location) else f"ledger -c {quoted(str(locate(location)))}"
    for line in source.splitlines():
        if line.startswith("# Try: "):
            app.screen.say(f"{start} {line.removeprefix('# Try: ')}", indent=2, wrap=False)
    return None


def _is_default(location: str) -> bool:
    """Whether a command without -c means the demo. If not, trying it would play in another."""
    if chosen := os.environ.get(CAMPAIGN_VARIABLE):
        return chosen == location
    return default_campaign.candidates() == [location]
