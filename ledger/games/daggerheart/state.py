"""A Daggerheart table."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, Self

from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart.character import VULNERABLE, Boon, Character, has, raised
from ledger.games.daggerheart.stat_blocks import PHYSICAL, DamageType, Tactics, Thresholds
from ledger.kit import Slots, Value, tables

MOST_FEAR = 12
MOST_SHORT_RESTS = 3
# In handfuls: the one chest, nine bags and nine handfuls.
MOST_GOLD = 199

Length = Literal["short", "long"]
CLEARS = {"tend": "hp", "clear-stress": "stress", "repair": "armor"}
TRACKS = {"hp": "HP", "stress": "Stress", "armor": "Armor"}


class Numbers(Value):
    """An adversary's numbers, which only the GM sees."""

    hp: Slots
    stress: Slots
    thresholds: Thresholds | None = None
    difficulty: int | None = None
    effects: dict[str, str] = {}
    tactics: Tactics = Tactics()
    boons: dict[str, Boon] = {}

    def bonus(self, field: str) -> int:
        return sum(getattr(boon.bonuses, field) for boon in self.boons.values())

    @property
    def limits(self) -> Thresholds | None:
        """Its thresholds in play."""
        return raised(self.thresholds, self.bonus("major"), self.bonus("severe"))

    @property
    def to_hit(self) -> int | None:
        """Its Difficulty in play."""
        return None if self.difficulty is None else self.difficulty + self.bonus("evasion")

    @property
    def thinned(self) -> bool:
        return bool(self.tactics.horde) and 2 * self.hp.marked >= self.hp.max

    @property
    def damage(self) -> str:
        return self.tactics.horde if self.thinned else self.tactics.damage


class Foe(Value):
    """All but `numbers` is public."""

    defeated: bool = False
    numbers: Numbers | None = None
    conditions: dict[str, str] = {}
    strained: bool = False  # its Stress is full

    @property
    def vulnerable(self) -> bool:
        return self.strained or has(self.conditions, VULNERABLE)


class Staged(Value):
    """Adversaries of one kind in an encounter that has not started."""

    name: str
    count: int
    numbers: Numbers


class Companion(Value):
    owner: str
    evasion: int
    stress: Slots
    damage: str  # as a weapon's
    types: tuple[DamageType, ...] = PHYSICAL


class DamageRoll(Value):
    """An attack's one damage roll, kept for the targets who have yet to take it."""

    total: int
    most: int  # what a critical adds
    working: str = ""
    direct: bool = False

    def against(self, target: str, owing: "Owing") -> int:
        return self.total + (self.most if target in owing.critical else 0)


class Owing(Value):
    """The damage that a hit has yet to deal. With no `terms`, it is the adversary's own."""

    targets: tuple[str, ...]
    terms: tuple[tuple[str, str], ...] = ()  # a source, and its dice or number
    types: tuple[DamageType, ...] = ()
    critical: tuple[str, ...] = ()  # those against whom it was one
    rolled: DamageRoll | None = None


class OwedHit(Value):
    """`order` rises with each hit that waits, whoever made it, so the latest can be found."""

    order: int
    owing: Owing
    entry: int = 0  # the one that made the hit; it is filled in at the end of that step


class Pending(NamedTuple):
    """A hit that waits for its damage, with only those targets who can take it now."""

    by: str
    place: int  # among that attacker's hits, from 1 for the oldest
    owing: Owing
    entry: int


class DowntimeMove(Value):
    """A move that is made, and lands when the rest finishes. No `amount` means all."""

    who: str
    kind: str
    targets: tuple[str, ...] = ()
    amount: int | None = None
    extra: bool = False
    invited: tuple[str, ...] = ()  # allies who were named, and have yet to prepare with them


class Rest(Value):
    length: Length
    salvaged: bool = False
    moves: tuple[DowntimeMove, ...] = ()
    vaults: dict[str, tuple[str, ...]] = {}  # as they were when it began

    def can_move(self, character: Character) -> bool:
        """Someone unconscious joins the rest once an ally tends them."""
        tended = any(move.kind == "tend" and character.name in move.targets for move in self.moves)
        return character.state == "active" or (character.state == "unconscious" and tended)

    def inviting(self, who: str) -> list[str]:
        """The allies who have prepared, and named this character to prepare with."""
        return list(dict.fromkeys(move.who for move in self.moves if who in move.invited))

    def moves_left(self, character: Character) -> int:
        name = character.name
        made = sum(move.who == name and not move.extra for move in self.moves)
        joined = sum(move.kind == "prepare" and name in move.targets[1:] for move in self.moves)
        return max(0, character.sheet.moves - made - joined)


class HeldRoll(Value):
    """A Tag Team roll, whose effects wait until one of the two is kept."""

    who: str
    outcome: str
    total: int | None
    had_difficulty: bool
    owing: Owing | None = None  # if it was an attack


class TagTeam(Value):
    pair: tuple[str, str]
    rolls: tuple[HeldRoll, ...] = ()


class GroupAction(Value):
    leader: str
    reactions: dict[str, int] = {}


