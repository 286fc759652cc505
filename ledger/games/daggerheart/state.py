"""Defines `Table`, the state of a Daggerheart campaign, and the structs that it is made of.

Snapshots and events store these structs, so the names and defaults of their fields cannot change.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart.character import (
    VULNERABLE,
    Character,
    EffectBonuses,
    Spent,
    has_condition,
    thresholds_with_bonuses,
)
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.standing import changes_the_sheet, track_value, tracks_meet
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    Bonuses,
    DamageType,
    Loot,
    Tactics,
    Thresholds,
)
from ledger.games.daggerheart.steps import HeldStep, worked_out
from ledger.kit import Slots, Value, tables

MOST_FEAR = 12
MOST_SHORT_RESTS = 3
# Gold is counted in handfuls. A sheet has room for one chest, nine bags and nine handfuls.
MOST_GOLD = 199
# The number of handfuls in each unit of gold that people may type.
HANDFULS = {"gold": 1, "handfuls": 1, "bags": 10, "chests": 100}

RestLength = Literal["short", "long"]
# The track that each of these downtime moves clears.
TRACK_CLEARED_BY = {"tend": "hp", "clear-stress": "stress", "repair": "armor"}
MOVES = (*TRACK_CLEARED_BY, "prepare", "project")

# The name by which the environment in play acts, and is rolled against.
SCENE = "The Scene"

# The label of each track.
TRACK_LABELS = {"hp": "HP", "stress": "Stress", "armor": "Armor"}
# The end of an English noun, and what may replace it in the plural.
PLURAL_ENDINGS = {"": "s", "s": "s", "f": "ves", "y": "ies", "man": "men", "ch": "ches", "x": "xes"}


class FoeStats(Value):
    """An adversary's tracks, stat block and secret effects. Only the GM sees them."""

    hp: Slots
    stress: Slots
    thresholds: Thresholds | None = None  # before any bonus
    difficulty: int | None = None  # before any bonus
    effects: dict[str, str] = {}  # each secret effect, and when it ends
    tactics: Tactics = Tactics()
    boons: dict[str, EffectBonuses] = {}  # the bonuses of each effect that has any
    spent: dict[str, Spent] = {}  # by limit

    def bonus(self, field: str) -> int:
        """Return the sum of one field of `Bonuses` over the adversary's effects and features."""
        total: int = sum(getattr(boon.bonuses, field) for boon in self.boons.values())
        for mechanics in self.tactics.mechanics.values():
            for step in (
                step for way in mechanics.ways if way.when == "always" for step in way.steps
            ):
                if changes_the_sheet(step) and tracks_meet(step.needs, self.slots):
                    total += (
                        Bonuses().plus(step.bonus, worked_out(step.amount, self.value)).to(field)
                    )
        return total

    def slots(self, track: str) -> Slots:
        return {"hp": self.hp, "stress": self.stress}.get(track, Slots(0, 0))

    def value(self, word: str) -> int:
        """Return the number that a word in an amount stands for. It has no traits or level."""
        return max(1, self.tactics.tier) if word == "tier" else track_value(word, self.slots)

    @property
    def effective_thresholds(self) -> Thresholds | None:
        """Return the damage thresholds, with bonuses added."""
        return thresholds_with_bonuses(self.thresholds, self.bonus("major"), self.bonus("severe"))

    @property
    def effective_difficulty(self) -> int | None:
        """Return the Difficulty, with bonuses added. An effect stores its bonus as `evasion`."""
        return None if self.difficulty is None else self.difficulty + self.bonus("evasion")

    @property
    def is_weakened_horde(self) -> bool:
        """Return whether this is a Horde that has marked at least half of its HP."""
        return bool(self.tactics.horde) and 2 * self.hp.marked >= self.hp.max

    @property
    def damage(self) -> str:
        """Return the damage that the adversary's standard attack deals now."""
        return self.tactics.horde if self.is_weakened_horde else self.tactics.damage


class Foe(Value):
    """An adversary in the scene. Every field but `numbers` is public."""

    defeated: bool = False
    numbers: FoeStats | None = None  # None in the players' view
    conditions: dict[str, str] = {}  # each public condition, and when it ends
    strained: bool = False  # all of its Stress is marked
    boons: dict[str, EffectBonuses] = {}  # the bonuses of each public condition that has any

    @property
    def vulnerable(self) -> bool:
        return self.is_under(VULNERABLE)

    def is_under(self, condition: str) -> bool:
        """Return whether it has a condition in the open. Full Stress makes it Vulnerable."""
        from_stress = (VULNERABLE,) if self.strained else ()
        counted_as = (boon.counts_as for boon in self.boons.values())
        return has_condition((*self.conditions, *from_stress, *counted_as), condition)


