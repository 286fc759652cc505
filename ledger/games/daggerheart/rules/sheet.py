"""Adding characters, and changing their sheets."""

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.words import quoted
from ledger.games.daggerheart.commands import (
    Add,
    Away,
    Back,
    LevelUp,
    RemoveExperience,
    Set,
    SheetFields,
)
from ledger.games.daggerheart.events import sheet as events
from ledger.games.daggerheart.rules.resources import gain_fear
from ledger.games.daggerheart.rules.standing import living, present
from ledger.games.daggerheart.state import Sheet, Table, Thresholds
from ledger.mechanics.characters import filled, given, merged, rename
from ledger.mechanics.names import require_new
from ledger.mechanics.turn import Events, Turn, decides

# Starting HP and Evasion.
CLASSES = {
    "assassin": (5, 12),
    "bard": (5, 10),
    "brawler": (6, 10),
    "druid": (6, 10),
    "guardian": (7, 9),
    "ranger": (6, 12),
    "rogue": (6, 12),
    "seraph": (7, 9),
    "sorcerer": (6, 10),
    "warlock": (5, 11),
    "warrior": (6, 11),
    "witch": (6, 10),
    "wizard": (5, 11),
}
TOP_LEVEL = 10
PLAIN_FIELDS = ("level", "hp", "stress", "armor", "evasion", "moves", "calling")


@decides(Add)
def add(turn: Turn[Table], command: Add) -> Events:
    table = turn.table
    require_new(command.name, [*table.characters, *table.foes], "character")
    hp, evasion = CLASSES[command.calling] if command.calling else (command.hp, None)
    if hp is None:
        name = quoted(command.name)
        raise Refusal(
            f"{command.name} needs a number of HP slots.",
            f"ledger add {name} --hp 6, or ledger add {name} --class ranger",
        )
    level = max((each.sheet.level for each in table.characters.values() if each.living), default=1)
    sheet = _filled(Sheet(level, hp, stress=6, armor=0, evasion=evasion), command)
    yield events.CharacterAdded(command.name, turn.number, sheet, command.player or "")
    if not table.underway:
        yield from gain_fear(turn, 1)


@decides(Set)
def set_sheet(turn: Turn[Table], command: Set) -> Events:
    who, character = command.who, turn.table.characters[command.who]
    old, new = character.sheet, _filled(character.sheet, command)
    changed = given(command)
    if new.thresholds != old.thresholds and "thresholds" not in changed:
        changed.append("thresholds")
    if changed:
        player, levelling = command.player or character.player, new.level > old.level
        yield events.SheetChanged(who, new, tuple(changed), player, levelling)
        if levelling:
            yield events.LevelReached(who, new.level, turn.table.characters[who].tier)
    if command.name:
        require_new(command.name, turn.table.foes, "character")
    yield from rename(turn.table, who, command.name)


@decides(LevelUp)
def level_up(turn: Turn[Table], command: LevelUp) -> Events:
    level = living(turn.table, command.who).sheet.level
    if level == TOP_LEVEL:
        raise Refusal(
            f"{command.who} is at level {level}, the highest.", "ledger set changes the sheet."
        )
    yield from set_sheet(turn, replace(command, level=command.level or level + 1))


def _filled(sheet: Sheet, command: SheetFields) -> Sheet:
    new = filled(sheet, command, *PLAIN_FIELDS)
    experiences = merged(sheet.experiences, command.experiences, "Experience")
    if command.thresholds and command.unarmored:
        raise Refusal(
            "an unarmored character's thresholds follow their level.", "Give one or the other."
        )
    unarmored = command.unarmored or (sheet.unarmored and not command.thresholds)
    thresholds, rise = sheet.thresholds, new.level - sheet.level
    if unarmored:
        thresholds = Thresholds(new.level, 2 * new.level)
    elif command.thresholds:
        thresholds = thresholds_from(command.thresholds)
    elif thresholds:
        thresholds = Thresholds(max(1, thresholds.major + rise), max(1, thresholds.severe + rise))
    traits = sheet.traits | command.traits
    return replace(
        new, thresholds=thresholds, unarmored=unarmored, traits=traits, experiences=experiences
    )


def thresholds_from(pair: tuple[int, int]) -> Thresholds:
    major, severe = pair
    if major > severe:
        raise Refusal(
            f"the Major threshold ({major}) cannot be above the Severe one ({severe}).",
            f"Give Major first: --thresholds {severe}/{major}",
        )
    return Thresholds(major, severe)


@decides(RemoveExperience)
def remove_experience(turn: Turn[Table], command: RemoveExperience) -> Events:
    yield events.ExperienceRemoved(command.who, command.experience)


@decides(Away)
def away(turn: Turn[Table], command: Away) -> Events:
    yield events.WentAway(present(turn.table, command.who).name)


@decides(Back)
def back(turn: Turn[Table], command: Back) -> Events:
    if not turn.table.characters[command.who].away:
        raise Refusal(f"{command.who} is not away.", "ledger status shows who is.")
    yield events.CameBack(command.who)
