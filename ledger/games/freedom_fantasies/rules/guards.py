"""Who is in the story, and the GM's word on a sheet."""

from ledger.games.freedom_fantasies import commands, events
from ledger.games.freedom_fantasies.state import MOST_STRESS, POOLS, RESOURCES, Character, Table
from ledger.kit import (
    Events,
    Refusal,
    Suggest,
    Turn,
    decides,
    ledger_commands,
    limits,
    presence,
    sync,
)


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


@decides(presence.Away)
def away(turn: Turn[Table], command: presence.Away) -> Events:
    yield presence.leave(in_the_story(turn.table, command.who))


@decides(presence.Retire)
def retire(turn: Turn[Table], command: presence.Retire) -> Events:
    yield presence.Retired(in_the_story(turn.table, command.who).name)


def dials(table: Table, command: commands.Sync) -> sync.Dials:
    if command.who is None:
        return dict.fromkeys(POOLS, sync.UpTo(limits.NUMBER))
    character = table.characters[command.who]
    return {
        "damage": sync.UpTo(2 * character.sheet.hp),
        "stress": sync.UpTo(MOST_STRESS),
        **{name: sync.UpTo(character.limit(name)) for name in ("momentum", *RESOURCES)},
        "short-rest": sync.OneOf(("ready", "used")),
        "state": sync.OneOf(("active", "ended", "retired")),
    }


@decides(commands.Sync)
def by_paper(turn: Turn[Table], command: commands.Sync) -> Events:
    yield events.Synced(command.who or "", sync.read(command, dials(turn.table, command)))
