"""Adding characters, and changing their sheets."""

from typing import Any

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.character import Sheet
from ledger.games.daggerheart.commands import (
    Add,
    Away,
    LevelUp,
    RemoveExperience,
    Set,
)
from ledger.games.daggerheart.events import sheet as events
from ledger.games.daggerheart.events.features import FeatureAdded
from ledger.games.daggerheart.rules.effective_numbers import with_numbers_in_play
from ledger.games.daggerheart.rules.guards import living, present
from ledger.games.daggerheart.rules.resources import gain_fear
from ledger.games.daggerheart.stat_blocks import TRAITS, Thresholds, thresholds_from
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Refusal,
    RelativeNumber,
    Step,
    Suggest,
    Turn,
    admits,
    characters,
    decides,
    ledger_commands,
    names,
    presence,
    relative_numbers,
    require_new,
    same_as,
)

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
SIZES = ("level", "hp", "stress", "armor", "evasion", "moves")


@decides(Add)
def add(turn: Turn[Table], command: Add) -> Events:
    table = turn.table
    require_new(command.name, table.characters, "character")
    names.require_unused(command.name, table.everyone, "character")
    printed = command.printed
    hp, evasion = (
        (printed.hp, printed.evasion) if printed else CLASSES.get(command.calling or "", (0, None))
    )
    if not (hp or command.hp):
        raise Refusal(
            f"{command.name} needs a number of HP slots.",
            Give(command, "hp", "calling"),
        )
    party = [each for each in table.characters.values() if each.living] or table.characters.values()
    level = max((each.sheet.level for each in party), default=1)
    usual = Sheet(level, hp, stress=6, armor=0, evasion=evasion)
    for field in SIZES:
        if isinstance(change := getattr(command, field), RelativeNumber) and (
            start := getattr(usual, field)
        ):
            raise Refusal(
                f"{field} {change} could mean {change.by} or {start + change.by}, "
                f"since {command.name} would start with {start}.",
                "Give the number without a sign.",
            )
    sheet = _filled(
        usual,
        relative_numbers.as_values(command, usual, evasion=0, thresholds=(0, 0), proficiency=0),
    )
    yield events.CharacterAdded(command.name, turn.number, sheet, command.player or "")
    for name, cost in printed.features.items() if printed else ():
        yield FeatureAdded(command.name, name, 1, "", cost)
    if not table.underway:
        yield from gain_fear(turn, 1)


def _followed_a_fallen_party(table: Table, step: Step) -> bool:
    everyone = table.characters.values()
    return isinstance(step.command, Add) and bool(everyone) and not any(e.living for e in everyone)


LEVEL_OUTLIVES = Fix(
    2, "a new character now joins at a fallen party's level", _followed_a_fallen_party
)


@admits(Set)
def keeps_the_class(table: Table, command: Set, typed: bool) -> None:
    """A class brings HP, Evasion and features, none of which a change of its name would move."""
    character = table.characters[command.who]
    if character.sheet.calling and command.calling not in (None, character.sheet.calling):
        raise Refusal(
            f"{command.who}'s class is {character.sheet.calling}, and a sheet holds only one.",
            "For a multiclass, add its features and cards by hand.",
            Suggest(
                ledger_commands.Correct,
                "If the class was a slip",
                entry=character.joined,
                instead=f"--class {command.calling}",
            ),
        )


@decides(Set)
def set_sheet(turn: Turn[Table], command: Set) -> Events:
    who, character = command.who, turn.table.characters[command.who]
    old, new = (
        character.sheet,
        _filled(character.sheet, relative_numbers.as_values(command, character.sheet)),
    )
    changed = characters.given(replace(command, printed=None))
    if new.thresholds != old.thresholds and "thresholds" not in changed:
        changed.append("thresholds")
    if changed:
        player, levelling = command.player or character.player, new.level > old.level
        event = events.SheetChanged(who, new, tuple(changed), player, levelling)
        yield with_numbers_in_play(turn.table, event)
        if levelling:
            yield events.LevelReached(who, new.level, turn.table.characters[who].tier)
    if command.name:
        names.require_unused(command.name, [*turn.table.foes, *turn.table.companions], "character")
    yield from characters.rename(turn.table, who, command.name)


