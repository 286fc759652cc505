"""Who is with the team, and the dealer's word on a playbook."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.state import Character, Table
from ledger.kit import Refusal, Suggest, ledger_commands, presence


def alive(table: Table, who: str) -> Character:
    character = table.characters.get(who)
    if character is None:
        raise Refusal(f"{who} is not in the team.", Suggest(commands.Add))
    if character.dead:
        raise Refusal(
            f"{who} is dead.",
            Suggest(ledger_commands.Undo, "To take that back"),
            presence.returning(who),
        )
    return presence.not_retired(character)


def present(table: Table, who: str) -> Character:
    return presence.here(alive(table, who))


def playing(who: str) -> tuple[Suggest, ...]:
    return Suggest(commands.Hit, who=who), Suggest(commands.Stand, who=who)


def require_no_hand(character: Character) -> Character:
    if character.hand:
        raise Refusal(f"{character.name} has a hand in play.", *playing(character.name))
    return character
