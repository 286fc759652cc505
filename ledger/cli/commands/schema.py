"""`schema`."""

import click

from ledger import games
from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.kit.schema import schema


@command("schema", "schema\nschema --game jackrealms")
@click.option("--game", "-g", metavar="GAME", help="This game, rather than the campaign's.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def print_schema(app: Context, game: str | None) -> None:
    """Print every command of the game as JSON Schema, for your own programs."""
    app.screen.json(schema(games.find(game) if game else app.game()))
