"""What a Freedom Fantasies table can ask for."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.freedom_fantasies.state import Length, Table
from ledger.kit import (
    PLAYERS,
    Amount,
    Ask,
    Command,
    Count,
    Matcher,
    Modifier,
    Named,
    NewName,
    Notation,
    Refusal,
    RelativeNumber,
    Section,
    Text,
    Who,
    Word,
    characters,
    fold,
    same_as,
    sync,
    tracks,
)

PARTY, PLAY = Section("the party"), Section("play")
Edges = Annotated[int, Meta(ge=0, le=20)]
Limit = Annotated[Count | RelativeNumber | None, Ask("Its limit.")]
RESTS = Section("rests")
Among = Literal["all", "willing", "nobody"]
GROUPS: dict[str, Among] = {"all": "all", "everyone": "all", "nobody": "nobody", "none": "nobody"}


def _group(typed: tuple[str, ...], table: Table) -> Among | None:
    """The group that `--for` names, if any. A character who is really called that comes first."""
    words = [word for each in typed for word in each.split(",")]
    found = [word for word in words if fold(word) in GROUPS and not same_as(word, table.characters)]
    if found and words[1:]:
        raise Refusal(
            f"{found[0]!r} does not go with other names.", "Give it alone, or only names."
        )
    return GROUPS[fold(found[0])] if found else None


class SheetFields(characters.OnSheet, kw_only=True):
    hp: Annotated[Amount | RelativeNumber | None, Ask("Hit Points.")] = None
    stamina: Limit = None
    mana: Limit = None
    will: Limit = None
    favors: Limit = None
    abilities: Annotated[dict[NewName, Modifier], Ask("As in fight=2.", "--ability")] = {}


class Add(SheetFields, tag="add"):
    """Add a character. The four resources start full."""

    usage = PARTY("add NAME", "add Ilse --hp 8 --stamina 4 --ability fight=2")
    name: characters.Name


class Set(SheetFields, tag="set"):
    """Change a sheet: Hit Points, the limits of resources, and abilities.

    A signed size, as in --hp +2, is a change. An ability keeps its sign as its value.
    """

    usage = PARTY("set NAME", "set ilse --mana 3", by=PLAYERS)
    who: Who
    name: characters.OtherName = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        change = matcher.match(self)
        on_sheet = table.characters[change.who].sheet.abilities
        characters.require_no_stub(on_sheet, change.abilities, "ability")
        return change


class Sync(sync.Sync, tag="sync"):
    """Set current values to what the paper says, on the GM's word.

    A character has damage, stress, momentum, what is left of stamina, mana, will and favors,
    short-rest (ready or used) and state (active, ended or retired). The table has supplies and
    tension.
    """

    usage = PARTY(
        sync.SYNC, "sync ilse damage=3 mana=2", "sync supplies=4", shorthand=sync.owner_and_values
    )


class Roll(Command, tag="roll"):
    """Roll a d20 and an ability against a DC."""

    usage = PLAY("roll NAME [ABILITY]", "roll ilse fight --vs 12 --adv", by=PLAYERS, rolls=True)
    who: Who
    ability: Annotated[Word | None, Named("ability"), Ask("The ability.")] = None
    vs: Annotated[Modifier | None, Ask("The DC.", "-v", label="DC")] = None
    mod: Annotated[Modifier, Ask("A modifier.", "-m", label="modifier")] = 0
    advantage: Annotated[Edges, Ask("An advantage.", "--adv -a", counted=True)] = 0
    disadvantage: Annotated[Edges, Ask("A disadvantage.", "--dis", counted=True)] = 0


class Damage(Command, tag="damage"):
    """Add Damage, as a number or as dice. Hit Points stay fixed."""

    usage = PLAY("damage NAME AMOUNT...", "damage ilse 5", by=PLAYERS, rolls=True)
    who: Who
    amount: Annotated[Notation, Ask("How much: a number, or dice.")]

    def roller(self, role: str) -> str:
        return ""


class Heal(Damage, tag="heal"):
    """Take Damage off, as a number or as dice."""

    usage = PLAY("heal NAME AMOUNT...", "heal ilse 1d6+1", by=PLAYERS, rolls=True)


class _Holding(tracks.Holding):
    pools = {"supplies": True, "tension": False}


class Gain(_Holding, tag="gain"):
    """Gain Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"gain {tracks.HOLDING}",
        "gain ilse momentum",
        "gain supplies 3",
        by=PLAYERS,
        shorthand=tracks.holding,
    )


