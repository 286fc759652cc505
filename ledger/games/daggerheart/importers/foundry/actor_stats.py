"""Derives the stats of a Foundry character, such as HP slots and thresholds.

Foundry does not store them. They are derived here as its system derives them when automatic
level-ups are on. Each stat is kept as a sum of named terms, so that the report can show the sum.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ledger.games.daggerheart.character import tier_of
from ledger.games.daggerheart.importers.foundry import actor_items, effects
from ledger.games.daggerheart.importers.foundry.actor_gear import Gear
from ledger.games.daggerheart.importers.foundry.formulas import evaluate
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.kit import listed, signed
from ledger.kit.importing import Json

# The stats that the report shows, and that `import --set` may give.
LABELS = {
    "hp": "HP slots",
    "stress": "Stress slots",
    "armor": "Armor Slots",
    "evasion": "Evasion",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "proficiency": "Proficiency",
}
# The stat that each type of level-up choice raises.
LEVEL_UP_STATS = {
    "hitPoint": "hp",
    "stress": "stress",
    "evasion": "evasion",
    "proficiency": "proficiency",
}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "armor": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "downgrade": min,
    "upgrade": max,
    "override": lambda old, new: new,
}
UNARMORED = "level, unarmored"


class Term(NamedTuple):
    source: str
    amount: int


class Adjustment(NamedTuple):
    """One change that an effect makes to one stat."""

    source: str
    stat: str
    operation: str
    formula: Any
    item: Json  # the `system` of the effect's holder, which the formula may refer to

    def order(self) -> tuple[bool, bool, bool]:
        """Sort additions first, then constants before formulas, then stats that formulas use."""
        return (
            self.operation not in effects.SIGNS,
            "@" in str(self.formula),
            self.stat not in (*TRAITS, "proficiency"),
        )


class Stats:
    """A character's stats, traits and Experiences. An Experience goes by its id in the export."""

    def __init__(self, actor: Json, gear: Gear) -> None:
        system = actor["system"]
        self.level = int(system["levelData"]["level"]["current"])
        self.warnings: list[str] = []
        self._items = actor["items"]
        self._terms: defaultdict[str, list[Term]] = defaultdict(list)
        self._add_base(system)
        self._add_armor()
        self._add_level_ups(system)
        for piece in gear.pieces:
            for stat, bonus in piece.bonuses.items():
                self._add(stat, piece.name, bonus)
        self._add_effects(actor, gear)

    def totals(self) -> dict[str, int]:
        return {stat: sum(term.amount for term in terms) for stat, terms in self._terms.items()}

    def override(self, values: Mapping[str, int]) -> None:
        for stat, value in values.items():
            self._terms[stat] = [Term("as given", value)]

    def discard(self, stat: str) -> None:
        del self._terms[stat]

    def explanations(self) -> list[str]:
        """Return a line for each stat, such as "HP slots: 6 (Ranger) + 1 (level 2) = 7"."""
        totals = self.totals()
        lines = []
        for stat, label in LABELS.items():
            if stat in totals:
                terms = (term for term in self._terms[stat] if term.amount)
                working = "".join(f"{signed(term.amount)} ({term.source})" for term in terms)
                lines.append(f"{label}: {working.removeprefix(' + ') or 0} = {totals[stat]}")
        return lines

    def variables(self) -> dict[str, int]:
        """Return the values that a formula may refer to, by Foundry's names for them."""
        totals = self.totals()
        variables = {
            key.removeprefix("system."): totals.get(stat, 0)
            for key, stat in effects.SHEET_KEYS.items()
        }
        variables |= {
            "level": self.level,
            "levelData.level.current": self.level,
            "tier": tier_of(self.level),
            "prof": totals["proficiency"],
            "armorScore.max": variables["armorScore"],
        }
        if trait := actor_items.spellcast_trait(self._items):
            variables["cast"] = totals[trait]
        return variables

    def _add(self, stat: str, source: str, amount: Any) -> None:
        self._terms[stat].append(Term(source, int(amount)))

    def _add_base(self, system: Json) -> None:
        resources = system["resources"]
        if main_class := actor_items.main_class(self._items):
            self._add("hp", main_class["name"], main_class["system"]["hitPoints"])
            self._add("evasion", main_class["name"], main_class["system"]["evasion"])
        # On Foundry's sheet, HP and Evasion are bonuses to the class's, but Stress is the total.
        self._add("hp", "sheet", resources["hitPoints"].get("max") or 0)
        self._add("evasion", "sheet", system.get("evasion") or 0)
        self._add("stress", "base", resources["stress"].get("max") or 6)
        self._add("proficiency", "base", system.get("proficiency") or 1)
        for trait in TRAITS:
            self._add(trait, "base", system["traits"][trait]["value"] or 0)
        for experience_id, experience in system["experiences"].items():
            self._add(experience_id, "base", experience.get("value") or 0)

    def _add_armor(self) -> None:
        armor = actor_items.worn_armor(self._items)
        if armor is None:
            self._add("major", UNARMORED, self.level)
            self._add("severe", UNARMORED, 2 * self.level)
            return
        system = armor["system"]
        score = system["armor"]["max"] if "armor" in system else system["baseScore"]
        self._add("armor", armor["name"], score)
        for threshold in ("major", "severe"):
            self._add(threshold, armor["name"], system["baseThresholds"][threshold])
            self._add(threshold, "level", self.level)

    def _add_level_ups(self, system: Json) -> None:
        for level, gains in system["levelData"].get("levelups", {}).items():
            source = f"level {level}"
            if rise := (gains.get("achievements") or {}).get("proficiency"):
                self._add("proficiency", source, rise)
            for choice in gains.get("selections", ()):
                amount = choice.get("value") or 1
                if choice["type"] in ("trait", "experience"):
                    for stat in choice["data"]:
                        self._add(stat, source, amount)
                elif choice["type"] in LEVEL_UP_STATS:
                    self._add(LEVEL_UP_STATS[choice["type"]], source, amount)

    def _add_effects(self, actor: Json, gear: Gear) -> None:
        """Apply the effects' changes to stats, and name the effects that change anything else."""
        adjustments = []
        other_sources = []
        for holder, source, change in actor_items.active_changes(actor):
            operation = effects.operation(change)
            value = change.get("value")
            formulas = {effects.SHEET_KEYS.get(change.get("key", ""), ""): value}
            if operation == "armor" and isinstance(value, dict):
                formulas = {"armor": value["max"], **(value.get("damageThresholds") or {})}
            if operation == "armor" and "severe" in formulas:
                self._count_as_armored()
            is_gear = gear.piece_for(holder) is not None
            for stat, formula in formulas.items():
                if is_gear and stat not in effects.SLOT_KEYS.values():
                    # The piece of gear has counted this change, or has warned that it does not.
                    continue
                if stat:
                    adjustment = Adjustment(source, stat, operation, formula, holder["system"])
                    adjustments.append(adjustment)
                else:
                    other_sources.append(source)
        for adjustment in sorted(adjustments, key=Adjustment.order):
            self._apply(adjustment)
        if other_sources:
            names = listed(dict.fromkeys(other_sources))
            self.warnings.append(f"Other effects are left to the table: those of {names}.")

    def _count_as_armored(self) -> None:
        """Add the level once to each threshold, for an effect that stands in for armor."""
        if self._terms["severe"][0].source == UNARMORED:
            self._terms["major"][0] = Term("level", self.level)
            self._terms["severe"][0] = Term("level", self.level)

    def _apply(self, adjustment: Adjustment) -> None:
        source, stat, operation, formula, item = adjustment
        value = evaluate(formula, self.variables(), item)
        if value is None or operation not in OPERATIONS:
            self.warnings.append(
                f"{source} changes {LABELS.get(stat, stat)} by a formula, "
                "which is not counted: correct it with ledger set."
            )
            return
        old = self.totals().get(stat, 0)
        self._add(stat, source, OPERATIONS[operation](old, value) - old)