class Table(kit.Table):
    version = 3

    characters: dict[str, Character] = {}
    fear: int = 0
    underway: bool = False  # there has been an action roll or a rest
    short_rests: tuple[int, ...] = ()  # the entries that finished them
    rest: Rest | None = None
    foes: dict[str, Foe] = {}
    tag_team: TagTeam | None = None
    group: GroupAction | None = None
    companions: dict[str, Companion] = {}
    owed: dict[str, tuple[OwedHit, ...]] = {}  # by attacker, the latest last
    encounters: dict[str, tuple[Staged, ...]] = {}  # secret

    @property
    def party(self) -> list[Character]:
        return [each for each in self.characters.values() if each.living and not each.away]

    @property
    def standing(self) -> list[str]:
        """The adversaries who are still in the fight."""
        return [name for name, foe in self.foes.items() if not foe.defeated]

    @property
    def everyone(self) -> dict[str, object]:
        return {**self.characters, **self.companions, **self.foes}

    def can_be_hit(self, name: str) -> bool:
        if name in self.characters:
            return self.characters[name].state == "active"
        if name in self.companions:
            return self.companions[name].stress.free > 0
        return name in self.foes and not self.foes[name].defeated

    @property
    def pending(self) -> list[Pending]:
        """The hits whose damage someone can still take, the latest last."""
        waiting = {}
        for by, hits in self.owed.items():
            for place, hit in enumerate(hits, 1):
                if targets := tuple(filter(self.can_be_hit, hit.owing.targets)):
                    owing = replace(hit.owing, targets=targets)
                    waiting[hit.order] = Pending(by, place, owing, hit.entry)
        return [waiting[order] for order in sorted(waiting)]

    def latest_hit(
        self, targets: Collection[str] = (), by: str | None = None, place: int = 0
    ) -> Pending | None:
        """The latest waiting hit on all of these targets, by this attacker if one is given."""
        for hit in reversed(self.pending):
            fits = by in (None, hit.by) and place in (0, hit.place)
            if fits and set(targets) <= set(hit.owing.targets):
                return hit
        return None

    def after_step(self, number: int) -> Self:
        table = self
        for by, hits in self.owed.items():
            if not hits[-1].entry:
                table = table.with_hits(by, (*hits[:-1], replace(hits[-1], entry=number)))
        return table

    def with_hits(self, by: str, hits: Iterable[OwedHit]) -> Self:
        """The state with these as an attacker's waiting hits, less any that have no target left."""
        kept = tuple(hit for hit in hits if hit.owing.targets)
        return replace(
            self, owed={**self.owed, by: kept} if kept else tables.without(self.owed, by)
        )

    def groups(self) -> dict[str, list[str]]:
        """`party`, `foes`, and a plural such as `rats` for those who are numbered."""
        found: dict[str, list[str]] = {}
        for name in self.standing:
            if (kind := name.rstrip("0123456789")) != name:
                for word in {
                    each for noun in (kind, *kind.split()[-1:]) for each in _plurals(noun)
                }:
                    found.setdefault(word, []).append(name)
        active = [each.name for each in self.party if each.state == "active"]
        return found | {"party": active, "foes": self.standing}

    def forgetting(self, names: Collection[str]) -> Self:
        """The state with no damage owed by or to those who have left."""
        table = replace(self, owed=tables.without(self.owed, *names))
        for by, hits in table.owed.items():
            table = table.with_hits(by, (spared(hit, names) for hit in hits))
        return table

    def with_foe(self, name: str, /, **changes: object) -> Self:
        return replace(self, foes={**self.foes, name: replace(self.foes[name], **changes)})

    def new_words(self) -> set[str]:
        return {*super().new_words(), *self.foes}

    def engaged(self) -> set[str]:
        moves = self.rest.moves if self.rest else ()
        return super().engaged().union(*((move.who, *move.targets) for move in moves))

    def guessed(self) -> Self:
        unknown = Numbers(Slots(0, 999), Slots(0, 999), difficulty=10)
        foes = {name: replace(foe, numbers=unknown) for name, foe in self.foes.items()}
        return replace(self, foes=foes)

    def with_numbers(self, foe: str, /, **changes: object) -> Self:
        old = self.foes[foe].numbers
        if old is None:
            raise LookupError(foe)
        return self.with_foe(foe, numbers=replace(old, **changes))

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        def with_new_names(owing: Owing) -> Owing:
            targets, critical = tuple(map(now, owing.targets)), tuple(map(now, owing.critical))
            return replace(owing, targets=targets, critical=critical)

        rest, team, group = self.rest, self.tag_team, self.group
        if rest:
            moves = (
                replace(
                    move,
                    who=now(move.who),
                    targets=tuple(map(now, move.targets)),
                    invited=tuple(map(now, move.invited)),
                )
                for move in rest.moves
            )
            rest = replace(rest, moves=tuple(moves), vaults=tables.rekeyed(rest.vaults, old, new))
        if team:
            rolls = tuple(replace(roll, who=now(roll.who)) for roll in team.rolls)
            team = TagTeam((now(team.pair[0]), now(team.pair[1])), rolls)
        if group:
            group = GroupAction(now(group.leader), tables.rekeyed(group.reactions, old, new))
        owed = {
            now(by): tuple(replace(hit, owing=with_new_names(hit.owing)) for hit in hits)
            for by, hits in self.owed.items()
        }
        companions = {name: replace(c, owner=now(c.owner)) for name, c in self.companions.items()}
        table = replace(super().renamed(old, new), owed=owed, companions=companions)
        return replace(table, rest=rest, tag_team=team, group=group)

    def theirs(self, own: Collection[str]) -> list[str]:
        """These characters, with their companions."""
        return [*own, *(name for name, each in self.companions.items() if each.owner in own)]


def spared(hit: OwedHit, names: Collection[str]) -> OwedHit:
    """A hit without these targets."""
    left = tuple(name for name in hit.owing.targets if name not in names)
    return replace(hit, owing=replace(hit.owing, targets=left))


def _plurals(noun: str) -> list[str]:
    """The usual ways to spell one. A wrong one does no harm, since nobody types it."""
    endings = {"": "s", "s": "s", "f": "ves", "y": "ies", "man": "men", "ch": "ches", "x": "xes"}
    return [noun.removesuffix(old) + new for old, new in endings.items() if noun.endswith(old)]