class StagedFoes(Value):
    """Adversaries of one kind, prepared in secret for an encounter that has not started."""

    name: str
    count: int
    numbers: FoeStats


class Companion(Value):
    """A character's animal companion."""

    owner: str
    evasion: int
    stress: Slots
    damage: str  # as in "d6": the owner's Proficiency gives the number of dice
    types: tuple[DamageType, ...] = PHYSICAL
    range: str = "Melee"
    experiences: dict[str, int] = {}
    training: tuple[str, ...] = ()  # the options that it has taken at level-ups
    effects: dict[str, str] = {}  # each effect or condition, and when it ends
    boons: dict[str, EffectBonuses] = {}  # the bonuses of each effect that has any

    @property
    def effective_evasion(self) -> int:
        return max(0, self.evasion + sum(boon.bonuses.evasion for boon in self.boons.values()))


class Stash(Value):
    """What the party holds in common. The fields are named as a character's are."""

    gold: int = 0  # in handfuls
    counts: dict[str, int] = {}
    loot: dict[str, Loot] = {}


class DamageRoll(Value):
    """The damage roll of an attack, kept for the targets who have not taken the damage yet."""

    total: int
    most: int  # the most that the dice can show, which a critical hit adds to the total
    working: str = ""  # how the total was added up, as the answer shows it
    direct: bool = False  # armor does not reduce it
    extras: dict[str, int] = {}  # by target, what is added for that target alone

    def total_for(self, target: str, owing: "HitDamage") -> int:
        """Return the damage that one target of the hit is dealt."""
        total = self.total + self.extras.get(target, 0)
        total += self.most if target in owing.critical else 0
        return (total + 1) // 2 if target in owing.halved else total


class HitDamage(Value):
    """The damage of an attack that has hit, until that damage is dealt."""

    targets: tuple[str, ...]
    # Each part of the damage, as its source and its dice or number, such as ("Axe", "1d10+1").
    # It is empty if the damage comes from an adversary's secret stat block.
    terms: tuple[tuple[str, str], ...] = ()
    types: tuple[DamageType, ...] = ()
    critical: tuple[str, ...] = ()  # the targets on whom the hit was critical
    rolled: DamageRoll | None = None  # set once one of several targets has taken the damage
    direct: bool = False
    doubled: bool = False
    halved: tuple[str, ...] = ()  # the targets who take half
    # The source and the dice of each part that only some targets take, and then those targets.
    extras: tuple[tuple[str, str, tuple[str, ...]], ...] = ()
    from_attack: bool = True


class SecretDamage(Value):
    """What an adversary's features make of the damage of its hit. Only the GM sees it."""

    terms: tuple[tuple[str, str], ...] = ()  # empty for its standard damage
    types: tuple[DamageType, ...] = ()
    direct: bool = False
    bonuses: tuple[HeldStep, ...] = ()
    feature: str = ""  # the one that deals it


class StoredHit(Value):
    """A hit that is waiting for its damage, as the state stores it."""

    order: int  # higher for a later hit, across all attackers
    owing: HitDamage
    entry: int = 0  # the number of the attack's entry, which `Table.after_step` fills in
    attack: Situation | None = None  # None for damage that no attack roll led to
    secret: SecretDamage | None = None


class WaitingHit(Struct, frozen=True):
    """A waiting hit with its attacker, and with only those targets who can take damage now."""

    by: str  # the attacker
    place: int  # its position among the attacker's waiting hits, where 1 is the oldest
    owing: HitDamage
    entry: int  # the number of the attack's entry
    attack: Situation | None = None
    secret: SecretDamage | None = None
    order: int = 0  # as in `StoredHit`

    @property
    def feature(self) -> str:
        """Return the feature that deals it, if one does and that is known."""
        return self.secret.feature if self.secret else self.attack.feature if self.attack else ""

    @property
    def situation(self) -> Situation | None:
        """Return its attack as an offer on the hit sees it."""
        return self.attack and replace(self.attack, hit=self.owing.targets, feature=self.feature)


