"""Checks that a character is able to act, for the other rules to call."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.state import Character, Table
from ledger.kit import Refusal, Suggest, ledger_commands, presence


def require_living(table: Table, who: str) -> Character:
    """Return the character, or refuse if they are unknown, dead or retired. They may be away."""
    character = table.characters.get(who)
    if character is None:
        raise Refusal(f"{who} is not in the team.", Suggest(commands.Add))
    if character.dead:
        raise Refusal(
            f"{who} is dead.",
            Suggest(ledger_commands.Undo, "To take that back"),
            presence.suggest_return(who),
        )
    return presence.require_not_retired(character)


def require_present(table: Table, who: str) -> Character:
    """Return the character, or refuse unless they are living and with the team."""
    return presence.require_present(require_living(table, who))


def require_no_hand(character: Character) -> None:
    """Refuse if the character is in the middle of a hand."""
    if character.hand:
        name = character.name
        raise Refusal(f"{name} has a hand in play.", *suggest_hit_or_stand(name))


def suggest_hit_or_stand(who: str) -> tuple[Suggest, ...]:
    return Suggest(commands.Hit, who=who), Suggest(commands.Stand, who=who)
