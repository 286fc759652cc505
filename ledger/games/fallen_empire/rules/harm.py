"""The harm bar: wounds land from the left, and slide back as they heal."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.downtime import CameToNothing
from ledger.games.fallen_empire.events.harm import Harmed, NoRoomForHarm, WoundsMoved
from ledger.games.fallen_empire.rules.guards import in_play
from ledger.games.fallen_empire.state import LEVELS, Bar, Character, Sheet, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides

RECOVERY = {"critical": 3, "full": 2, "partial": 1, "bad": 0}


def _free_box(bar: Bar | list[str | None], sheet: Sheet, level: str) -> int | None:
    first = sum(sheet.harm[: LEVELS.index(level)])
    return next((box for box in range(first, len(bar)) if bar[box] is None), None)


def harmed(character: Character, level: str, wound: str) -> Harmed | None:
    box = _free_box(character.harm, character.sheet, level)
    return (
        None
        if box is None
        else Harmed(character.name, wound, box, character.sheet.levels[box], level)
    )


@decides(commands.Harm)
def harm(turn: Turn[Table], command: commands.Harm) -> Events:
    event = harmed(in_play(turn.table, command.who), command.level, command.wound)
    if event is None:
        raise Refusal(
            f"{command.who} has no free box for {command.level} harm, or to its right, "
            "so the GM decides.",
            "Record it in a note.",
            Suggest(commands.Mend, "To free a box", who=command.who),
        )
    yield event


@decides(commands.Mend)
def mend(turn: Turn[Table], command: commands.Mend) -> Events:
    bar = list(in_play(turn.table, command.who).harm)
    bar[bar.index(command.wound)] = None
    yield WoundsMoved(command.who, 0, tuple(bar), (command.wound,))


def recover(character: Character, outcome: str) -> Events:
    if outcome == "terrible":
        # The roll is made by now, so a full bar cannot be a refusal.
        yield harmed(character, "lesser", "infection") or NoRoomForHarm(character.name, "infection")
    elif boxes := RECOVERY[outcome]:
        healed = tuple(wound for wound in character.harm[:boxes] if wound is not None)
        bar = (*character.harm[boxes:], *[None] * boxes)[: len(character.harm)]
        yield WoundsMoved(character.name, boxes, bar, healed)
    else:
        yield CameToNothing()


def refitted(character: Character, sheet: Sheet) -> Bar:
    """The wounds in a bar of another size, each at its own level or the next that has room."""
    if sheet.harm == character.sheet.harm:
        return character.harm
    bar: list[str | None] = [None] * sum(sheet.harm)
    for level in LEVELS:
        for wound in character.wounds(level):
            if (box := _free_box(bar, sheet, level)) is None:
                raise Refusal(
                    f"{character.name}'s wound {wound!r} would not fit in that bar.",
                    Suggest(commands.Mend, who=character.name, wound=wound),
                )
            bar[box] = wound
    return tuple(bar)