class DowntimeMove(Value):
    """A downtime move that has been made. It takes effect when the rest finishes."""

    who: str
    kind: str  # "tend", "clear-stress", "repair", "prepare" or "project"
    targets: tuple[str, ...] = ()  # who benefits. For "prepare", the first is `who`
    amount: int | None = None  # the slots to clear or the Hope to gain. None clears every slot
    extra: bool = False  # it does not count against the character's moves
    invited: tuple[str, ...] = ()  # allies who were asked to prepare together, and have not yet


class Rest(Value):
    """A rest that is under way."""

    length: RestLength
    salvaged: bool = False  # it is the short rest that replaces an interrupted long rest
    moves: tuple[DowntimeMove, ...] = ()
    # Each character's vault when the rest began, so that an interruption can undo free card swaps.
    vaults: dict[str, tuple[str, ...]] = {}

    def can_move(self, character: Character) -> bool:
        """Return whether a character can make moves. If unconscious, they must be tended first."""
        if character.state == "unconscious":
            return any(
                move.kind == "tend" and character.name in move.targets for move in self.moves
            )
        return character.state == "active"

    def inviters_of(self, who: str) -> list[str]:
        """Return the allies who have asked this character to prepare with them."""
        return list(dict.fromkeys(move.who for move in self.moves if who in move.invited))

    def moves_left(self, character: Character) -> int:
        """Return how many moves a character has left. Preparing with an ally uses one of them."""
        name = character.name
        own_moves = sum(move.who == name and not move.extra for move in self.moves)
        joined = sum(move.kind == "prepare" and name in move.targets[1:] for move in self.moves)
        return max(0, character.moves - own_moves - joined)

    def moves_left_in(self, party: Iterable[Character]) -> dict[str, int]:
        """Return name -> moves left, for those who can make moves."""
        return {member.name: self.moves_left(member) for member in party if self.can_move(member)}


class HeldRoll(Value):
    """One of the two rolls of a Tag Team. It has no effect unless it is the one that is kept."""

    who: str
    outcome: str
    total: int | None  # None if the result was called without a total
    had_difficulty: bool
    owing: HitDamage | None = None  # the damage, if the roll was an attack


class TagTeam(Value):
    """A Tag Team roll that is under way."""

    pair: tuple[str, str]
    rolls: tuple[HeldRoll, ...] = ()


class GroupAction(Value):
    """A group action that is under way."""

    leader: str
    reactions: dict[str, int] = {}  # by ally, what their reaction roll adds to the leader's roll
    difficulty: int | None = None  # of each reaction roll that gives none of its own


class Readied(Value):
    """A feature that was paid for with no target, and so waits for its user's next attack."""

    feature: str
    way: str = ""
    paid: int = 0  # the amount that the user chose
    users: int = 1  # how many Minions take part


class CalledReaction(Value):
    """Reaction rolls that the players have been asked for. The last two fields are secret."""

    by: str
    trait: str
    targets: tuple[str, ...]
    outcomes: dict[str, str] = {}  # of those who have rolled
    difficulty: int = 0
    steps: tuple[HeldStep, ...] = ()  # the one that called for them, and those that follow it


