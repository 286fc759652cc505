"""Defines `Party`, the typed report of a Daggerheart table, with every bonus added."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Self

from msgspec import to_builtins
from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart.advancement import left_by_level
from ledger.games.daggerheart.build import Advancement
from ledger.games.daggerheart.character import (
    Character,
    EffectBonuses,
    Feature,
    HeldDice,
    LifeState,
)
from ledger.games.daggerheart.events.rests import describe_move
from ledger.games.daggerheart.sources import sources_of
from ledger.games.daggerheart.stat_blocks import STAGES, Armor, Loot, Thresholds, Weapon
from ledger.games.daggerheart.state import (
    MOST_SHORT_RESTS,
    SCENE,
    Companion,
    DowntimeMove,
    Foe,
    FoeStats,
    GroupAction,
    Rest,
    RestLength,
    Table,
    TagTeam,
)
from ledger.games.daggerheart.unchosen import unchosen
from ledger.kit import Facts, Slots, cached_by_identity, countdowns, parties


class Gold(Facts):
    """A character's gold. Ten handfuls make a bag, and ten bags make a chest."""

    handfuls: int
    bags: int
    chests: int

    @classmethod
    def of(cls, handfuls: int) -> Self:
        return cls(handfuls=handfuls % 10, bags=handfuls // 10 % 10, chests=handfuls // 100)

    @property
    def in_handfuls(self) -> int:
        return self.handfuls + 10 * self.bags + 100 * self.chests


class ClassFacts(Facts):
    name: str
    subclass: str | None
    stage: str  # how far the subclass has got
    domains: tuple[str, ...]


class StashFacts(Facts):
    """What the party holds in common."""

    counts: dict[str, int]
    gold: Gold


class CharacterFacts(Facts, rename={"class_name": "class"}):
    """A character's current values, with every bonus added."""

    not_in_json = (
        "name",
        "joined",
        "living",
        "scar_texts",
        "worn_armor",
        "effect_ends",
        "boons",
        "loot",
        "stored",
    )

    name: str
    joined: int  # the number of the entry that added them
    level: int
    tier: int
    class_name: str | None
    player: str | None
    state: LifeState
    living: bool  # neither dead nor retired
    away: bool
    scars: int
    scar_texts: tuple[str, ...]  # "" for a scar that has not been described
    vulnerable: bool
    hp: Slots
    stress: Slots
    armor: Slots
    hope: parties.Resource
    thresholds: Thresholds | None
    evasion: int | None
    proficiency: int
    spellcast: str | None
    weapons: dict[str, Weapon]  # with the number of damage dice that their Proficiency gives
    worn: str | None  # the name of their armor
    worn_armor: Armor | None
    dice: dict[str, HeldDice]
    moves: int  # downtime moves at each rest
    traits: dict[str, int]
    experiences: dict[str, int]
    features: dict[str, Feature]
    effects: list[str]
    effect_ends: dict[str, str]  # when each ends: "rest", "long-rest", "session", or "" for never
    boons: dict[str, EffectBonuses]  # the bonuses of each effect that has any
    loadout: list[str]
    vault: list[str]
    counts: dict[str, int]
    gold: Gold
    ancestry: str | None
    community: str | None
    classes: tuple[ClassFacts, ...]  # empty for a sheet whose class did not come from a library
    advancements: tuple[Advancement, ...]
    advancements_left: int
    loot: dict[str, Loot]  # the consumables and items that they carry
    stored: Character  # as the state has them, before any bonus is added

    @property
    def sources(self) -> dict[str, dict[str, int]]:
        """Return what each source gives to each number. It is worked out only on demand."""
        return sources_of(self.stored)

    def as_json(self) -> dict[str, Any]:
        facts = super().as_json()
        facts["sources"] = self.sources
        for name, weapon in self.weapons.items():
            # These two keys are there even when they have their default values.
            facts["weapons"][name] |= {"types": weapon.types, "secondary": weapon.secondary}
        return facts


class FoeFacts(Facts):
    """An adversary's current values. In the players' view, the fields from `hp` on are None."""

    defeated: bool
    vulnerable: bool
    strained: bool  # all of its Stress is marked
    conditions: dict[str, str]  # when each ends, as for a character's effects
    boons: dict[str, EffectBonuses]  # the bonuses of each of those that has any
    hp: Slots | None = None
    stress: Slots | None = None
    thresholds: Thresholds | None = None
    difficulty: int | None = None
    numbers: FoeStats | None = None  # its stat block and secret effects, before any bonus is added

    def as_json(self) -> dict[str, Any]:
        public = {
            "defeated": self.defeated,
            "vulnerable": self.vulnerable,
            "conditions": sorted(self.conditions),
        }
        if self.numbers is None:
            return public
        with_bonuses = replace(
            self.numbers,
            thresholds=self.thresholds,
            difficulty=self.difficulty,
            effects=self.conditions | self.numbers.effects,
        )
        return {"thresholds": None, **public, **to_builtins(with_bonuses)}


class RestFacts(Facts):
    """The rest that is under way."""

    length: RestLength
    moves_left: dict[str, int]  # for each character who can make a move
    moves: tuple[DowntimeMove, ...]


class SceneFacts(Facts):
    """The environment in play. In the players' view, both fields are None."""

    name: str | None
    difficulty: int | None


class Party(kit.Party):
    """A Daggerheart table: its characters, Fear, rests and adversaries."""

    fear: int
    short_rests: int  # taken since the last long rest
    rest: RestFacts | None
    characters: dict[str, CharacterFacts]
    foes: dict[str, FoeFacts]
    companions: dict[str, Companion]
    # By attacker, the targets of their waiting hits. A target that was hit twice is listed twice.
    damage_owed: dict[str, tuple[str, ...]]
    tag_team: TagTeam | None
    group: GroupAction | None
    stash: StashFacts
    unchosen: dict[str, tuple[str, ...]]  # by character, what their player has still to choose
    scene: SceneFacts | None
    helpers: dict[str, tuple[str, ...]]  # by character, who will help their next action roll
    readied: dict[str, str]  # by user, the feature that is paid for and waits for their attack

    @classmethod
    def of(cls, table: Table) -> Self:
        rest = None
        resting = None
        if table.rest:
            moves_left = table.rest.moves_left_in(table.party)
            rest = RestFacts(table.rest.length, moves_left, table.rest.moves)
            resting = _resting(table, table.rest, rest.moves_left)
        short_rests = len(table.short_rests)
        return cls(
            fear=table.fear,
            short_rests=short_rests,
            rest=rest,
            rests=parties.Rests(resting, short_left=MOST_SHORT_RESTS - short_rests),
            characters={
                name: _character_facts(member) for name, member in table.characters.items()
            },
            foes={name: _foe_facts(foe) for name, foe in table.foes.items()},
            companions={
                name: replace(companion, evasion=companion.effective_evasion)
                for name, companion in table.companions.items()
            },
            damage_owed=_damage_owed(table),
            tag_team=table.tag_team,
            group=table.group,
            stash=StashFacts(table.stash.counts, Gold.of(table.stash.gold)),
            unchosen={
                name: _unchosen(member, table.companions)
                for name, member in table.characters.items()
            },
            scene=_scene_facts(table),
            helpers=table.helpers,
            readied={who: readied.feature for who, readied in table.readied.items()},
        )


def _scene_facts(table: Table) -> SceneFacts | None:
    if table.scene is None:
        return None
    numbers = table.scene.numbers
    return SceneFacts(numbers.tactics.name if numbers else None, table.difficulty_of(SCENE))


@cached_by_identity(size=128)
def _character_facts(character: Character) -> CharacterFacts:
    sheet = character.sheet
    proficiency = character.proficiency
    build = character.build
    return CharacterFacts(
        name=character.name,
        joined=character.joined,
        level=sheet.level,
        tier=character.tier,
        class_name=sheet.calling or None,
        player=character.player or None,
        state=character.state,
        living=character.living,
        away=character.away,
        scars=len(character.scars),
        scar_texts=character.scars,
        vulnerable=character.vulnerable,
        hp=character.slots("hp"),
        stress=character.slots("stress"),
        armor=character.slots("armor"),
        hope=parties.Resource(character.hope, character.hope_slots),
        thresholds=character.thresholds,
        evasion=character.evasion,
        proficiency=proficiency,
        spellcast=character.spellcast or None,
        weapons={
            name: replace(weapon, damage=weapon.dice(proficiency))
            for name, weapon in character.weapons.items()
        },
        worn=next(iter(character.worn), None),
        worn_armor=next(iter(character.worn.values()), None),
        dice=character.dice,
        moves=character.moves,
        traits=character.traits,
        experiences=character.experiences,
        features=character.features_at_hand,
        effects=sorted(character.effects),
        effect_ends=character.effects,
        boons=character.boons,
        loadout=character.loadout,
        vault=character.vault,
        counts=character.counts,
        gold=Gold.of(character.gold),
        ancestry=build.ancestry or None,
        community=build.community or None,
        classes=tuple(
            ClassFacts(taken.name, taken.subclass or None, STAGES[taken.stage - 1], taken.domains)
            for taken in build.classes
        ),
        advancements=build.advancements,
        advancements_left=sum(left_by_level(character).values()),
        loot=character.carried,
        stored=character,
    )


@cached_by_identity(size=128)
def _unchosen(character: Character, companions: Mapping[str, Companion]) -> tuple[str, ...]:
    return tuple(unchosen(character, companions))


@cached_by_identity(size=128)
def _foe_facts(foe: Foe) -> FoeFacts:
    public = FoeFacts(foe.defeated, foe.vulnerable, foe.strained, foe.conditions, foe.boons)
    numbers = foe.numbers
    if numbers is None:
        return public
    return replace(
        public,
        hp=numbers.hp,
        stress=numbers.stress,
        thresholds=numbers.effective_thresholds,
        difficulty=numbers.effective_difficulty,
        numbers=numbers,
    )


def _damage_owed(table: Table) -> dict[str, tuple[str, ...]]:
    targets: dict[str, tuple[str, ...]] = {}
    for hit in table.waiting_hits:
        targets[hit.by] = targets.get(hit.by, ()) + hit.owing.targets
    return targets


def _resting(table: Table, rest: Rest, moves_left: dict[str, int]) -> parties.Resting:
    """Describe the rest in the form that all games share."""
    taken = {who: tuple(_moves_in_words(table, rest, who)) for who in moves_left}
    remark = "It replaces a long rest that was interrupted." if rest.salvaged else ""
    return parties.Resting(f"{rest.length} rest", taken, moves_left, remark=remark)


def _moves_in_words(table: Table, rest: Rest, who: str) -> Iterator[str]:
    """Yield what each of a character's moves will do when the rest finishes."""
    for move in rest.moves:
        has_joined = move.kind == "prepare" and who in move.targets
        if move.kind != "project" and (who == move.who or has_joined):
            yield describe_move(move, who)
    # Work on a project is read from its countdown, so that a secret project stays secret.
    for countdown, _, ticks in countdowns.pending_work(table, who):
        yield f"ticks {countdown} by {ticks}"
