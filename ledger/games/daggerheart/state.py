"""A Daggerheart table."""

from typing import Literal, Self

from msgspec.structs import replace

from ledger.games.daggerheart.blocks import Thresholds
from ledger.games.daggerheart.character import Character
from ledger.kit import Value
from ledger.mechanics import table as shared
from ledger.mechanics.table import Slots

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


class Foe(Value):
    defeated: bool = False
    numbers: Numbers | None = None


class DowntimeMove(Value):
    """A move that is made, and lands when the rest finishes. No `amount` means all."""

    who: str
    kind: str
    targets: tuple[str, ...] = ()
    amount: int | None = None
    extra: bool = False


class Rest(Value):
    length: Length
    salvaged: bool = False
    moves: tuple[DowntimeMove, ...] = ()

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


class TagTeam(Value):
    pair: tuple[str, str]
    rolls: tuple[HeldRoll, ...] = ()


class GroupAction(Value):
    leader: str
    reactions: dict[str, int] = {}


class Table(shared.Table):
    characters: dict[str, Character] = {}
    fear: int = 0
    underway: bool = False  # there has been an action roll or a rest
    short_rests: tuple[int, ...] = ()  # the entries that finished them
    rest: Rest | None = None
    foes: dict[str, Foe] = {}
    tag_team: TagTeam | None = None
    group: GroupAction | None = None

    @property
    def party(self) -> list[Character]:
        return [each for each in self.characters.values() if each.living and not each.away]

    def coined(self) -> set[str]:
        return {*super().coined(), *self.foes}

    def guessed(self) -> Self:
        unknown = Numbers(Slots(0, 999), Slots(0, 999), difficulty=10)
        foes = {name: replace(foe, numbers=unknown) for name, foe in self.foes.items()}
        return replace(self, foes=foes)

    def with_numbers(self, foe: str, /, **changes: object) -> Self:
        old = self.foes[foe]
        if old.numbers is None:
            raise LookupError(foe)
        new = replace(old, numbers=replace(old.numbers, **changes))
        return replace(self, foes={**self.foes, foe: new})

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        rest, team, group = self.rest, self.tag_team, self.group
        if rest:
            moves = (
                replace(m, who=now(m.who), targets=tuple(map(now, m.targets))) for m in rest.moves
            )
            rest = replace(rest, moves=tuple(moves))
        if team:
            rolls = tuple(replace(roll, who=now(roll.who)) for roll in team.rolls)
            team = TagTeam((now(team.pair[0]), now(team.pair[1])), rolls)
        if group:
            group = GroupAction(now(group.leader), shared.rekeyed(group.reactions, old, new))
        return replace(super().renamed(old, new), rest=rest, tag_team=team, group=group)
