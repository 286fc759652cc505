"""Works out a character's standing bonuses: the steps that count for as long as they are held.

Amounts are stored as words, such as "proficiency", and are worked out here each time. So a bonus
follows every level-up and every change of gear.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self

from ledger.games.daggerheart.stat_blocks import SPELLCAST, TRAITS, Bonuses, Mechanics
from ledger.games.daggerheart.steps import (
    CARDS_OF_ONE_DOMAIN,
    FOR_ONE_ROLL,
    FeatureStep,
    HeldStep,
    Needs,
    StepAmount,
    worked_out,
)
from ledger.kit import Slots, cached_by_identity, same_as

if TYPE_CHECKING:
    from ledger.games.daggerheart.character import Character

# The name and the bonuses of each thing that changes a sheet.
Sources = list[tuple[str, Bonuses]]

# Later bonuses may refer to these numbers, so bonuses to them are worked out first, in this order.
WORKED_OUT_FIRST = (*TRAITS, "proficiency", "stress", "hp", "armor")

# The bonuses that `Bonuses` can hold, apart from those to attacks and damage.
ON_THE_SHEET = (
    *WORKED_OUT_FIRST, SPELLCAST, "evasion", "thresholds", "major", "severe", "hope", "moves"
)  # fmt: skip


class Numbers:
    """A character's numbers with the bonuses that are known so far, for a step to refer to."""

    def __init__(self, character: "Character", sources: Sources) -> None:
        self._character = character
        self._sources = sources

    @classmethod
    def of(cls, character: "Character") -> Self:
        return cls(character, character.bonus_sources)

    def amount(self, amount: StepAmount) -> int:
        return worked_out(amount, self.value)

    def are_met(self, needs: Needs) -> bool:
        """Return whether the character meets those of these needs that are about the holder."""
        character = self._character
        if needs.armor not in (None, character.wears_armor) or character.hope < needs.hope:
            return False
        if needs.domain and character.cards_in_loadout_of(needs.domain) < CARDS_OF_ONE_DOMAIN:
            return False
        if not tracks_meet(needs, self._slots):
            return False
        return not needs.condition or character.is_under(needs.condition, self._slots("stress").max)

    def value(self, word: str) -> int:
        """Return the number that a word in an amount stands for."""
        sheet = self._character.sheet
        if word in TRAITS:
            bonus = sum(bonuses.traits.get(word, 0) for _, bonuses in self._sources)
            return sheet.traits.get(word, 0) + bonus
        if word == SPELLCAST:
            return max(map(self.value, self._character.spellcast_traits), default=0)
        if word == "proficiency":
            return max(1, sheet.proficiency + self._bonus("proficiency"))
        if word in ("level", "tier"):
            return sheet.level if word == "level" else sheet.tier
        return track_value(word, self._slots)

    def _slots(self, track: str) -> Slots:
        size = getattr(self._character.sheet, track) + self._bonus(track)
        return Slots(getattr(self._character, track), size)

    def _bonus(self, field: str) -> int:
        return sum(getattr(bonuses, field) for _, bonuses in self._sources)


def tracks_meet(needs: Needs, slots_of: Callable[[str], Slots]) -> bool:
    """Return whether a character's or an adversary's tracks are as these needs ask."""
    if needs.full and not 0 < slots_of(needs.full).max <= slots_of(needs.full).marked:
        return False
    if not (needs.hp_left or needs.hp_marked):
        return True
    hp = slots_of("hp")
    least_marked = (hp.max + 1) // 2 if needs.hp_marked == "half" else needs.hp_marked
    return hp.marked >= least_marked and hp.free <= (needs.hp_left or hp.free)


def track_value(word: str, slots_of: Callable[[str], Slots]) -> int:
    """Return the value of a word such as "hp-marked", "stress-left" or "armor-score", or 0."""
    track, _, part = word.partition("-")
    if not part:
        return 0
    slots = slots_of(track)
    return {"marked": slots.marked, "left": slots.free, "score": slots.max}[part]


def held_mechanics(character: "Character") -> Iterator[tuple[str, Mechanics, str]]:
    """Yield the name and the mechanics of all that is in force, and the weapon that has it."""
    for name, feature in character.features.items():
        if feature.mechanics:
            yield name, feature.mechanics, ""
    for name, card in character.cards.items():
        if card.mechanics and (not card.vaulted or card.place == "vault"):
            yield name, card.mechanics, ""
    if form := character.form:
        for name, mechanics in form[1].mechanics.items():
            yield name, mechanics, ""
    else:
        for weapon_name, weapon in character.weapons.items():
            for name, mechanics in weapon.mechanics.items():
                yield name, mechanics, weapon_name
    for armor in character.worn.values():
        for name, mechanics in armor.mechanics.items():
            yield name, mechanics, ""
    for name, loot in character.carried.items():
        yield name, loot.mechanics, ""


@cached_by_identity(size=64)
def standing_steps(character: "Character") -> list[HeldStep]:
    typed_effects = [name for name, boon in character.boons.items() if not boon.from_feature]
    steps: list[HeldStep] = []
    for name, mechanics, weapon in held_mechanics(character):
        # An effect with the feature's name is the table's own version of it, and replaces it.
        if not mechanics.ways or same_as(name, typed_effects):
            continue
        chosen = character.choices.get(name, ())
        for way in mechanics.ways:
            is_picked = not way.name or way.name in chosen
            if way.when == "always" and is_picked and way.experiences in (0, len(chosen)):
                steps += (HeldStep(name, step, weapon) for step in way.steps)
    return steps


@cached_by_identity(size=64)
def bonus_sources(character: "Character") -> Sources:
    """Return every bonus to a character's sheet: from gear, from effects, and from features."""
    kinds = {} if character.form else character.weapons, character.worn, character.boons
    sources = [(name, by_name[name].bonuses) for by_name in kinds for name in by_name]
    numbers = Numbers(character, sources)
    steps = (held for held in standing_steps(character) if changes_the_sheet(held.step))
    for held in sorted(steps, key=_working_order):
        step = held.step
        if not numbers.are_met(step.needs):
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


def changes_the_sheet(step: FeatureStep) -> bool:
    """Return whether a step that lasts shows in a number, as opposed to counting in some rolls."""
    is_a_number = bool(step.base) or step.bonus in (*ON_THE_SHEET, "experience")
    return is_a_number and not step.needs.are_about_play and step.until not in FOR_ONE_ROLL


def _working_order(held: HeldStep) -> int:
    bonus = held.step.bonus
    return WORKED_OUT_FIRST.index(bonus) if bonus in WORKED_OUT_FIRST else len(WORKED_OUT_FIRST)


def total(character: "Character", bonus: str) -> int:
    """Return the sum of the standing bonuses to something that is not a number on the sheet."""
    numbers = Numbers.of(character)
    steps = (held.step for held in standing_steps(character))
    return sum(numbers.amount(step.amount) for step in steps if step.bonus == bonus)
