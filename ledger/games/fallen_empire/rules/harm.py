"""Rules for the harm bar.

The bar has lesser boxes on the left, then moderate, then severe. A new wound takes the first free
box of its level, or the next free box to the right. Recovery moves all wounds to the left, and a
wound that moves off the bar is healed.
"""

from collections.abc import Sequence

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.downtime import ActivityFailed
from ledger.games.fallen_empire.events.harm import Harmed, NoRoomForHarm, WoundsMoved
from ledger.games.fallen_empire.rules.guards import require_not_retired
from ledger.games.fallen_empire.state import HARM_LEVELS, Character, HarmBar, Sheet, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides

BOXES_RECOVERED = {"critical": 3, "full": 2, "partial": 1}


@decides(commands.Harm)
def take_harm(turn: Turn[Table], command: commands.Harm) -> Events:
    character = require_not_retired(turn.table, command.who)
    harmed = _place_wound(character, command.level, command.wound)
    if harmed is None:
        raise Refusal(
            f"{command.who} has no free box for {command.level} harm or worse, "
            "so the GM decides what happens.",
            "Record it in a note.",
            Suggest(commands.Mend, "To free a box", who=command.who),
        )
    yield harmed


@decides(commands.Mend)
def mend(turn: Turn[Table], command: commands.Mend) -> Events:
    bar = list(require_not_retired(turn.table, command.who).harm)
    bar[bar.index(command.wound)] = None
    yield WoundsMoved(command.who, boxes=0, harm=tuple(bar), healed=(command.wound,))


def recover(character: Character, outcome: str) -> Events:
    """Yield the result of a recovery roll: healing, nothing, or an infection."""
    if outcome in BOXES_RECOVERED:
        boxes = BOXES_RECOVERED[outcome]
        off_the_bar = character.harm[:boxes]
        healed = tuple(wound for wound in off_the_bar if wound is not None)
        bar = character.harm[boxes:] + (None,) * len(off_the_bar)
        yield WoundsMoved(character.name, boxes, bar, healed)
    elif outcome == "terrible":
        # A full bar must not cause a refusal here, because that would reveal the roll.
        infected = _place_wound(character, "lesser", "infection")
        yield infected or NoRoomForHarm(character.name, "infection")
    else:
        yield ActivityFailed()


def resize_harm_bar(character: Character, new_sheet: Sheet) -> HarmBar:
    """Return the character's wounds, placed in the boxes of a new sheet.

    Each wound keeps its level if there is room, and otherwise moves to the right.
    """
    if new_sheet.harm == character.sheet.harm:
        return character.harm
    bar: list[str | None] = [None] * sum(new_sheet.harm)
    for level in HARM_LEVELS:
        for wound in character.wounds(level):
            box = _first_free_box(bar, new_sheet, level)
            if box is None:
                raise Refusal(
                    f"{character.name}'s wound {wound!r} would not fit in the new harm bar.",
                    Suggest(commands.Mend, who=character.name, wound=wound),
                )
            bar[box] = wound
    return tuple(bar)


def _place_wound(character: Character, level: str, wound: str) -> Harmed | None:
    """Return the event that puts a new wound on the bar, or None if there is no room."""
    box = _first_free_box(character.harm, character.sheet, level)
    if box is None:
        return None
    return Harmed(character.name, wound, box, level=character.sheet.box_levels[box], dealt=level)


def _first_free_box(bar: Sequence[str | None], sheet: Sheet, level: str) -> int | None:
    """Return the position of the first free box of this level or a worse one, if there is any."""
    milder_boxes = sum(sheet.harm[: HARM_LEVELS.index(level)])
    for box in range(milder_boxes, len(bar)):
        if bar[box] is None:
            return box
    return None
