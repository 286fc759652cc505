"""Who is with the team, and the dealer's word on a playbook."""

from ledger.games.jackrealms import commands, events
from ledger.games.jackrealms.state import CONDITIONS, Character, Table
from ledger.kit import (
    Events,
    Refusal,
    Suggest,
    Turn,
    decides,
    equipment,
    ledger_commands,
    limits,
    presence,
    sync,
)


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


@decides(commands.Away)
def away(turn: Turn[Table], command: commands.Away) -> Events:
    yield presence.leave(require_no_hand(alive(turn.table, command.who)))


@decides(commands.Back)
def back(turn: Turn[Table], command: commands.Back) -> Events:
    return presence.back(turn, command)


@decides(commands.Retire)
def retire(turn: Turn[Table], command: commands.Retire) -> Events:
    yield presence.Retired(require_no_hand(alive(turn.table, command.who)).name)


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return {}
    character = table.characters[command.who]
    own: sync.Dials = {
        **dict.fromkeys(table.limbs, sync.OneOf(CONDITIONS)),
        **dict.fromkeys(("effort", "questions"), sync.UpTo(limits.NUMBER)),
        "state": sync.OneOf(("active", "dead", "retired")),
    }
    # A scrounged item is never kept once it is spent.
    items = {
        item: sync.OneOf(
            (equipment.READY,) if item in character.scrounged else (equipment.READY, "spent")
        )
        for item in character.equipment
    }
    return {**own, **items, **own}


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    who, values = command.who or "", sync.read(command, dials(turn.table, command))
    if "state" in values:
        require_no_hand(turn.table.characters[who])
    yield events.Synced(who, values)
