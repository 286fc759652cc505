"""Checks that a character is able to act or that a rest is under way, for other rules to call."""

from ledger.games.freedom_fantasies.commands import BeginRest
from ledger.games.freedom_fantasies.state import Character, RestLength, Table
from ledger.kit import Refusal, Suggest, ledger_commands, presence


def require_in_story(table: Table, who: str) -> Character:
    """Return the character, or refuse if their story has ended or they have retired."""
    character = table.characters[who]
    if character.ended:
        raise Refusal(
            f"{who}'s story has ended.",
            Suggest(ledger_commands.Undo, "To take that back"),
            presence.suggest_return(who),
        )
    return presence.require_not_retired(character)


def require_present(table: Table, who: str) -> Character:
    """Return the character, or refuse if they are out of the story or away."""
    return presence.require_present(require_in_story(table, who))


def require_rest(table: Table) -> RestLength:
    """Return the length of the rest that is under way, or refuse if there is none."""
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(BeginRest))
    return table.rest
