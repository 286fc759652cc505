"""Works out a character's standing bonuses: the steps that count for as long as they are held.

Amounts are stored as words, such as "proficiency", and are worked out here each time. So a bonus
follows every level-up and every change of gear.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from ledger.games.daggerheart.stat_blocks import SPELLCAST, TRAITS, Bonuses, Mechanics
from ledger.games.daggerheart.steps import CARDS_OF_ONE_DOMAIN, FeatureStep, Needs, StepAmount
from ledger.kit import cached_by_identity, same_as

if TYPE_CHECKING:
    from ledger.games.daggerheart.character import Character

# The name and the bonuses of each thing that changes a sheet.
Sources = list[tuple[str, Bonuses]]

# Other amounts and conditions refer to these numbers, so bonuses to them are worked out first.
WORKED_OUT_FIRST = (*TRAITS, "proficiency", "stress")
# These count in an attack or in what is left to choose, and change no number on the sheet.
NOT_ON_THE_SHEET = ("attack", "damage", "cards", "companion", "training", "hands")


class Standing(Struct, frozen=True):
    """A step that is in force, with the feature or the thing that it comes from."""

    source: str
    step: FeatureStep
    weapon: str = ""  # the weapon that has the feature, if one does


class Numbers:
    """A character's numbers with the bonuses that are known so far, for a step to refer to."""

    def __init__(self, character: "Character", sources: Sources) -> None:
        self._character = character
        self._sources = sources

    def amount(self, amount: StepAmount) -> int:
        """Work out an amount such as 2, "agility / 2", "3 + strength" or "finesse or agility"."""
        if isinstance(amount, int):
            return amount
        if isinstance(amount, tuple):
            return amount[self._character.tier - 1]
        return max(sum(map(self._term, choice.split("+"))) for choice in amount.split(" or "))

    def are_met(self, needs: Needs) -> bool:
        """Return whether the character meets these needs, apart from those about one roll."""
        character = self._character
        if needs.armor not in (None, character.wears_armor) or character.hope < needs.hope:
            return False
        if needs.domain and character.cards_in_loadout_of(needs.domain) < CARDS_OF_ONE_DOMAIN:
            return False
        stress_slots = character.sheet.stress + self._bonus("stress")
        return not needs.condition or character.is_under(needs.condition, stress_slots)

    def _term(self, term: str) -> int:
        word, _, divisor = term.partition("/")
        factor, _, word = word.rpartition("*")
        product = int(factor or 1) * self._value(word.strip())
        return -(-product // int(divisor or 1))  # The game rounds up.

    def _value(self, word: str) -> int:
        sheet = self._character.sheet
        if word in TRAITS:
            bonus = sum(bonuses.traits.get(word, 0) for _, bonuses in self._sources)
            return sheet.traits.get(word, 0) + bonus
        if word == SPELLCAST:
            return max(map(self._value, self._character.spellcast_traits), default=0)
        if word == "proficiency":
            return max(1, sheet.proficiency + self._bonus("proficiency"))
        if word == "level":
            return sheet.level
        return sheet.tier if word == "tier" else int(word)

    def _bonus(self, field: str) -> int:
        return sum(getattr(bonuses, field) for _, bonuses in self._sources)


def mechanics_of(character: "Character", name: str) -> Mechanics | None:
    """Return what the ledger knows of a feature, a card or a piece of loot."""
    holders = (character.features.get(name), character.cards.get(name), character.loot.get(name))
    return next((holder.mechanics for holder in holders if holder and holder.mechanics), None)


def held_mechanics(character: "Character") -> Iterator[tuple[str, Mechanics, str]]:
    """Yield the name and the mechanics of all that is in force, and the weapon that has it."""
    for name, feature in character.features.items():
        if feature.mechanics:
            yield name, feature.mechanics, ""
    for name, card in character.cards.items():
        if card.mechanics and (not card.vaulted or card.place == "vault"):
            yield name, card.mechanics, ""
    for weapon_name, weapon in character.weapons.items():
        for name, mechanics in weapon.mechanics.items():
            yield name, mechanics, weapon_name
    for armor in character.worn.values():
        for name, mechanics in armor.mechanics.items():
            yield name, mechanics, ""
    for name, loot in character.carried.items():
        yield name, loot.mechanics, ""


@cached_by_identity(size=64)
def standing_steps(character: "Character") -> list[Standing]:
    steps: list[Standing] = []
    for name, mechanics, weapon in held_mechanics(character):
        # An effect with the feature's name is the table's own version of it, and replaces it.
        if not mechanics.ways or same_as(name, character.boons):
            continue
        chosen = character.choices.get(name, ())
        for way in mechanics.ways:
            is_picked = not way.name or way.name in chosen
            if way.when == "always" and is_picked and way.experiences in (0, len(chosen)):
                steps += (Standing(name, step, weapon) for step in way.steps)
    return steps


@cached_by_identity(size=64)
def bonus_sources(character: "Character") -> Sources:
    """Return every bonus to a character's sheet: from gear, from effects, and from features."""
    kinds = character.weapons, character.worn, character.boons
    sources = [(name, by_name[name].bonuses) for by_name in kinds for name in by_name]
    numbers = Numbers(character, sources)
    steps = standing_steps(character)
    for held in sorted(steps, key=lambda held: held.step.bonus not in WORKED_OUT_FIRST):
        step = held.step
        if step.bonus in NOT_ON_THE_SHEET or not numbers.are_met(step.needs):
            continue
        amount = numbers.amount(step.amount)
        if step.bonus == "experience":
            chosen = character.choices.get(held.source, ())
            sources.append((held.source, Bonuses(experiences=dict.fromkeys(chosen, amount))))
        elif step.bonus:
            sources.append((held.source, Bonuses().plus(step.bonus, amount)))
        elif not character.wears_armor:
            # The level is added to a base. An unarmored sheet has it twice in its Severe threshold.
            counted_twice = character.sheet.level if step.base == "severe" else 0
            sources.append((held.source, Bonuses().plus(step.base, amount - counted_twice)))
    return sources


def total(character: "Character", bonus: str) -> int:
    """Return the sum of the standing bonuses to something that is not a number on the sheet."""
    numbers = Numbers(character, character.bonus_sources)
    steps = (held.step for held in standing_steps(character))
    return sum(numbers.amount(step.amount) for step in steps if step.bonus == bonus)
