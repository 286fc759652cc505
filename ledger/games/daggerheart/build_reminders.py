"""Reminders about making and levelling a character: what breaks the rules, and what is left.

`add` and `card add` take any build, since a table may have its own rules. These point it out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.games.daggerheart import advancement, commands, standing
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events import build, features, gear, loot, sheet
from ledger.games.daggerheart.sources import NUMBER_LABELS, numbers_in_play, numbers_on
from ledger.games.daggerheart.stat_blocks import Armor, Loot, Mechanics
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import (
    NEW_EXPERIENCE_BONUS,
    STARTING_TRAITS,
    choices_for,
    experiences_due,
    features_to_choose_for,
    unchosen,
)
from ledger.kit import (
    Outcome,
    Owed,
    Suggest,
    counted,
    given_fields,
    listed,
    reminds,
    same_as,
    targets_of,
)

Reminders = Iterator[Owed]


@reminds
def what_was_gained(outcome: Outcome[Table]) -> Reminders:
    for event in outcome.step.full_events:
        match event:
            case sheet.CharacterAdded():
                yield from _after_character_added(outcome, outcome.after.characters[event.who])
            case build.FeaturesGained():
                yield from _gained(outcome.after.characters[event.who], event.granted.features)
            case build.FeaturesUpdated():
                yield from _after_update(outcome, event)
            case features.CardAdded():
                yield from _after_card_added(outcome, event)
            case gear.WeaponEquipped():
                yield from _gained(outcome.after.characters[event.who], event.weapon.mechanics)
            case gear.ArmorChanged(armor=Armor() as armor):
                yield from _gained(outcome.after.characters[event.who], armor.mechanics)
            case loot.LootGiven(loot=Loot(consumable=False) as item) if event.who:
                yield from _gained(
                    outcome.after.characters[event.who], {event.name: item.mechanics}
                )
            case features.CountSet(loot=Loot(consumable=False) as item):
                yield from _gained(
                    outcome.after.characters[event.who], {event.name: item.mechanics}
                )
            case gear.CompanionSet() if event.name not in outcome.before.companions:
                for other in outcome.before.companions_of(event.companion.owner):
                    remove = Suggest(commands.RemoveCompanion, companion=other)
                    yield Owed(f"{other} is their companion too. If that is a slip", (remove,))
            case loot.LootRolled():
                for name in event.found:
                    yield Owed("To hand it out", (Suggest(commands.GiveLoot, who=..., thing=name),))


def _gained(character: Character, gained: Mapping[str, Mechanics]) -> Reminders:
    """Name each new feature that the ledger leaves to the table, or that waits for a choice."""
    if left_out := [name for name, mechanics in gained.items() if mechanics.left_out]:
        yield Owed(f"Not applied for you, or only in part: {listed(left_out)}.", ())
    for name, mechanics in features_to_choose_for(character).items():
        if name in gained:
            choices = choices_for(character, mechanics)
            choose = Suggest(
                commands.ChooseForFeature, who=character.name, feature=name, choices=choices or ...
            )
            yield Owed(f"{name} waits for a choice", (choose,))


def _after_update(outcome: Outcome[Table], event: build.FeaturesUpdated) -> Reminders:
    character = outcome.after.characters[event.who]
    held = {name: mechanics for name, mechanics, _ in standing.held_mechanics(character)}
    yield from _gained(character, held)
    command = outcome.step.full_command
    if not isinstance(command, commands.UpdateFeatures) or command.bonuses:
        return
    if any(number.included for number in event.numbers):
        again = Suggest(commands.UpdateFeatures, **given_fields(command), bonuses="missing")
        yield Owed("If the sheet had none of those bonuses in it, use this in its place", (again,))


def _after_card_added(outcome: Outcome[Table], event: features.CardAdded) -> Reminders:
    character = outcome.after.characters[event.who]
    printed = getattr(outcome.step.full_command, "printed", None)
    if printed is None:
        return
    if printed.mechanics is None:
        yield _read_by_an_earlier_release(event.name, event.who)
    else:
        yield from _gained(character, {event.name: printed.mechanics})
    top = advancement.top_card_level(character.build, printed.domain, character.sheet.level)
    if top == 0:
        domains = listed(advancement.domains_of(character.build))
        yield Owed(f"{event.name} is of {printed.domain}, and {event.who} has {domains}.", ())
    elif printed.level > character.sheet.level:
        yield Owed(f"{event.name} is a level {printed.level} card, above {event.who}'s level.", ())
    elif top and printed.level > top:
        yield Owed(f"{event.name} is above level {top}, the most that a second class gives.", ())


def _read_by_an_earlier_release(name: str, who: str) -> Owed:
    text = (
        f"Nothing of {name} is applied, since an earlier release read it. Add its file again, and"
    )
    return Owed(text, (Suggest(commands.UpdateFeatures, who=who),))


def _after_character_added(outcome: Outcome[Table], character: Character) -> Reminders:
    command = outcome.step.full_command
    if not isinstance(command, commands.Add):
        return
    who = character.name
    printed = command.printed
    if character.build.since == 1:
        yield from (Owed(text, ()) for text in _rules_broken(character, command))
    yield from _typed_numbers_with_bonuses(character, command)
    if printed and printed.features and not printed.mechanics:
        yield _read_by_an_earlier_release(character.sheet.calling.title(), who)
    if not (printed and character.build.classes):
        return
    if left := list(unchosen(character, outcome.after.companions)):
        yield Owed(f"Still to choose: {listed(left)}.", ())
    calling = character.build.classes[0].name
    if printed.suggested_traits and not character.sheet.traits:
        traits = Suggest(commands.Set, who=who, traits=printed.suggested_traits)
        yield Owed(f"{calling} suggests these traits", (traits,))
    for name in printed.suggested_gear:
        yield Owed(f"{calling} suggests {name}", (Suggest(commands.Equip, who=who, name=name),))


def _rules_broken(character: Character, command: commands.Add) -> Iterator[str]:
    """Describe each choice that the book does not allow to a new character."""
    own = character.sheet
    if Counter(own.traits.values()) - Counter(STARTING_TRAITS):
        spread = listed(f"{value:+}" if value else "0" for value in STARTING_TRAITS)
        yield f"By the book, a new character's traits are {spread}, in any order."
    is_above_new = any(bonus != NEW_EXPERIENCE_BONUS for bonus in own.experiences.values())
    if is_above_new or len(own.experiences) > experiences_due(character):
        due = counted(experiences_due(character), "Experience")
        yield f"By the book, {character.name} starts with {due}, each at +{NEW_EXPERIENCE_BONUS}."
    subclasses = command.printed.subclasses if command.printed else ()
    if command.subclass and subclasses and not same_as(command.subclass, subclasses):
        yield f"By the book, the subclass of a {own.calling} is {listed(subclasses, 'or')}."


def _typed_numbers_with_bonuses(character: Character, command: commands.Add) -> Reminders:
    """Point out a bonus on top of a typed number, since a paper sheet's number includes it."""
    typed = numbers_on(character.sheet)
    in_play = numbers_in_play(character)
    for key in ("hp", "stress", "evasion", "moves", "major"):
        field = "thresholds" if key == "major" else key
        if getattr(command, field) is None or typed[key] == in_play[key]:
            continue
        names = listed(name for name, bonuses in character.bonus_sources if bonuses.to(key))
        lower = Suggest(commands.Set, who=character.name, **{field: ...})
        text = f"{NUMBER_LABELS[key]}: {names} adds to the {typed[key]} that was given"
        yield Owed(f"{text}. If that included it, lower it", (lower,))


