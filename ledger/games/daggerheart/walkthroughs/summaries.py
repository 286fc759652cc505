"""Describes a sheet as a walkthrough will leave it, and what a choice would change on it."""

from collections.abc import Iterable

from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.stat_blocks import STAGES
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.unchosen import unchosen
from ledger.games.daggerheart.walkthroughs.listings import Walk, line_of
from ledger.games.daggerheart.walkthroughs.traits import with_sign
from ledger.kit import Command, listed
from ledger.kit.walkthroughs import Row, Summary

# label -> value
Values = dict[str, str]


def of_a_new_character(walk: Walk, who: str) -> Summary:
    character = walk.table.characters[who]
    _mention_what_is_left(walk, character)
    experiences = (f"{name} {value}" for name, value in _experiences(character).items())
    lists = {"Experiences": ", ".join(experiences)} | {
        label: ", ".join(names) for label, names in _lists(walk.table, character).items()
    }
    return Summary(
        who,
        f"Add {who} to the party",
        _caption(character),
        [Row(*number) for number in _numbers(character).items()],
        [Row(label, text) for label, text in lists.items() if text],
    )


def of_changes(walk: Walk, who: str, before: Table, title: str, button: str) -> Summary:
    old, new = before.characters[who], walk.table.characters[who]
    _mention_what_is_left(walk, new)
    lines = _changed(_details(before, old), _details(walk.table, new))
    old_lists = _lists(before, old)
    for label, names in _lists(walk.table, new).items():
        if added := [name for name in names if name not in old_lists[label]]:
            lines.append(Row(label, f"+ {', '.join(added)}"))
    return Summary(title, button, _caption(new), _changed(_numbers(old), _numbers(new)), lines)


def what_the_level_gives(old: Character, new: Character) -> str:
    changes = _changed(_numbers(old), _numbers(new))
    gains = [f"{row.label} {row.was} → {row.value}" for row in changes]
    return f"{new.name} goes up to level {new.sheet.level}" + (
        f": {listed(gains)}." if gains else "."
    )


def changes_after(walk: Walk, who: str, command: Command) -> str:
    """Return what a command would change, as in "Evasion 11 → 12"."""

    def values(table: Table) -> Values:
        character = table.characters[who]
        return _numbers(character) | _details(table, character)

    changes = _changed(values(walk.table), values(walk.tried(command) or walk.table))
    return line_of(*(f"{row.label} {row.was} → {row.value}" for row in changes))


def _mention_what_is_left(walk: Walk, character: Character) -> None:
    if left := list(unchosen(character, walk.table.companions)):
        walk.mention(f"Still to choose: {listed(left)}. It waits on {character.name}'s page.")


def _changed(old: Values, new: Values) -> list[Row]:
    changed = (label for label in new if new[label] != old.get(label))
    return [Row(label, new[label], old.get(label, "")) for label in changed]


def _caption(character: Character) -> str:
    build = character.build
    classes = [
        f"{taken.name} ({taken.subclass})" if taken.subclass else taken.name
        for taken in build.classes
    ]
    calling = listed(classes) or character.sheet.calling.title()
    return line_of(f"Level {character.sheet.level} {calling}", build.ancestry, build.community)


def _numbers(character: Character) -> Values:
    numbers = {
        **{trait.title(): with_sign(value) for trait, value in character.traits.items()},
        "Evasion": character.evasion,
        "Armor": character.slots("armor").max,
        "Thresholds": character.thresholds,
        "HP": character.slots("hp").max,
        "Stress": character.slots("stress").max,
        "Proficiency": character.proficiency,
    }
    return {label: str(value) for label, value in numbers.items() if value is not None}


def _experiences(character: Character) -> Values:
    return {name: with_sign(bonus) for name, bonus in character.experiences.items()}


def _details(table: Table, character: Character) -> Values:
    """Return the numbers that have names of their own: Experiences, and those of a companion."""
    # The quotation marks keep an Experience apart from a number of the same name.
    details = {f"“{name}”": bonus for name, bonus in _experiences(character).items()}
    for name, companion in table.companions_of(character.name).items():
        numbers = {
            "Evasion": str(companion.evasion),
            "Stress": str(companion.stress.max),
            "damage": companion.damage,
            "range": companion.range,
            **{f"“{each}”": with_sign(bonus) for each, bonus in companion.experiences.items()},
        }
        details |= {f"{name}'s {label}": value for label, value in numbers.items()}
    return details


def _lists(table: Table, character: Character) -> dict[str, Iterable[str]]:
    stages = (
        f"{taken.subclass} {stage}"
        for taken in character.build.classes
        for stage in STAGES[1 : taken.stage]
    )
    return {
        "Weapons": character.weapons,
        "Armor": character.worn,
        "Loadout": character.loadout,
        "Vault": character.vault,
        "Subclass": list(stages),
        "Features": [name for name in character.features if name not in character.cards],
        "Companion": table.companions_of(character.name),
    }
