"""Lists the names that each kind of field in a command may hold."""

from collections.abc import Collection
from typing import Any

from ledger.games.daggerheart import commands, holdings, stat_blocks
from ledger.games.daggerheart.advancement import COMPANION_OPTIONS
from ledger.games.daggerheart.character import CLASSES, CONDITIONS
from ledger.games.daggerheart.rules import effects, rolls, weapons
from ledger.games.daggerheart.state import HANDFULS, MOVES, TRACK_LABELS, Table
from ledger.games.daggerheart.unchosen import choices_for, features_with_a_choice
from ledger.kit import Names, on_sheet, same_as, targets_of

PERIODS = ("rest", "long-rest", "session", "scene")

# The values that every character has. Their own features and counts can be set too.
CHARACTER_VALUES = ("hp", "stress", "armor", "hope", "scars", "gold", "state")


def syncable_values(table: Table, who: str | None) -> tuple[str, ...]:
    """Return the keys that can be set for a character, an adversary or, with None, the game."""
    if who in table.characters:
        character = table.characters[who]
        return (*CHARACTER_VALUES, *character.features, *character.counts)
    return ("hp", "stress") if who else ("fear", "short-rests")


def features_of(table: Table, who: str) -> Collection[str]:
    """Return the names of anyone's listed features, as far as they are known."""
    if who in table.characters:
        return table.characters[who].features
    numbers = holdings.secret_numbers(table, who)
    return [*(numbers.tactics.features | numbers.tactics.mechanics)] if numbers else ()


def usable_by(table: Table, who: str) -> Collection[str]:
    """Return the names of all that anyone might use, even if it is in the vault just now."""
    names = [*features_of(table, who)]
    if character := table.characters.get(who):
        held = (held.name for held in holdings.held_by(table, who) if held.mechanics.chosen_ways)
        others = dict.fromkeys((*character.cards, *character.carried, *held))
        names += (name for name in others if not same_as(name, character.features))
    return names


def _traits(table: Table, command: Any) -> Collection[str]:
    """Return the traits. Spellcast counts only if "sp" is typed, so that "s" means Strength."""
    typed = getattr(command, "trait", None) or ""
    if typed.lower().startswith("sp"):
        return (*stat_blocks.TRAITS, stat_blocks.SPELLCAST)
    return stat_blocks.TRAITS


def _classes(table: Table, command: Any) -> Collection[str]:
    """Return the built-in classes, unless the command's class was found in the library."""
    if getattr(command, "printed", None):
        return (command.calling,)
    return CLASSES


def _experiences(table: Table, command: Any) -> Collection[str]:
    """Return the Experiences of whoever acts, and those of any adversary that they roll against."""
    actor = _actor(command)
    if actor not in table.characters:
        return holdings.experiences_of_foes(table, [actor])
    field = "who" if isinstance(command, commands.Attack) else "vs"
    opponents = targets_of(command, field) if hasattr(command, field) else ()
    return holdings.experiences_of_foes(table, opponents) | table.experiences_of(actor)


def _choices(table: Table, command: Any) -> Collection[str]:
    """Return what can be picked for the command's feature or, if it has none yet, for any."""
    character = table.characters[command.who]
    return [
        choice
        for name, mechanics in features_with_a_choice(character).items()
        if command.feature in ("", name)
        for choice in choices_for(character, mechanics)
    ]


def _holders(table: Table) -> Collection[str]:
    """Return the characters and the stash, which is `party stash` if a character has its name."""
    is_taken = same_as(commands.STASH, table.characters)
    return [*table.characters, "party stash" if is_taken else commands.STASH]


def _staged_adversaries(table: Table, command: Any) -> Collection[str]:
    return list(dict.fromkeys(staged.name for staged in table.encounters[command.encounter]))


def _actor(command: Any) -> Any:
    """Return who acts in a command. In an attack that is not `who`, which is the target."""
    return getattr(command, "actor", command.who)


CHOICES: dict[str, Names] = {
    "trait": _traits,
    "track": TRACK_LABELS,
    "resource": ("hope", "fear", *HANDFULS, "stress"),
    "class": _classes,
    "period": PERIODS,
    "ending": (*PERIODS, "next-roll", "attacked", "hit", "hurt"),
    "downtime move": MOVES,
    "condition": CONDITIONS,
    "role": stat_blocks.ROLES,
    "type of damage": ("physical", "magic", "both"),
    "thing": on_sheet(lambda character: character.counts),
    "die to reroll": ("hope", "fear", "both"),
    "kind of countdown": rolls.COUNTDOWN_KINDS,
    "adversary": lambda table, _: table.foes,
    "minion": lambda table, _: (*table.foes, commands.NO_SPILL),
    "companion": lambda table, _: table.companions,
    "character or adversary": lambda table, _: table.characters | table.foes,
    "target": lambda table, _: table.everyone,
    "target or scene": lambda table, _: table.everyone_and_the_scene,
    "encounter": lambda table, _: table.encounters,
    "staged adversary": _staged_adversaries,
    "Experience": _experiences,
    "weapon": lambda table, command: weapons.weapon_choices(table, _actor(command)),
    "piece of gear": on_sheet(lambda character: character.weapons | character.worn),
    "held die": on_sheet(lambda character: character.dice),
    "feature": lambda table, command: features_of(table, command.who),
    "feature or thing": lambda table, command: usable_by(table, command.who),
    "feature with a choice": on_sheet(features_with_a_choice),
    "choice": _choices,
    "own subclass": on_sheet(
        lambda character: [each.subclass for each in character.build.classes if each.subclass]
    ),
    "companion option": COMPANION_OPTIONS,
    "character or stash": lambda table, _: _holders(table),
    "card": on_sheet(lambda character: character.cards),
    "effect": lambda table, command: effects.effects_on(table, command.who),
    "value": lambda table, command: syncable_values(table, command.who),
}