class Table(kit.Table):
    """The whole state of a Daggerheart campaign."""

    version = 6

    characters: dict[str, Character] = {}
    fear: int = 0
    underway: bool = False  # play has begun, with an action roll or a rest
    short_rests: tuple[int, ...] = ()  # the entries that finished each one since the last long rest
    rest: Rest | None = None
    foes: dict[str, Foe] = {}
    tag_team: TagTeam | None = None
    group: GroupAction | None = None
    companions: dict[str, Companion] = {}
    owed: dict[str, tuple[StoredHit, ...]] = {}  # by attacker, their waiting hits, oldest first
    encounters: dict[str, tuple[StagedFoes, ...]] = {}  # only the GM sees these
    stash: Stash = Stash()
    scene: Foe | None = None  # the environment in play, which acts much as an adversary does
    situations: tuple[Situation, ...] = ()  # the rolls and the damage that offers can still answer
    answering: tuple[tuple[str, str], ...] = ()  # the offers taken so far in this step
    readied: dict[str, Readied] = {}  # by user. An adversary's is secret
    called: tuple[CalledReaction, ...] = ()
    helpers: dict[str, tuple[str, ...]] = {}  # by character, who will help their next action roll
    spotlit: tuple[str, ...] = ()  # the adversaries who have had the spotlight in this GM turn
    action_rolls: dict[str, int] = {}  # by character, in this session
    counted_session: int | None = None  # the session that `situations` and `action_rolls` are of

    @property
    def party(self) -> list[Character]:
        """Return the characters who are not dead, retired or away."""
        return [member for member in self.characters.values() if member.living and not member.away]

    @property
    def undefeated_foes(self) -> list[str]:
        """Return the names of the adversaries who are not defeated."""
        return [name for name, foe in self.foes.items() if not foe.defeated]

    @property
    def everyone(self) -> dict[str, object]:
        """Return all the characters, companions and adversaries, by name."""
        return {**self.characters, **self.companions, **self.foes}

    @property
    def gm_side(self) -> dict[str, Foe]:
        """Return the adversaries and any environment, by name."""
        return self.foes | {SCENE: self.scene} if self.scene else self.foes

    @property
    def everyone_and_the_scene(self) -> dict[str, object]:
        return {**self.everyone, **self.gm_side}

    def difficulty_of(self, name: str) -> int | None:
        """Return the Difficulty of an adversary or the environment, if it is known.

        An environment with none of its own has that of its hardest adversary.
        """
        numbers = self.gm_side[name].numbers
        difficulty = numbers.effective_difficulty if numbers else None
        if difficulty is None and name == SCENE:
            # An adversary may have been given the scene's own name.
            others = (foe for foe in self.undefeated_foes if foe != SCENE)
            return max(filter(None, map(self.difficulty_of, others)), default=None)
        return difficulty

    def call_for(self, who: str) -> CalledReaction | None:
        """Return the earliest call for a reaction roll that a character has yet to answer."""
        waiting = (call for call in self.called if who in call.targets and who not in call.outcomes)
        return next((call for call in waiting if call.by in self.gm_side), None)

    def moved_on(self) -> Self:
        """Return the state in which an earlier entry's roll can no longer be answered."""
        return self.keeping(lambda each: each.is_damage or not each.entry)

    def after_a_gm_move(self) -> Self:
        """Return the state in which earlier damage can only be lessened by whoever took it."""
        situations = (
            replace(each, overtaken=True) if each.entry else each
            for each in self.moved_on().situations
            if not (each.entry and each.targets[0] in self.foes)
        )
        return replace(self, situations=tuple(situations))

    def keeping(self, is_kept: Callable[[Situation], bool]) -> Self:
        """Return the state with only some of its situations."""
        kept = tuple(filter(is_kept, self.situations))
        return self if len(kept) == len(self.situations) else replace(self, situations=kept)

    def with_wound(self, who: str, **changes: object) -> Self:
        """Return the state with a change to the damage that someone has taken in this step."""
        situations = (
            replace(each, **changes)
            if each.is_damage and each.targets == (who,) and not each.entry
            else each
            for each in self.situations
        )
        return replace(self, situations=tuple(situations))

    def with_spotlight_on(self, name: str) -> Self:
        """Count an adversary's action as its spotlight, unless it has been given one."""
        if name in self.spotlit or name not in self.foes:
            return self
        return replace(self, spotlit=(*self.spotlit, name))

    def with_their_companions(self, characters: Collection[str]) -> list[str]:
        """Return the names of these characters and of their companions."""
        companions = [
            name for name, companion in self.companions.items() if companion.owner in characters
        ]
        return [*characters, *companions]

    def companions_of(self, owner: str | None) -> dict[str, Companion]:
        return {name: pet for name, pet in self.companions.items() if pet.owner == owner}

    def experiences_of(self, who: str) -> dict[str, int]:
        """Return the Experiences that a character can pay for: their own and their companion's."""
        experiences = self.characters[who].experiences
        for companion in self.companions_of(who).values():
            experiences = companion.experiences | experiences
        return experiences

    def with_companion(self, name: str, /, **changes: object) -> Self:
        changed = replace(self.companions[name], **changes)
        return replace(self, companions={**self.companions, name: changed})

    def can_be_hit(self, name: str) -> bool:
        """Return whether a character, companion or adversary is still up, and can take damage."""
        if name in self.characters:
            return self.characters[name].state == "active"
        if name in self.companions:
            return self.companions[name].stress.free > 0
        return name in self.foes and not self.foes[name].defeated

    @property
    def waiting_hits(self) -> list[WaitingHit]:
        """Return the waiting hits whose damage someone can still take, oldest first."""
        by_order = {}
        for attacker, hits in self.owed.items():
            for place, hit in enumerate(hits, 1):
                if targets := tuple(filter(self.can_be_hit, hit.owing.targets)):
                    owing = replace(hit.owing, targets=targets)
                    by_order[hit.order] = WaitingHit(
                        attacker, place, owing, hit.entry, hit.attack, hit.secret, hit.order
                    )
        return [by_order[order] for order in sorted(by_order)]

    def latest_hit(
        self, targets: Collection[str] = (), by: str | None = None, place: int = 0
    ) -> WaitingHit | None:
        """Return the latest waiting hit that is on all of these targets.

        `by` narrows the search to one attacker, and `place` to one of an attacker's hits.
        """
        if not self.owed:
            return None
        for hit in reversed(self.waiting_hits):
            is_candidate = by in (None, hit.by) and place in (0, hit.place)
            if is_candidate and set(targets) <= set(hit.owing.targets):
                return hit
        return None

    def with_hits(self, by: str, hits: Iterable[StoredHit]) -> Self:
        """Return the state with an attacker's waiting hits replaced. One with no targets goes."""
        with_targets = tuple(hit for hit in hits if hit.owing.targets)
        if with_targets:
            return replace(self, owed={**self.owed, by: with_targets})
        return replace(self, owed=tables.without(self.owed, by))

    def with_hit(self, by: str, order: int, **changes: object) -> Self:
        """Return the state with one waiting hit changed, if it still waits.

        A secret event is replayed last, and so may come after the event that ended the hit.
        """
        hits = self.owed.get(by, ())
        return self.with_hits(by, (replace(h, **changes) if h.order == order else h for h in hits))

    def stored_hit(self, by: str, order: int) -> StoredHit | None:
        return next((hit for hit in self.owed.get(by, ()) if hit.order == order), None)

    def without_hits_involving(self, names: Collection[str]) -> Self:
        """Return the state with no waiting hit by or on these, who are leaving the scene."""
        table = replace(
            self.keeping(lambda each: {each.who, *each.targets}.isdisjoint(names)),
            owed=tables.without(self.owed, *names),
            readied=tables.without(self.readied, *names),
            called=tuple(call for call in self.called if call.by not in names),
            spotlit=tuple(name for name in self.spotlit if name not in names),
        )
        for attacker, hits in table.owed.items():
            table = table.with_hits(attacker, (without_targets(hit, names) for hit in hits))
        return table

    def with_foe(self, name: str, /, **changes: object) -> Self:
        """Return the state with some of an adversary's fields changed."""
        if name == SCENE and self.scene:
            return replace(self, scene=replace(self.scene, **changes))
        return replace(self, foes={**self.foes, name: replace(self.foes[name], **changes)})

    def with_numbers(self, foe: str, /, **changes: object) -> Self:
        """Return the state with some of an adversary's secret numbers changed."""
        if foe not in self.gm_side:
            return self  # A secret event is replayed last, so the adversary may have left by then.
        numbers = self.gm_side[foe].numbers
        if numbers is None:
            raise LookupError(foe)
        return self.with_foe(foe, numbers=replace(numbers, **changes))

    # The methods from here on override those of `kit.Table`.

    def after_step(self, number: int) -> Self:
        """Record this entry's number on any hit or situation that it made."""
        table = self
        if self.counted_session != self.session:
            table = replace(table, situations=(), action_rolls={}, counted_session=self.session)
        if table.situations and not table.situations[-1].entry:
            dated = tuple([self._dated(each, number) for each in table.situations])
            table = replace(table, situations=dated)
        for attacker, hits in self.owed.items():
            if not hits[-1].entry:
                table = table.with_hits(attacker, (self._dated_hit(hit, number) for hit in hits))
        return replace(table, answering=()) if self.answering else table

    def _dated(self, situation: Situation, number: int) -> Situation:
        if situation.entry:
            return situation
        return replace(situation, entry=number, taken=situation.taken + self.answering)

    def _dated_hit(self, hit: StoredHit, number: int) -> StoredHit:
        if hit.entry:
            return hit
        return replace(hit, entry=number, attack=hit.attack and self._dated(hit.attack, number))

    def groups(self) -> dict[str, list[str]]:
        """Return `party`, `foes`, and plurals for numbered adversaries: `rats` for Rat1, Rat2."""
        foes = self.undefeated_foes
        by_plural: dict[str, list[str]] = {}
        for name in foes:
            kind = name.rstrip("0123456789")
            if kind != name:
                for plural in _plurals(kind):
                    by_plural.setdefault(plural, []).append(name)
        active = [member.name for member in self.party if member.state == "active"]
        return by_plural | {"party": active, "foes": foes}

    def new_words(self) -> set[str]:
        return {*super().new_words(), *self.foes}

    def engaged(self) -> set[str]:
        """Include everyone who has made a move in the current rest, or benefits from one."""
        names = super().engaged()
        if self.rest:
            for move in self.rest.moves:
                names |= {move.who, *move.targets}
        return names

    def guessed(self) -> Self:
        """Give every adversary placeholder numbers, with tracks too long for a command to fill."""
        placeholder = FoeStats(hp=Slots(0, 999), stress=Slots(0, 999), difficulty=10)
        foes = {name: replace(foe, numbers=placeholder) for name, foe in self.foes.items()}
        scene = self.scene and Foe(numbers=placeholder)
        return replace(self, foes=foes, scene=scene)

    def renamed(self, old: str, new: str) -> Self:
        renaming = _Renaming(old, new)
        return replace(
            super().renamed(old, new),
            owed={
                renaming.name(attacker): tuple(map(renaming.hit, hits))
                for attacker, hits in self.owed.items()
            },
            companions={
                name: replace(companion, owner=renaming.name(companion.owner))
                for name, companion in self.companions.items()
            },
            rest=renaming.rest(self.rest) if self.rest else None,
            situations=(),
            readied=tables.rekeyed(self.readied, old, new),
            called=tuple(map(renaming.call, self.called)),
            helpers={renaming.name(who): renaming.names(by) for who, by in self.helpers.items()},
            action_rolls=tables.rekeyed(self.action_rolls, old, new),
            tag_team=renaming.tag_team(self.tag_team) if self.tag_team else None,
            group=renaming.group_action(self.group) if self.group else None,
        )


