"""Brings the features on a sheet up to date, without counting any bonus twice.

A sheet from before the ledger knew a feature may have its bonus typed into a number. So whatever
part of a number the book does not account for is taken to be that bonus, and moves to the feature.
"""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.build import Build
from ledger.games.daggerheart.character import Character, Sheet
from ledger.games.daggerheart.events.build import (
    PARTS_WITH_MECHANICS,
    FeaturesUpdated,
    NumberUpdated,
)
from ledger.games.daggerheart.granting import (
    class_features,
    with_features,
    with_loot,
    with_own_feature,
)
from ledger.games.daggerheart.lookups import Refreshed
from ledger.games.daggerheart.rules.guards import require_living
from ledger.games.daggerheart.sources import BY_HAND, NUMBER_LABELS, numbers_in_play, sources_of
from ledger.games.daggerheart.standing import held_mechanics
from ledger.games.daggerheart.stat_blocks import TRAITS, unarmored_thresholds
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import STARTING_TRAITS, features_with_a_choice
from ledger.kit import Events, Give, Omit, Refusal, Suggest, Turn, admits, decides, same_as, whose


@admits(commands.UpdateFeatures)
def check_update(table: Table, command: commands.UpdateFeatures, typed: bool) -> None:
    character = table.characters[command.who]
    build = command.build_for(character)
    if (command.subclass or command.stage) and not build.classes:
        give_class = Suggest(commands.Set, who=command.who, calling=...)
        raise Refusal(f"{command.who} has no class on the sheet.", give_class)
    on_sheet = {
        "ancestry": build.ancestry,
        "community": build.community,
        "subclass": build.classes[0].subclass if build.classes else "",
    }
    for part, current in on_sheet.items():
        given = getattr(command, part)
        if given and not same_as(given, [current]):
            cause = f"{whose(command.who)} {part} is {current}."
            raise Refusal(cause, "If that was a slip, correct the entry that gave it.")
    old_classes = character.build.classes
    if old_classes and build.classes[0].stage < old_classes[0].stage:
        raise Refusal(f"{command.who} is past that stage already.", Omit(command, "stage"))
    if not command.imported and _with_mechanics(character, command) == character:
        raise Refusal(
            f"the library has nothing new for {whose(command.who)} sheet.",
            Give(command, "subclass", "ancestry", "community", why="if the sheet lacks one"),
        )


@decides(commands.UpdateFeatures)
def update(turn: Turn[Table], command: commands.UpdateFeatures) -> Events:
    old = require_living(turn.table, command.who)
    new = _with_mechanics(old, command)
    if command.bonuses != "missing":
        # What was picked for such a feature is in the numbers, so there is nothing left to pick.
        gained = features_with_a_choice(new).keys() - features_with_a_choice(old).keys()
        new = replace(new, choices=dict.fromkeys(sorted(gained), ()) | new.choices)
    before = numbers_in_play(old)
    numbers = []
    # Traits and Proficiency come first, so that a bonus which goes by them is worked out right.
    for key, label in NUMBER_LABELS.items():
        included = _already_included(new, key, before, command.bonuses)
        new = replace(new, sheet=_lowered(new.sheet, key, included))
        after = numbers_in_play(new).get(key)
        if after is not None and (included or after != before.get(key)):
            numbers.append(NumberUpdated(label, before.get(key), after, included))
    if not new.worn and new.sheet.thresholds == unarmored_thresholds(new.sheet.level):
        new = replace(new, sheet=replace(new.sheet, unarmored=True))
    parts = {part: getattr(new, part) for part in PARTS_WITH_MECHANICS}
    yield FeaturesUpdated(command.who, **parts, numbers=tuple(numbers), gained=_gained(old, new))


def _gained(old: Character, new: Character) -> tuple[str, ...]:
    known = {name: mechanics for name, mechanics, _ in held_mechanics(old)}
    return tuple(name for name, mechanics, _ in held_mechanics(new) if known.get(name) != mechanics)


def _already_included(new: Character, key: str, before: dict[str, int], told: str | None) -> int:
    """Return how much of the change to a number was on the sheet already."""
    if told == "missing" or key not in before:
        return 0
    change = numbers_in_play(new)[key] - before[key]
    if told == "included":
        return change
    if key in TRAITS:
        raised = 2 * len(new.build.taken("traits"))
        unexplained = sum(new.sheet.traits.values()) - sum(STARTING_TRAITS) - raised
    else:
        unexplained = sources_of(new)[key].get(BY_HAND, 0)
    return max(0, min(change, unexplained))


def _lowered(sheet: Sheet, key: str, amount: int) -> Sheet:
    if not amount:
        return sheet
    if key in TRAITS:
        return replace(sheet, traits=sheet.traits | {key: sheet.traits.get(key, 0) - amount})
    if key == "proficiency":
        return replace(sheet, advanced=sheet.advanced - amount)
    if key in ("major", "severe") and sheet.thresholds:
        lowered = getattr(sheet.thresholds, key) - amount
        return replace(sheet, thresholds=replace(sheet.thresholds, **{key: lowered}))
    return replace(sheet, **{key: getattr(sheet, key) - amount})


def _with_mechanics(character: Character, command: commands.UpdateFeatures) -> Character:
    """Return a character with the library's mechanics for all that they have."""
    found = command.found or Refreshed()
    character = _with_classes(character, command.build_for(character), found)
    for granted in found.heritage:
        character = with_features(character, granted)

    cards = dict(character.cards)
    for name, card in character.cards.items():
        if printed := found.cards.get(name):
            card = replace(card, domain=printed.domain, mechanics=printed.mechanics)
            cards[name] = replace(
                card, vaulted=card.place == "vault" if card.place else card.vaulted
            )
            character = with_own_feature(character, "card", name, printed.mechanics)
    for name, loot in found.loot.items():
        if name in character.counts:
            character = with_loot(character, name, loot)
    if command.bonuses == "missing":
        picked = {name: chosen for name, chosen in character.choices.items() if chosen}
        character = replace(character, choices=picked)
    return replace(
        character,
        cards=cards,
        weapons=_gear_with_mechanics(character.weapons, found),
        worn=_gear_with_mechanics(character.worn, found),
    )


def _gear_with_mechanics(gear: dict[str, Any], found: Refreshed) -> dict[str, Any]:
    return {
        name: replace(piece, mechanics=found.gear.get(name, piece.mechanics))
        for name, piece in gear.items()
    }


def _with_classes(character: Character, build: Build, found: Refreshed) -> Character:
    classes = []
    for place, taken in enumerate(build.classes):
        if printed := found.classes.get(taken.name):
            granted = class_features(taken.name, printed, is_second=place > 0)
            character = with_features(character, granted)
            if place == 0:
                taken = replace(
                    taken, domains=printed.domains, hp=printed.hp, evasion=printed.evasion
                )
        subclass = found.subclasses.get(taken.subclass, taken.printed_subclass)
        classes.append(replace(taken, printed_subclass=subclass))
        for stage in range(1, taken.stage + 1):
            character = with_features(character, classes[-1].granted_at(stage))
    return replace(character, build=replace(build, classes=tuple(classes)))
