"""`odds`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import command, reads
from ledger.cli.render.odds import show_odds
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import shortened
from ledger.dice.notation import is_roll
from ledger.kit.split import split
from ledger.reports import chances as wording
from projections.odds import odds

EXAMPLE = 'For example: ledger odds "dice 2d6+3"'


@command("odds", 'odds "dice 4d6kh3"\nodds "roll mira agility --vs 14"')
@click.argument("typed", metavar="COMMAND", nargs=-1, required=True)
@reads
def show_chances(app: Context, typed: tuple[str, ...], as_json: bool, players: bool) -> None:
    """Give the exact chances of a command that rolls. It writes nothing."""
    words = list(typed) if typed[1:] else split(typed[0])
    if words and (is_roll(" ".join(words)) or words[0].isdecimal()):
        words.insert(0, "dice")
    if not words or not app.campaign().game.catalogue.family(words[0]):
        raise BadUsage(f"{shortened(' '.join(words))!r} is not a command that rolls.", EXAMPLE)
    asked = app.campaign(players).parse(words)
    if asked.dice is not None:
        raise Refusal("the faces are given, so nothing is left to chance.", "Leave out the faces.")
    # `--players` counts inside the quotes too.
    found = odds(app.campaign(players or asked.players), asked.command)
    if as_json or asked.json:
        app.screen.json(wording.as_json(found))
    else:
        show_odds(app.screen, found)


# The quotes may be left off, so the command's own options have to reach it.
show_chances.context_settings["ignore_unknown_options"] = True
