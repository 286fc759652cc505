"""`ledger demo` makes an example campaign from a script that comes with the program."""

import io
import os
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ledger import games
from ledger.campaign import locate
from ledger.cli import default_campaign
from ledger.cli.commands.play import play_script
from ledger.cli.context import CAMPAIGN_VARIABLE, Context
from ledger.cli.options import command, game_option, json_option
from ledger.cli.program_name import program_name
from ledger.cli.screen import Screen
from ledger.cli.script import Script
from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.mechanics.names import match

# In a demo's script, a comment that starts like this has a command to suggest afterwards.
SUGGESTION_PREFIX = "# Try: "
# A comment that starts like this is told to the reader, who is then shown the line under it.
NARRATION_PREFIX = "# Say: "


class Part(NamedTuple):
    """One part of a demo's story: some plain words, a command, and the command's answer."""

    narration: str
    line: str
    answer: str


class Demo(Script):
    """A game's demo script. Playing it prints nothing, and collects the parts of its story."""

    shows_progress = False

    def __init__(self, game: str) -> None:
        game = match(game, games.GAMES, "demo")
        text = files("ledger_demos").joinpath(f"{game}.play").read_text("utf-8")
        super().__init__("the demo", text, silent=True)
        # By line number, so that a transaction which is tried again tells each part once.
        self.story: dict[int, Part] = {}
        self._narration = self._comments(NARRATION_PREFIX)
        self.suggestions = list(self._comments(SUGGESTION_PREFIX).values())

    def campaign_name(self) -> str:
        # Every demo's script starts with `new NAME`.
        _, (_, name, *_) = self.first()
        return name

    def run_line(self, app: Context, number: int, line: str) -> None:
        narration = self._narration.get(number - 1)
        if narration is None:
            super().run_line(app, number, line)
            return
        answer = io.StringIO()
        app.screen, app.quiet = Screen(answer), False
        super().run_line(app, number, line)
        app.screen, app.quiet = Screen(io.StringIO()), True
        self.story[number] = Part(narration, line, answer.getvalue())

    def _comments(self, prefix: str) -> dict[int, str]:
        return {
            number: line.removeprefix(prefix)
            for number, line, _ in self.lines()
            if line.startswith(prefix)
        }


def make_demo(path: Path | str, game: str = games.DEFAULT) -> None:
    """Play a game's demo into a new campaign file, and print nothing."""
    with closing(Context()) as app:
        app.choose(str(path))
        play_script(app, Demo(game))


@command("demo", "demo", "demo --game jackrealms")
@game_option
@json_option
def demo(app: Context, game: str, as_json: bool) -> None:
    """Make a made-up campaign, and show a replay, an audit and an undo in it."""
    script = Demo(game)
    location = app.location_for(script.campaign_name())
    file = str(locate(location))  # This has no password in it, so it can be printed.
    program = program_name()
    if locate(location).exists():
        raise Refusal(
            f"{file} exists already, and a new campaign never overwrites a file.",
            f"To look at it: {program} -c {quoted(file)} replay. "
            f"To make another: {program} -c NEW.ledger demo",
        )
    entries = play_script(app, script)
    if as_json:
        app.screen.json({"file": file, "entries": len(entries)})
        return
    for part in script.story.values():
        app.screen.say(part.narration, "bold")
        app.screen.say(f"> {part.line}", "cyan", wrap=False)
        app.screen.write(part.answer)
        app.screen.say()
    app.screen.say(f"They play on to #{entries[-1]}, and it is all in {file}.", "bold")
    app.screen.say("Try:", "bold")
    # A suggestion must never play in the user's real campaign.
    if not _is_default_campaign(location):
        program += f" -c {quoted(file)}"
    for suggestion in script.suggestions:
        app.screen.say(f"{program} {suggestion}", indent=2, wrap=False)


def _is_default_campaign(location: str) -> bool:
    """Return whether a command without `-c` would use this campaign."""
    if from_environment := os.environ.get(CAMPAIGN_VARIABLE):
        return from_environment == location
    return default_campaign.candidates() == [location]