@reminds
def choices_after_a_level_up(outcome: Outcome[Table]) -> Reminders:
    """List what a new level brings, once for all the characters who have the same to choose."""
    command = outcome.step.full_command
    if not isinstance(command, commands.LevelUp):
        return
    from ledger.games.daggerheart.queries.advance import ListAdvancements

    names_by_choices: dict[str, list[str]] = {}
    for who in targets_of(command):
        if who in outcome.after.characters:  # They are not, if the level-up also renamed them.
            names_by_choices.setdefault(listed(_new_choices(outcome, who)), []).append(who)
    for choices, names in names_by_choices.items():
        verb = "chooses" if len(names) == 1 else "choose"
        only_one = {"who": names[0]} if len(names) == 1 else {}
        options = [Suggest(ListAdvancements, **only_one), Suggest(commands.AddCard, **only_one)]
        if any(_lacks_the_new_experience(outcome, who) for who in names):
            options.append(Suggest(commands.Set, **only_one, experiences=...))
        yield Owed(f"{listed(names)} still {verb} {choices}", tuple(options))
    if any(
        getattr(command, field) for field in ("hp", "stress", "evasion", "proficiency", "traits")
    ):
        yield Owed("Numbers given here mark no slots. Mark those with advance and --by-hand.", ())


def _lacks_the_new_experience(outcome: Outcome[Table], who: str) -> bool:
    old = outcome.before.characters[who].sheet
    new = outcome.after.characters[who].sheet
    return new.tier > old.tier and len(new.experiences) == len(old.experiences)


def _new_choices(outcome: Outcome[Table], who: str) -> Iterator[str]:
    character = outcome.after.characters[who]
    if _lacks_the_new_experience(outcome, who):
        yield f"a new Experience at +{NEW_EXPERIENCE_BONUS}"
    if left := sum(advancement.left_by_level(character).values()):
        yield "two advancements" if left == 2 else counted(left, "advancement")
    yield "a domain card"
    for name in outcome.after.companions_of(who):
        yield f"an option for {name}"


@reminds
def choices_after_an_advancement(outcome: Outcome[Table]) -> Reminders:
    command = outcome.step.full_command
    if isinstance(command, commands.Advance | commands.TrainCompanion):
        character = outcome.after.characters[command.who]
        if left := list(unchosen(character, outcome.after.companions)):
            yield Owed(f"Still to choose: {listed(left)}.", ())