@decides(LevelUp)
def level_up(turn: Turn[Table], command: LevelUp) -> Events:
    old = living(turn.table, command.who).sheet
    if old.level == TOP_LEVEL:
        raise Refusal(
            f"{command.who} is at level {old.level}, the highest.", Suggest(Set, who=command.who)
        )
    command = replace(command, level=command.level or old.level + 1)
    # A rise of Proficiency comes on top of the new tier's.
    reached = _filled(old, relative_numbers.as_values(replace(command, proficiency=None), old))
    command = relative_numbers.as_values(command, old, proficiency=reached.proficiency)
    if fall := _fall(old, _filled(old, command)):
        raise Refusal(
            f"a level-up takes nothing away, and {command.who}'s {fall}.",
            "A rise has a sign, as in +1.",
            Suggest(Set, "To lower a number", who=command.who),
        )
    yield from set_sheet(turn, command)


@admits(LevelUp)
def one_reading(table: Table, command: LevelUp, typed: bool) -> None:
    """On a sheet, +3 is how a trait of 3 is written. Only +1 is surely a rise."""
    keeps_the_class(table, command, typed)
    sheet = table.characters[command.who].sheet
    for held, rises in ((sheet.traits, command.traits), (sheet.experiences, command.experiences)):
        for name, rise in rises.items():
            now = held.get(same_as(name, held) or name, 0)
            if isinstance(rise, RelativeNumber) and rise.by != 1 and now:
                raise Refusal(
                    f"{name}={rise.by:+} could mean {rise.by} or {now + rise.by}, "
                    f"since it is {now:+} now.",
                    "Give the new value without a sign, or +1 for a rise of one.",
                )


def _fall(old: Sheet, new: Sheet) -> str:
    """What makes this change of a sheet no level-up, if anything."""

    def numbers(sheet: Sheet) -> dict[str, int]:
        limits = asdict(sheet.thresholds) if sheet.thresholds else {}
        return {
            **{f"{name} threshold": limit for name, limit in limits.items()},
            **{f"Experience {name}": bonus for name, bonus in sheet.experiences.items()},
            **{trait: sheet.traits.get(trait, 0) for trait in TRAITS},
            **{field: getattr(sheet, field) or 0 for field in (*SIZES, "proficiency")},
        }

    if new.level <= old.level:
        return f"level would go from {old.level} to {new.level}"
    after = numbers(new)
    fallen = ((name, was) for name, was in numbers(old).items() if after[name] < was)
    return next((f"{name} would go from {was} to {after[name]}" for name, was in fallen), "")


def _took_away(table: Table, step: Step) -> bool:
    match step.command, step.events:
        case LevelUp(who), [events.SheetChanged(_, sheet), *_]:
            return bool(_fall(table.characters[who].sheet, sheet))
    return False


LEVELS_ONLY_RAISE = Fix(2, "a level-up may no longer lower anything", _took_away)


def _filled(sheet: Sheet, command: Any) -> Sheet:
    new = characters.filled(sheet, command, *SIZES, "calling", "spellcast")
    if command.proficiency:
        new = replace(new, advanced=command.proficiency - new.tier)
    experiences = characters.merged(sheet.experiences, command.experiences, "Experience")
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
        thresholds = Thresholds(
            max(1, thresholds.major + rise), max(1, (thresholds.severe or 0) + rise)
        )
    traits = sheet.traits | command.traits
    return replace(
        new, thresholds=thresholds, unarmored=unarmored, traits=traits, experiences=experiences
    )


@decides(RemoveExperience)
def remove_experience(turn: Turn[Table], command: RemoveExperience) -> Events:
    yield events.ExperienceRemoved(command.who, command.experience)


@decides(Away)
def away(turn: Turn[Table], command: Away) -> Events:
    yield presence.leave(present(turn.table, command.who))
