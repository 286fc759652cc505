"""The fields that several commands have."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.stat_blocks import DamageType
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Ask,
    Command,
    Count,
    CountdownName,
    Matcher,
    Modifier,
    Named,
    Refusal,
    Value,
    Word,
    listed,
    match,
    names,
    parsing,
)

Trait = Annotated[Word, Named("trait"), Ask("The trait.", shape="TRAIT")]
Target = Annotated[
    Word,
    Named("character or adversary"),
    Ask("Who it is aimed at: a name, several as in a,b, or party.", "", "TARGET", "target"),
]
Anyone = Annotated[Target, Named("target")]  # a companion too
Adversary = Annotated[
    Word, Named("adversary"), Ask("The adversary.", shape="FOE", label="adversary")
]
ExperienceName = Annotated[Word, Named("Experience"), Ask("The Experience.", shape="EXPERIENCE")]
Size = Annotated[int, Meta(ge=0, le=MOST_SLOTS)]
Mod = Annotated[Modifier, Ask("A modifier.", "-m", label="modifier")]
Sources = bool | Annotated[int, Meta(ge=0, le=20)]
Advantage = Annotated[
    Sources, Ask("With advantage; once for each source.", "--adv --advantage -a", counted=True)
]
Disadvantage = Annotated[
    Sources, Ask("With disadvantage; once for each source.", "--dis --disadvantage", counted=True)
]
Toward = Annotated[
    tuple[CountdownName, ...],
    Ask("Tick a progress or consequence countdown.", "--for -f", "COUNTDOWN"),
]
THRESHOLDS = Ask("Damage thresholds.", "-t", "MAJOR/SEVERE")
TYPE = Ask("The type of damage.", "--type")
TypeName = Literal["physical", "magic", "both"]
Types = tuple[Annotated[Word, Named("type of damage")], ...]
Resists = Annotated[Types, Ask("Takes half of this type of damage.", "", "physical|magic")]
Immune = Annotated[Types, Ask("Takes none of this type of damage.", "", "physical|magic")]
Bonus = Annotated[int, Meta(ge=-99, le=99)]


def types_of(*names: str | None) -> tuple[DamageType, ...]:
    return tuple(each for each in get_args(DamageType) if each in names or "both" in names)


class OnTarget(Command):
    """Aimed at characters or adversaries. Players know an adversary by name alone."""

    who: Target

    def public_part(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return self.who in table.theirs(own)

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        return matcher.match(self, prefer=(*table.characters, *table.standing))


class HeldDie(Value):
    """One of the dice on a sheet, typed as [NAME:]DIE[=FACE]."""

    pool: Word
    who: Word = ""
    face: Count = 0  # which of several that are rolled already; by default the highest

    def __str__(self) -> str:
        return f"{self.who}{':' * bool(self.who)}{self.pool}{f'={self.face}' * bool(self.face)}"

    @classmethod
    def read(cls, word: str) -> Iterator[Self]:
        for piece in word.split(","):
            who, _, rest = piece.rpartition(":")
            pool, _, face = rest.partition("=")
            yield cls(pool.strip(), who.strip(), parsing.whole(face) if face else 0)

    def found(self, table: Table, *near: str | None) -> Self:
        """With its names matched. Unless told, it is on the first of these sheets that has it."""
        holders = [
            name for name, each in table.characters.items() if names.meanings(self.pool, each.dice)
        ]
        if self.who:
            who = match(self.who, table.characters, "character")
        elif not (who := next((each for each in near if each and each in holders), "")):
            if len(holders) != 1:
                cause = f"{listed(holders)} each hold" if holders else "nobody holds"
                raise Refusal(
                    f"{cause} a die called {self.pool!r}.",
                    f"Say whose: {holders[0]}:{self.pool}." if holders else "Give one with hold.",
                )
            who = holders[0]
        if not (dice := table.characters[who].dice):
            raise Refusal(f"{who} holds no dice.", "Give some with hold.")
        return replace(self, who=who, pool=match(self.pool, dice, f"die of {who}'s"))


Spent = Annotated[
    tuple[HeldDie, ...],
    Meta(max_length=12),
    Ask("Spend a die that a sheet holds, as in rally.", "", "[NAME:]DIE[=FACE]", read=HeldDie.read),
]
