"""Adding characters, changing their sheets, and levelling them up."""

from typing import Any

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.build import Build, ClassTaken
from ledger.games.daggerheart.character import CLASSES, Sheet
from ledger.games.daggerheart.commands import Add, Away, LevelUp, RemoveExperience, Set
from ledger.games.daggerheart.commands.advancement import Multiclass
from ledger.games.daggerheart.events import sheet as events
from ledger.games.daggerheart.events.build import BuildSet, FeaturesGained
from ledger.games.daggerheart.events.features import FeatureAdded
from ledger.games.daggerheart.granting import class_features
from ledger.games.daggerheart.lookups import Origins
from ledger.games.daggerheart.rules.effective_numbers import with_numbers_in_play
from ledger.games.daggerheart.rules.guards import require_living, require_present
from ledger.games.daggerheart.rules.resources import gain_fear
from ledger.games.daggerheart.sources import STARTING_STRESS
from ledger.games.daggerheart.stat_blocks import (
    TRAITS,
    CharacterClass,
    Subclass,
    Thresholds,
    thresholds_from,
    unarmored_thresholds,
)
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

TOP_LEVEL = 10
# The fields of a sheet that are plain numbers, and have the same name in the commands.
NUMBER_FIELDS = ("level", "hp", "stress", "armor", "evasion", "moves")


@decides(Add)
def add(turn: Turn[Table], command: Add) -> Events:
    """Add a character. Each one who joins before play is under way gives the GM 1 Fear."""
    table = turn.table
    require_new(command.name, table.characters, "character")
    names.require_unused(command.name, table.everyone, "character")
    starting_sheet = _starting_sheet(table, command)
    _refuse_ambiguous_signs(command, starting_sheet)
    absolute_command = relative_numbers.as_values(
        command, starting_sheet, evasion=0, thresholds=(0, 0), proficiency=0
    )
    sheet = _changed_sheet(starting_sheet, absolute_command)

    added = events.CharacterAdded(command.name, turn.number, sheet, command.player or "")
    features = list(_starting_features(command, sheet.level))
    with_features = table
    for event in (added, *features):
        with_features = event.apply(with_features)
    in_play = with_features.characters[command.name].effective_sheet
    yield added if in_play == sheet else replace(added, in_play=in_play)
    yield from features
    if not table.underway:
        yield gain_fear(turn.table, 1)


def _starting_features(command: Add, level: int) -> Events:
    """Give the features of a new character's class, subclass and heritage."""
    who = command.name
    printed = command.printed or CharacterClass(hp=0, evasion=0)
    if not printed.mechanics:
        # An earlier release read only the features that have a cost.
        for feature, cost in printed.features.items():
            yield FeatureAdded(who, feature, uses=1, per="", cost=cost)
    if not (printed.mechanics or command.origins):
        return
    origins = command.origins or Origins()
    granted = list(origins.heritage)
    classes: tuple[ClassTaken, ...] = ()
    if command.calling:
        first = ClassTaken(command.calling.title(), printed.domains, printed.hp, printed.evasion)
        first = replace(
            first, subclass=command.subclass or "", printed_subclass=origins.subclass or Subclass()
        )
        classes = (first,)
        granted = [class_features(first.name, printed), first.granted_at(1), *granted]
    elif command.subclass:
        raise Refusal(f"{command.subclass} needs its class.", Give(command, "calling"))
    # Numbers that are typed in for a higher level include the advancements up to that level.
    since = level if command.hp else 1
    yield BuildSet(who, Build(since, command.ancestry or "", command.community or "", classes))
    yield from (FeaturesGained(who, each) for each in granted if each.features)


def _starting_sheet(table: Table, command: Add) -> Sheet:
    """Return a new character's sheet as their class gives it, before any other options."""
    hp = 0
    evasion = None
    if command.printed:
        hp = command.printed.hp
        evasion = command.printed.evasion
    elif command.calling in CLASSES:
        hp, evasion = CLASSES[command.calling]
    if not (hp or command.hp):
        raise Refusal(f"{command.name} needs a number of HP slots.", Give(command, "hp", "calling"))
    # A character who is built from the book has no armor until they equip some.
    is_unarmored = bool(command.origins) and not command.armor
    level = _party_level(table)
    return Sheet(level, hp, STARTING_STRESS, armor=0, unarmored=is_unarmored, evasion=evasion)