class _Renaming:
    """Replaces a character's old name with the new one in each struct that stores names."""

    def __init__(self, old: str, new: str) -> None:
        self.old = old
        self.new = new

    def name(self, name: str) -> str:
        return self.new if name == self.old else name

    def names(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.name, names))

    def hit(self, hit: StoredHit) -> StoredHit:
        owing = hit.owing
        owing = replace(
            owing,
            targets=self.names(owing.targets),
            critical=self.names(owing.critical),
            halved=self.names(owing.halved),
            extras=tuple((source, dice, self.names(who)) for source, dice, who in owing.extras),
        )
        attack = hit.attack and replace(
            hit.attack,
            who=self.name(hit.attack.who),
            targets=self.names(hit.attack.targets),
            hit=self.names(hit.attack.hit),
            taken=tuple((self.name(who), what) for who, what in hit.attack.taken),
        )
        return replace(hit, owing=owing, attack=attack)

    def call(self, call: CalledReaction) -> CalledReaction:
        outcomes = tables.rekeyed(call.outcomes, self.old, self.new)
        return replace(call, targets=self.names(call.targets), outcomes=outcomes)

    def move(self, move: DowntimeMove) -> DowntimeMove:
        targets = self.names(move.targets)
        invited = self.names(move.invited)
        return replace(move, who=self.name(move.who), targets=targets, invited=invited)

    def rest(self, rest: Rest) -> Rest:
        moves = tuple(map(self.move, rest.moves))
        return replace(rest, moves=moves, vaults=tables.rekeyed(rest.vaults, self.old, self.new))

    def tag_team(self, team: TagTeam) -> TagTeam:
        first, second = self.names(team.pair)
        rolls = tuple(replace(roll, who=self.name(roll.who)) for roll in team.rolls)
        return TagTeam((first, second), rolls)

    def group_action(self, group: GroupAction) -> GroupAction:
        reactions = tables.rekeyed(group.reactions, self.old, self.new)
        return replace(group, leader=self.name(group.leader), reactions=reactions)


def without_targets(hit: StoredHit, names: Collection[str]) -> StoredHit:
    """Return a waiting hit without these targets."""
    remaining = tuple(name for name in hit.owing.targets if name not in names)
    return replace(hit, owing=replace(hit.owing, targets=remaining))


def _plurals(name: str) -> set[str]:
    """Return the possible plurals of a name, and of its last word.

    Some are wrong, such as "wolfs". They do no harm, because nobody types them.
    """
    last_word = name.split()[-1:]
    return {
        noun.removesuffix(ending) + plural_ending
        for noun in (name, *last_word)
        for ending, plural_ending in PLURAL_ENDINGS.items()
        if noun.endswith(ending)
    }
