"""Defines the field types and the base class that several commands share."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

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
    Give,
    Library,
    Matcher,
    Modifier,
    Named,
    NewName,
    Refusal,
    Section,
    Suggest,
    Value,
    Word,
    listed,
    match,
    names,
    parsing,
    shortened,
)

C = TypeVar("C", bound=Command)

Trait = Annotated[Word, Named("trait"), Ask("The trait.", shape="TRAIT")]
Target = Annotated[
    Word,
    Named("character or adversary"),
    Ask(
        "The target.",
        shape="TARGET",
        label="target",
        typing="Give one name, several as in mira,bram, or party.",
    ),
]
# A target that may also be a companion.
AnyTarget = Annotated[Target, Named("target")]
# Anyone who can act or be rolled against, which includes the environment in play.
TargetOrScene = Annotated[Target, Named("target or scene")]
AdversaryName = Annotated[
    Word, Named("adversary"), Ask("The adversary.", shape="FOE", label="adversary")
]
ExperienceName = Annotated[Word, Named("Experience"), Ask("The Experience.", shape="EXPERIENCE")]
# A number of slots, or a cost that is paid in them.
SlotCount = Annotated[int, Meta(ge=0, le=MOST_SLOTS)]
RollModifier = Annotated[Modifier, Ask("A modifier.", "-m", label="modifier", title="Modifier")]
# How many sources of advantage or disadvantage a roll has. True is one.
SourceCount = bool | Annotated[int, Meta(ge=0, le=20)]
Advantage = Annotated[
    SourceCount,
    Ask(
        "With advantage.",
        "--adv --advantage -a",
        counted=True,
        typing="Give it once for each source.",
        title="Advantage",
    ),
]
Disadvantage = Annotated[
    SourceCount,
    Ask(
        "With disadvantage.",
        "--dis --disadvantage",
        counted=True,
        typing="Give it once for each source.",
        title="Disadvantage",
    ),
]
CountdownsToTick = Annotated[
    tuple[CountdownName, ...],
    Ask("Tick a progress or consequence countdown.", "--for -f", "COUNTDOWN"),
]
ASK_DAMAGE_TYPE = Ask("The type of damage.", "--type")
DamageTypeName = Literal["physical", "magic", "both"]
DamageTypeNames = tuple[Annotated[Word, Named("type of damage")], ...]
Resists = Annotated[
    DamageTypeNames, Ask("Takes half of this type of damage.", shape="physical|magic")
]
Immune = Annotated[
    DamageTypeNames, Ask("Takes none of this type of damage.", shape="physical|magic")
]
Bonus = Annotated[int, Meta(ge=-99, le=99)]

SubclassName = Annotated[Word | None, Ask("The subclass.", names="library subclass")]
AncestryName = Annotated[
    Word | None,
    Ask(
        "The ancestry.",
        names="library ancestry",
        typing="goblin/orc mixes the first feature of one with the second of the other.",
    ),
]
CommunityName = Annotated[Word | None, Ask("The community.", names="library community")]
FEATURES = Section("features and cards")
NewCardName = Annotated[
    NewName, Ask("What it is called.", shape="CARD", names="library card", title="Name")
]
CardToVault = Annotated[
    Word | None,
    Named("card"),
    Ask("Put this card in the vault, to make room in the loadout.", "--replacing", "OUT"),
]

ARMOR_SLOT = "Armor Slot"

HOW_TO_HOLD = "The hold command puts dice on a sheet."


def damage_types(*type_names: str | None) -> tuple[DamageType, ...]:
    """Return the damage types that these words name, in a fixed order. "both" names the two."""
    return tuple(
        damage_type
        for damage_type in get_args(DamageType)
        if damage_type in type_names or "both" in type_names
    )


def parse_zero_as_none(word: str) -> int | None:
    """Parse a number for a field whose default of 0 means "use the library's number".

    A typed 0 is stored as None, so that it can be told from the default and override the library.
    """
    return parsing.whole(word) or None


RecallCost = Annotated[SlotCount | None, Ask("Its recall cost.", read=parse_zero_as_none)]


def with_printed_card(command: C, library: Library) -> C:
    """Return a command that gives a card, with the library's name, recall cost and mechanics."""
    card: Any = command
    if card.printed:
        return command
    # A typed 0 is stored as None, so 0 means that no recall cost was given.
    if card.recall != 0:
        listing = library.get("card", card.name)
        return replace(command, name=listing.name, printed=listing.numbers) if listing else command
    if listing := library.find(card.name, "card"):
        printed = listing.numbers
        return replace(command, name=listing.name, recall=printed.recall, printed=printed)
    if not library.names("card"):
        return command
    corrections = [
        Suggest(type(command), f"If you mean {name}", who=card.who, name=name)
        for name in names.close_to(card.name, library.names("card"))
    ]
    raise Refusal(
        f"the library has no card called {shortened(card.name)!r}.",
        *corrections,
        "Add one card at a time." if "," in card.name else "",
        Give(command, "recall", why="for a card of your own"),
    )