def _party_level(table: Table) -> int:
    """Return the highest level among the living or, if there are none, among the fallen."""
    everyone = table.characters.values()
    living = [character for character in everyone if character.living]
    return max((character.sheet.level for character in living or everyone), default=1)


def _refuse_ambiguous_signs(command: Add, starting_sheet: Sheet) -> None:
    """Refuse a number such as `--hp +1`, which could be either the value or a change to it."""
    for field in NUMBER_FIELDS:
        change = getattr(command, field)
        start = getattr(starting_sheet, field)
        if isinstance(change, RelativeNumber) and start:
            raise Refusal(
                f"{field} {change} could mean {change.by} or {start + change.by}, "
                f"since {command.name} would start with {start}.",
                "Give the number without a sign.",
            )


def _joined_a_fallen_party(table: Table, step: Step) -> bool:
    if not isinstance(step.command, Add) or not table.characters:
        return False
    return not any(character.living for character in table.characters.values())


LEVEL_OUTLIVES_THE_PARTY = Fix(
    2, "a new character now joins at a fallen party's level", _joined_a_fallen_party
)


@admits(Set)
def refuse_a_change_of_class(table: Table, command: Set, typed: bool) -> None:
    """Refuse a new class, since only its name would change, and not its HP, Evasion or features."""
    character = table.characters[command.who]
    current_class = character.sheet.calling
    has_subclass = any(taken.subclass for taken in character.build.classes)
    subclass_option = " --subclass SUBCLASS" if has_subclass else ""
    if current_class and command.calling not in (None, current_class):
        raise Refusal(
            f"{command.who}'s class is {current_class}.",
            Suggest(Multiclass, "For a second class", who=command.who),
            Suggest(
                ledger_commands.Correct,
                "If the class was a slip",
                entry=character.joined,
                instead=f"--class {command.calling}{subclass_option}",
            ),
        )


@decides(Set)
def set_sheet(turn: Turn[Table], command: Set) -> Events:
    who = command.who
    character = turn.table.characters[who]
    old = character.sheet
    new = _changed_sheet(old, relative_numbers.as_values(command, old))
    changed_fields = characters.changed_fields(replace(command, printed=None))
    if new.thresholds != old.thresholds and "thresholds" not in changed_fields:
        changed_fields.append("thresholds")

    if changed_fields:
        player = command.player or character.player
        is_levelling = new.level > old.level
        event = events.SheetChanged(who, new, tuple(changed_fields), player, is_levelling)
        yield with_numbers_in_play(turn.table, event)
        if is_levelling:
            yield events.LevelReached(who, new.level, new.tier)
    if command.name:
        names.require_unused(command.name, [*turn.table.foes, *turn.table.companions], "character")
    yield from characters.rename(turn.table, who, command.name)


def _changed_sheet(sheet: Sheet, command: Any) -> Sheet:
    """Apply the options of `add`, `set` or `level-up`, whose numbers must all be absolute."""
    new = characters.with_given_fields(sheet, command, *NUMBER_FIELDS, "calling", "spellcast")
    if command.proficiency:
        new = replace(new, advanced=command.proficiency - new.tier)
    experiences = characters.merge_named_values(
        sheet.experiences, command.experiences, "Experience"
    )
    if command.thresholds and command.unarmored:
        raise Refusal(
            "an unarmored character's thresholds follow their level.", "Give one or the other."
        )

    is_unarmored = command.unarmored or (sheet.unarmored and not command.thresholds)
    thresholds = sheet.thresholds
    if is_unarmored:
        thresholds = unarmored_thresholds(new.level)
    elif command.thresholds:
        thresholds = thresholds_from(command.thresholds)
    elif thresholds:
        # Both thresholds move with the level.
        levels = new.level - sheet.level
        major = max(1, thresholds.major + levels)
        severe = max(1, (thresholds.severe or 0) + levels)
        thresholds = Thresholds(major, severe)
    return replace(
        new,
        thresholds=thresholds,
        unarmored=is_unarmored,
        traits=sheet.traits | command.traits,
        experiences=experiences,
    )


