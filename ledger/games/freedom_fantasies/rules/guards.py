"""Who is in the story, and the GM's word on a sheet."""

from ledger.games.freedom_fantasies.commands import BeginRest
from ledger.games.freedom_fantasies.state import Character, Length, Table
from ledger.kit import Refusal, Suggest, ledger_commands, presence


def in_the_story(table: Table, who: str) -> Character:
    if table.characters[who].ended:
        raise Refusal(
            f"{who}'s story has ended.",
            Suggest(ledger_commands.Undo, "To take that back"),
            presence.returning(who),
        )
    return presence.not_retired(table.characters[who])


def present(table: Table, who: str) -> Character:
    return presence.here(in_the_story(table, who))


def _open(table: Table) -> Length:
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(BeginRest))
    return table.rest