class OnTarget(Command):
    """A command that is aimed at characters or adversaries.

    Players know an adversary only by its name, so a command that is aimed at one is secret.
    """

    who: Target

    def public_part(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return self.who in table.with_their_companions(own)

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        return matcher.match(self, prefer=(*table.characters, *table.undefeated_foes))


class HeldDie(Value):
    """A held die to spend. It is typed as [NAME:]DIE[=FACE], as in "rally" or "mira:prayer=3"."""

    pool: Word  # the name of the dice, such as "Rally"
    who: Word = ""  # the character who holds them
    face: Count = 0  # which die to spend, if they are already rolled. 0 means the highest

    def __str__(self) -> str:
        holder = f"{self.who}:" if self.who else ""
        face = f"={self.face}" if self.face else ""
        return f"{holder}{self.pool}{face}"

    @classmethod
    def parse(cls, word: str) -> Iterator[Self]:
        """Yield each die in a list that is separated by commas."""
        for text in word.split(","):
            who, _, pool_and_face = text.rpartition(":")
            pool, _, face = pool_and_face.partition("=")
            yield cls(pool.strip(), who.strip(), parsing.whole(face) if face else 0)

    def resolve(self, table: Table, *likely_holders: str | None) -> Self:
        """Return this die with the full names of its holder and its pool, or refuse."""
        if self.who:
            who = match(self.who, table.characters, "character")
        else:
            who = self._find_holder(table, likely_holders)
        dice = table.characters[who].dice
        if not dice:
            raise Refusal(f"{who} holds no dice.", HOW_TO_HOLD)
        return replace(self, who=who, pool=match(self.pool, dice, f"die of {who}'s"))

    def _find_holder(self, table: Table, likely_holders: Iterable[str | None]) -> str:
        """Return the first likely holder who has such a die, or else the only one who has."""
        holders = [
            name
            for name, character in table.characters.items()
            if names.abbreviation_matches(self.pool, character.dice)
        ]
        for name in likely_holders:
            if name in holders:
                return name
        if not holders:
            raise Refusal(f"nobody holds a die called {self.pool!r}.", HOW_TO_HOLD)
        if len(holders) > 1:
            raise Refusal(
                f"{listed(holders)} each hold a die called {self.pool!r}.",
                f"Say whose die it is, as in {holders[0]}:{self.pool}.",
            )
        return holders[0]


DiceToSpend = Annotated[
    tuple[HeldDie, ...],
    Meta(max_length=12),
    Ask(
        "Spend a held die, as in rally.",
        shape="[NAME:]DIE[=FACE]",
        read=HeldDie.parse,
        title="Spend a held die",
    ),
]


class Taken(Value):
    """An offer that is taken within a command. It is typed as [NAME:]FEATURE[=WAY][=N]."""

    feature: Word  # "" for an Armor Slot, which is marked against damage
    who: Word = ""  # its holder
    way: Word = ""
    pay: SlotCount = 0  # for a payment of any amount
    # The ledger fills in these.
    moment: Word = ""
    subject: Word = ""  # whose moment it answers, if that was settled
    targets: tuple[Word, ...] = ()
    late: bool = False  # it was taken afterwards, by a `use` of its own

    def __str__(self) -> str:
        holder = f"{self.who}:" if self.who else ""
        choices = "".join(f"={choice}" for choice in (self.way, self.pay) if choice)
        return f"{holder}{self.feature or ARMOR_SLOT}{choices}"

    @classmethod
    def parse(cls, word: str) -> Iterator[Self]:
        who, _, feature_and_choice = word.rpartition(":")
        feature, *choices = (part.strip() for part in feature_and_choice.split("=", 2))
        pay = parsing.whole(choices.pop()) if choices and choices[-1].isdecimal() else 0
        yield cls(feature, who.strip(), "=".join(choices), pay)


OffersToTake = Annotated[
    tuple[Taken, ...],
    Meta(max_length=12),
    Ask(
        "Use a feature on it too.",
        shape="[NAME:]FEATURE[=WAY]",
        label="feature to use",
        read=Taken.parse,
        title="Features to use on it",
    ),
]


def without_secret_offers(command: C, table: Table) -> C:
    """Return a command that says only that an adversary took an offer, and not which."""
    offers: tuple[Taken, ...] = getattr(command, "use", ())
    public = tuple(
        Taken("a feature", taken.who, late=True) if taken.who in table.gm_side else taken
        for taken in offers
    )
    return command if public == offers else replace(command, use=public)