@admits(LevelUp)
def check_level_up(table: Table, command: LevelUp, typed: bool) -> None:
    """Refuse `agility=+3`, which could be a rise of 3 or the way that a sheet writes a 3.

    An advancement raises a trait or an Experience by 1, so only +1 is surely a rise.
    """
    refuse_a_change_of_class(table, command, typed)
    sheet = table.characters[command.who].sheet
    for current, given in (
        (sheet.traits, command.traits),
        (sheet.experiences, command.experiences),
    ):
        for name, change in given.items():
            now = current.get(same_as(name, current) or name, 0)
            if isinstance(change, RelativeNumber) and change.by != 1 and now:
                raise Refusal(
                    f"{name}={change.by:+} could mean {change.by} or {now + change.by}, "
                    f"since it is {now:+} now.",
                    "Give the new value without a sign, or +1 for a rise of one.",
                )


@decides(LevelUp)
def level_up(turn: Turn[Table], command: LevelUp) -> Events:
    """Change a sheet as `set` does, but raise its level, and let no number fall."""
    who = command.who
    old = require_living(turn.table, who).sheet
    if old.level == TOP_LEVEL:
        raise Refusal(f"{who} is at level {old.level}, the highest.", Suggest(Set, who=who))
    command = replace(command, level=command.level or old.level + 1)

    # A new tier raises Proficiency by itself, and `--proficiency +1` comes on top of that.
    without_proficiency = relative_numbers.as_values(replace(command, proficiency=None), old)
    base_proficiency = _changed_sheet(old, without_proficiency).proficiency
    command = relative_numbers.as_values(command, old, proficiency=base_proficiency)

    if loss := _describe_loss(old, _changed_sheet(old, command)):
        raise Refusal(
            f"a level-up takes nothing away, and {who}'s {loss}.",
            "A rise has a sign, as in +1.",
            Suggest(Set, "To lower a number", who=who),
        )
    yield from set_sheet(turn, command)


def _describe_loss(old: Sheet, new: Sheet) -> str:
    """Say why this change is not a level-up, as in "hp would go from 6 to 1", or return ""."""
    if new.level <= old.level:
        return f"level would go from {old.level} to {new.level}"
    after = _numbers_by_label(new)
    for label, before in _numbers_by_label(old).items():
        if after[label] < before:
            return f"{label} would go from {before} to {after[label]}"
    return ""


def _numbers_by_label(sheet: Sheet) -> dict[str, int]:
    thresholds = asdict(sheet.thresholds) if sheet.thresholds else {}
    return {
        **{f"{name} threshold": threshold for name, threshold in thresholds.items()},
        **{f"Experience {name}": bonus for name, bonus in sheet.experiences.items()},
        **{trait: sheet.traits.get(trait, 0) for trait in TRAITS},
        **{field: getattr(sheet, field) or 0 for field in (*NUMBER_FIELDS, "proficiency")},
    }


def _level_up_lowered_a_number(table: Table, step: Step) -> bool:
    match step.command, step.events:
        case LevelUp(who), [events.SheetChanged(sheet=new_sheet), *_]:
            return bool(_describe_loss(table.characters[who].sheet, new_sheet))
    return False


LEVEL_UPS_ONLY_RAISE = Fix(2, "a level-up may no longer lower anything", _level_up_lowered_a_number)


@decides(RemoveExperience)
def remove_experience(turn: Turn[Table], command: RemoveExperience) -> Events:
    yield events.ExperienceRemoved(command.who, command.experience)


@decides(Away)
def away(turn: Turn[Table], command: Away) -> Events:
    yield presence.leave(require_present(turn.table, command.who))
