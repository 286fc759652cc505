"""Turns a Foundry actor into the commands that add a character, with no rules text in them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import HOPE_SLOTS, LOADOUT_SIZE, MOST_SLOTS
from ledger.games.daggerheart.importers.foundry import actor_items
from ledger.games.daggerheart.importers.foundry.actor_build import build_of
from ledger.games.daggerheart.importers.foundry.actor_features import feature_commands
from ledger.games.daggerheart.importers.foundry.actor_gear import Gear
from ledger.games.daggerheart.importers.foundry.actor_stats import LABELS, Stats
from ledger.games.daggerheart.importers.foundry.fields import MOST_UNREAD
from ledger.games.daggerheart.importers.unread_fields import rule_paths
from ledger.games.daggerheart.stat_blocks import (
    TRAITS,
    Armor,
    CharacterClass,
    Loot,
    Mechanics,
    PrintedCard,
)
from ledger.games.daggerheart.state import MOST_GOLD, TRACK_LABELS
from ledger.kit import Command, Refusal, fold, limits, listed, names, same_as
from ledger.kit.importing import (
    CharacterReader,
    Json,
    Missing,
    Newcomer,
    as_whole,
    field_names,
    parsers,
)

COINS_PER_UNIT = {"coins": 1, "handfuls": 10, "bags": 100, "chests": 1_000}
COINS_PER_HANDFUL = COINS_PER_UNIT["handfuls"]
INVENTORY_TYPES = ("loot", "consumable")
# An ancestry and a community give their numbers through features, which are items of their own.
KNOWN_TYPES = (
    *INVENTORY_TYPES,
    *("class", "subclass", "ancestry", "community"),
    *("feature", "domainCard", "weapon", "armor"),
)
# The fields that are read, and those that hold only a story or what Foundry shows.
KNOWN_FIELDS = re.compile(
    r"system\.(?:traits|experiences|gold|scars|levelData|proficiency|evasion|companion"
    r"|resources\.(?:hitPoints|stress|hope\.value|\w+\.isReversed)"
    r"|attack|biography|description|notes|attribution|sidebarFavorites)"
)
# These stay text even if they look like numbers.
TEXT_FIELDS = ("name", "description", "_id", "identifier", "data")


class ActorReader(CharacterReader):
    file_kind = "Foundry actor"
    settable = LABELS

    def recognizes(self, document: Json) -> bool:
        return "items" in document and ("system" in document or "data" in document)

    def read(self, file: str, document: Json, answers: Mapping[str, int]) -> Newcomer:
        system = document.get("system")
        has_levels = isinstance(system, dict) and "levelData" in system
        if document.get("type") != "character" or not has_levels:
            raise Refusal(
                f"{file} holds a Foundry actor of type {str(document.get('type'))[:30]!r}, "
                "not a Daggerheart character.",
                "Export a player character. An adversary goes in with ledger library add, "
                "and a companion with ledger companion add.",
            )
        return _Character(_with_whole_numbers(document), answers).newcomer()


def _with_whole_numbers(value: Any) -> Any:
    """Return the export with each whole number as an int, however another tool has spelled it."""
    if isinstance(value, dict):
        return {
            key: part if key in TEXT_FIELDS else _with_whole_numbers(part)
            for key, part in value.items()
        }
    if isinstance(value, list):
        return [_with_whole_numbers(part) for part in value]
    return as_whole(value)


class _Character:
    """Builds the commands for one actor, and collects warnings about what they cannot hold."""

    def __init__(self, actor: Json, answers: Mapping[str, int]) -> None:
        self.actor = actor
        self.answers = answers
        self.system = actor["system"]
        self.items = actor["items"]
        self.name = names.tidy(actor["name"])
        names.require_room(len(self.items), "item")
        self.main_class = actor_items.main_class(self.items)
        self.armor = actor_items.worn_armor(self.items)
        self.spellcast = actor_items.spellcast_trait(self.items)
        self.gear = Gear(self.items)
        self.stats = Stats(actor, self.gear)
        self.variables = self.stats.variables()
        if self.main_class is None and "hp" not in answers:
            cause = f"{self.name} has no class in the export, so their HP slots cannot be derived."
            raise Missing("hp", cause)
        self.stats.override(answers)
        if "proficiency" not in self.system and "proficiency" not in answers:
            # An export without this field gets the Proficiency that goes with its level.
            self.stats.discard("proficiency")
        self.totals = self.stats.totals()
        self.warnings = list(self.stats.warnings)

    def newcomer(self) -> Newcomer:
        steps = [
            *self._sheet_and_gear(),
            self._current_values(),
            *self._cards(),
            *self._features(),
            *self._inventory(),
            *self._spare_coins(),
            # Only this step takes mechanics from the library, and it keeps every number as it is.
            commands.UpdateFeatures(
                self.name, bonuses="included", imported=build_of(self.actor, self.stats.level)
            ),
        ]
        report = self.stats.explanations()
        if self.spellcast:
            report.append(f"Spellcast trait: {self.spellcast.title()}")
        report += [*self.gear.remarks, *self.warnings, *self._left_out()]
        return Newcomer(self.name, steps, report)

    def _sheet_and_gear(self) -> Iterator[Command]:
        level = self.stats.level
        # Equipping gear adds its bonuses, so the sheet starts without them.
        gear_bonuses = self.gear.bonuses()
        base = {stat: total - gear_bonuses[stat] for stat, total in self.totals.items()}
        slots = {track: max(0, min(MOST_SLOTS, base.get(track, 0))) for track in TRACK_LABELS}
        for track in TRACK_LABELS:
            if self.totals.get(track, 0) > MOST_SLOTS:
                self.warnings.append(
                    f"{LABELS[track]} stop at {MOST_SLOTS}, the most that a sheet has."
                )
        thresholds = (base["major"], base["severe"])
        unarmored = self.armor is None and thresholds == (level, 2 * level)
        class_name = (
            parsers.short_name(self.main_class["name"]).lower() if self.main_class else None
        )
        yield commands.Add(
            self.name,
            level=level,
            hp=slots["hp"],
            stress=slots["stress"],
            armor=slots["armor"],
            thresholds=None if unarmored else thresholds,
            unarmored=unarmored,
            evasion=base["evasion"] if self.main_class or "evasion" in self.answers else None,
            calling=class_name,
            printed=CharacterClass(slots["hp"], base["evasion"]) if class_name else None,
            traits={trait: base[trait] for trait in TRAITS},
            experiences={
                parsers.short_name(experience["name"]): self.totals[experience_id]
                for experience_id, experience in self.system["experiences"].items()
                if experience.get("name")
            },
            proficiency=base.get("proficiency"),
            spellcast=self.spellcast,
        )
        for piece in self.gear.pieces:
            yield piece.equip(self.name)
        yield from self._beyond_armor(slots["armor"], thresholds)

    def _beyond_armor(self, armor_slots: int, thresholds: tuple[int, int]) -> Iterator[Command]:
        """Restore the extra Armor Slots and thresholds that equipping the armor overwrote."""
        worn = self.gear.piece_for(self.armor)
        if worn is None or not isinstance(worn.numbers, Armor):
            return
        level = self.stats.level
        printed = worn.numbers.thresholds
        from_armor = (printed.major + level, (printed.severe or 0) + level)
        if armor_slots != worn.numbers.score or thresholds != from_armor:
            self.warnings.append(
                f"Armor Slots or thresholds go beyond what {worn.name} gives. "
                "After a change of armor, add the rest again with ledger set."
            )
            yield commands.Set(self.name, armor=armor_slots, thresholds=thresholds)

    def _current_values(self) -> Command:
        """Set what is marked, and the character's Hope, scars and gold."""
        resources = self.system["resources"]
        scars = self.system.get("scars") or 0
        scars = min(HOPE_SLOTS, scars if isinstance(scars, int) else len(scars))
        marked = {
            "hp": int(resources["hitPoints"]["value"] or 0),
            "stress": int(resources["stress"]["value"] or 0),
            "armor": self._marked_armor(),
        }
        values = {}
        for track, count in marked.items():
            slots = min(MOST_SLOTS, self.totals.get(track, 0))
            values[track] = self._capped(count, slots, f"marked {LABELS[track]}")
        values["scars"] = scars
        hope = int(resources["hope"]["value"] or 0)
        values["hope"] = self._capped(hope, HOPE_SLOTS - scars, "Hope")
        values["gold"] = self._handfuls()
        return commands.Sync(self.name, {field: str(value) for field, value in values.items()})

    def _capped(self, value: int, most: int, what: str) -> int:
        if value > most:
            self.warnings.append(f"The file has {value} {what}, and the sheet holds {most}.")
        return min(value, most)

    def _marked_armor(self) -> int:
        """Add up the slots that are marked on the armor, and on effects such as a shield's."""
        worn = self.armor["system"] if self.armor else {}
        marked = int(
            worn.get("armor", {}).get("current") or worn.get("marks", {}).get("value") or 0
        )
        for _, _, change in actor_items.active_changes(self.actor):
            if change.get("type") == "armor":
                marked += int(change["value"].get("current") or 0)
        return marked

    def _cards(self) -> Iterator[Command]:
        def loadout_first(card: Json) -> tuple[bool, bool]:
            return bool(card["system"].get("inVault")), bool(card["system"].get("loadoutIgnore"))

        cards = {fold(card["name"]): card for card in actor_items.of_type(self.items, "domainCard")}
        in_loadout = 0
        for card in sorted(cards.values(), key=loadout_first):
            title = actor_items.title_of(card)
            recall = int(card["system"].get("recallCost") or 0)
            yield commands.AddCard(
                self.name, title, recall, printed=PrintedCard(recall, mechanics=Mechanics())
            )
            if not card["system"].get("inVault"):
                in_loadout += 1
                if in_loadout > LOADOUT_SIZE:
                    self.warnings.append(
                        f"{title} is in the vault: a loadout here holds {LOADOUT_SIZE}."
                    )
            elif in_loadout < LOADOUT_SIZE:
                # A new card goes to the vault by itself only if the loadout is full.
                yield commands.VaultCard(self.name, title)

    def _features(self) -> Iterator[Command]:
        features = actor_items.of_type(self.items, "feature")
        unlocked = [item for item in features if actor_items.is_active(item, self.items)]
        cards = actor_items.of_type(self.items, "domainCard")
        return feature_commands(self.name, [*unlocked, *cards], self.variables, self.warnings)

    def _inventory(self) -> Iterator[Command]:
        quantities: Counter[str] = Counter()
        for item in self.items:
            if item.get("type") in INVENTORY_TYPES:
                name = actor_items.title_of(item)
                quantity = item["system"].get("quantity")
                quantities[same_as(name, quantities) or name] += (
                    1 if quantity is None else int(quantity)
                )
        # Of two names that start alike, the shorter goes first, or it would be an abbreviation.
        for name in sorted(quantities, key=len):
            quantity = max(0, min(quantities[name], limits.NUMBER))
            yield commands.KeepCount(self.name, name, quantity, printed=Loot())

    def _coins(self) -> int:
        gold = self.system.get("gold") or {}
        return sum(int(gold.get(unit) or 0) * coins for unit, coins in COINS_PER_UNIT.items())

    def _handfuls(self) -> int:
        return min(MOST_GOLD, self._coins() // COINS_PER_HANDFUL)

    def _spare_coins(self) -> Iterator[Command]:
        """Store leftover coins as a count: those short of a handful, or over the limit on gold."""
        spare = self._coins() - self._handfuls() * COINS_PER_HANDFUL
        if not spare:
            return
        which = "short of a handful"
        if spare >= COINS_PER_HANDFUL:
            which = f"beyond the {MOST_GOLD} handfuls that a sheet holds"
        kept = min(spare, limits.NUMBER)
        self.warnings.append(f"Coins {which} are kept as a count: {kept}.")
        if spare > kept:
            self.warnings.append(
                f"A count goes no higher, so another {spare - kept} coins are left out."
            )
        yield commands.KeepCount(self.name, "coins", kept)

    def _left_out(self) -> Iterator[str]:
        """Name the items and the fields that nothing else accounts for."""
        if others := [item["name"] for item in self.items if item.get("type") not in KNOWN_TYPES]:
            yield f"Not brought in: {listed(others)}."
        if self.system.get("companion"):
            yield "The companion is not brought in: give it with ledger companion add."
        if unread := list(islice(rule_paths(self.system, "system", KNOWN_FIELDS), MOST_UNREAD)):
            yield f"Not read: {field_names(unread)}."