class Spend(_Holding, tag="spend"):
    """Spend Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"spend {tracks.HOLDING}",
        "spend ilse stamina 2",
        "spend tension",
        by=PLAYERS,
        shorthand=tracks.holding,
    )


class Mark(tracks.OnTrack, tag="mark"):
    """Gain Stress. Above 20, the story ends."""

    usage = PLAY("mark NAME TRACK [N]", "mark ilse stress 2", by=PLAYERS)


class Clear(tracks.OnTrack, tag="clear"):
    """Lose Stress, which no rest does."""

    usage = PLAY("clear NAME TRACK [N]", "clear ilse stress", by=PLAYERS)


class BeginRest(Command, tag="rest"):
    """Begin a rest, of ten minutes or of eight hours. Its benefits come when it finishes."""

    usage = RESTS("rest short|long", "rest short", "rest long")
    length: Annotated[Length, Ask("How long it is.")]


class TakeBenefit(Command, tag="rest-take"):
    """Choose the short rest's benefit, which comes once between long rests.

    It lands when the short rest finishes. Just after a long rest is interrupted, it lands at once.
    """

    usage = RESTS("rest take NAME", "rest take ilse", by=PLAYERS)
    who: Who


class PassRest(Command, tag="rest-pass"):
    """Keep the short rest's benefit for later, or sit out a long rest."""

    usage = RESTS("rest pass NAME", "rest pass jory", by=PLAYERS)
    who: Who


class Camp(Command, tag="camp"):
    """Spend the long rest in camp, for 1 Supply."""

    usage = RESTS("camp NAME", "camp ilse", by=PLAYERS)
    who: Who


class Lodge(Command, tag="lodge"):
    """Spend the long rest with a bed and a meal, for no Supply."""

    usage = RESTS("lodge NAME", "lodge ilse", by=PLAYERS)
    who: Who


class GoWithout(Command, tag="go-without"):
    """Spend the long rest without a Supply, for 4 Stress."""

    usage = RESTS("go-without NAME", "go-without jory", by=PLAYERS)
    who: Who


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest.

    A short one's benefit goes to those who took it, and those named by --for. In a long one each
    camps for 1 Supply, unless they or these options say otherwise, and the GM gains Tension.
    """

    usage = RESTS(
        "rest finish",
        "rest finish --for ilse",
        "rest finish --for nobody",
        "rest finish --lodge ilse --without jory",
    )
    resting: Annotated[
        tuple[Who, ...], Ask("Who gains from it: names, all or nobody.", "--for", "NAME", "names")
    ] = ()
    inn: Annotated[bool, Ask("The party lodges, which costs no Supplies.")] = False
    without: Annotated[
        tuple[Who, ...], Ask("Who goes without a Supply, for 4 Stress.", shape="NAME")
    ] = ()
    momentum: Annotated[
        Amount | None, Ask("The Momentum that a long rest gives; 1 by default.")
    ] = None
    lodge: Annotated[tuple[Who, ...], Ask("Who lodges, for no Supply.", shape="NAME")] = ()
    camp: Annotated[tuple[Who, ...], Ask("Who camps, for 1 Supply.", shape="NAME")] = ()
    momentum_for: Annotated[dict[Who, Amount], Ask("One character's Momentum: ilse=2.")] = {}
    among: Among | None = None  # filled in from `resting`. An entry without it was for all

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        if group := _group(self.resting, table):
            return matcher.match(replace(self, resting=(), among=group))
        return matcher.match(replace(self, among=self.among or "willing"))

    def as_given(self) -> Self:
        return replace(self, resting=(self.among,)) if self.among in ("all", "nobody") else self


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. It gives nothing and costs nothing.

    After a long one, each may still take their short-rest benefit before the conflict begins.
    """

    usage = RESTS("rest interrupt [REASON...]", 'rest interrupt "a night raid" --for jory')
    reason: Annotated[Text, Ask("What interrupts it.")] = ""
    resting: Annotated[
        tuple[Who, ...],
        Ask("Who takes their short-rest benefit: names, or all.", "--for", "NAME", "names"),
    ] = ()
    among: Among | None = None  # filled in from `resting`

    def as_given(self) -> Self:
        return replace(self, resting=(self.among,)) if self.among in ("all", "nobody") else self

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        if group := _group(self.resting, table):
            return matcher.match(replace(self, resting=(), among=group))
        return matcher.match(self)
