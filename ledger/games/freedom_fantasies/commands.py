"""Declares the commands of Freedom Fantasies. A command's docstring is its help."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.freedom_fantasies.state import RestLength, Table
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

PARTY = Section("the party")
PLAY = Section("play")
RESTS = Section("rests")

ExtraDice = Annotated[int, Meta(ge=0, le=20)]
Limit = Count | RelativeNumber | None
LIMIT_HELP = "The most of it that they can have."

# Who a rest is for. "willing" means the characters whom the GM names or whose players opted in.
Group = Literal["all", "willing", "nobody"]
GROUP_WORDS: dict[str, Group] = {
    "all": "all",
    "everyone": "all",
    "nobody": "nobody",
    "none": "nobody",
}


def _parse_group(typed: tuple[str, ...], table: Table) -> Group | None:
    """Return the group that `--for` names, or None if it names characters.

    If a character is really called "All" or "Nobody", the word means that character.
    """
    words = [word for value in typed for word in value.split(",")]
    for word in words:
        if fold(word) in GROUP_WORDS and not same_as(word, table.characters):
            if len(words) > 1:
                raise Refusal(
                    f"{word!r} does not go with other names.", "Give it alone, or give only names."
                )
            return GROUP_WORDS[fold(word)]
    return None


class SheetFields(characters.OnSheet, kw_only=True):
    """The options that `add` and `set` share."""

    hp: Annotated[Amount | RelativeNumber | None, Ask("Hit Points.")] = None
    stamina: Annotated[Limit, Ask(LIMIT_HELP, title="Stamina")] = None
    mana: Annotated[Limit, Ask(LIMIT_HELP, title="Mana")] = None
    will: Annotated[Limit, Ask(LIMIT_HELP, title="Will")] = None
    favors: Annotated[Limit, Ask(LIMIT_HELP, title="Favors")] = None
    abilities: Annotated[
        dict[NewName, Modifier],
        Ask("An ability and its bonus, as in fight=2.", "--ability", title="Abilities"),
    ] = {}


class Add(SheetFields, tag="add"):
    """Add a character. The four resources start full."""

    usage = PARTY("add NAME", "add Ilse --hp 8 --stamina 4 --ability fight=2")
    name: characters.Name


class Set(SheetFields, tag="set"):
    """Change a sheet: Hit Points, the limits of resources, and abilities.

    A signed number, as in --hp +2, is added to the current value. An ability is the exception:
    fight=+2 sets its bonus to 2.
    """

    usage = PARTY("set NAME", "set ilse --mana 3", by=PLAYERS)
    who: Who
    name: characters.OtherName = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Refuse a new ability whose name looks like an abbreviation of one on the sheet."""
        command = matcher.match(self)
        known_abilities = table.characters[command.who].sheet.abilities
        characters.require_no_abbreviation(known_abilities, command.abilities, "ability")
        return command


class Sync(sync.Sync, tag="sync"):
    """Set current values to match the paper sheet, without applying any rule.

    A character's keys are damage, stress, momentum, stamina, mana, will and favors (what is left of
    each resource), short-rest (ready or used) and state (active, ended or retired). With no name,
    the keys are supplies and tension.
    """

    usage = PARTY(
        sync.SYNC, "sync ilse damage=3 mana=2", "sync supplies=4", shorthand=sync.owner_and_values
    )


class Roll(Command, tag="roll"):
    """Roll a d20 plus an ability against a DC."""

    usage = PLAY("roll NAME [ABILITY]", "roll ilse fight --vs 12 --adv", by=PLAYERS, rolls=True)
    who: Who
    ability: Annotated[Word | None, Named("ability"), Ask("The ability.", title="Ability")] = None
    vs: Annotated[Modifier | None, Ask("The DC.", "-v", label="DC", title="DC")] = None
    mod: Annotated[Modifier, Ask("A modifier.", "-m", label="modifier", title="Modifier")] = 0
    advantage: Annotated[
        ExtraDice, Ask("An advantage.", "--adv -a", counted=True, title="Advantage")
    ] = 0
    disadvantage: Annotated[
        ExtraDice, Ask("A disadvantage.", "--dis", counted=True, title="Disadvantage")
    ] = 0


class Damage(Command, tag="damage"):
    """Add Damage, as a number or as dice. Damage counts up, and Hit Points do not change."""

    usage = PLAY("damage NAME AMOUNT...", "damage ilse 5", by=PLAYERS, rolls=True)
    who: Who
    amount: Annotated[Notation, Ask("How much: a number, or dice.")]

    def roller(self, role: str) -> str:
        """Count these dice as the GM's, since `who` is only their target."""
        return ""


class Heal(Damage, tag="heal"):
    """Take Damage off, as a number or as dice."""

    usage = PLAY("heal NAME AMOUNT...", "heal ilse 1d6+1", by=PLAYERS, rolls=True)


class _ResourceCommand(tracks.OnResource):
    """The base of `gain` and `spend`. Players may change Supplies, but not Tension."""

    pools = {"supplies": True, "tension": False}


class Gain(_ResourceCommand, tag="gain"):
    """Gain Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"gain {tracks.RESOURCE_SYNTAX}",
        "gain ilse momentum",
        "gain supplies 3",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class Spend(_ResourceCommand, tag="spend"):
    """Spend Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"spend {tracks.RESOURCE_SYNTAX}",
        "spend ilse stamina 2",
        "spend tension",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class Mark(tracks.OnTrack, tag="mark"):
    """Gain Stress. Above 20, the character's story ends."""

    usage = PLAY("mark NAME TRACK [N]", "mark ilse stress 2", by=PLAYERS)


class Clear(tracks.OnTrack, tag="clear"):
    """Lose Stress. Resting does not lower it."""

    usage = PLAY("clear NAME TRACK [N]", "clear ilse stress", by=PLAYERS)


class BeginRest(Command, tag="rest"):
    """Begin a short rest (ten minutes) or a long one (eight hours). Benefits come at its end."""

    usage = RESTS("rest short|long", "rest short", "rest long")
    length: Annotated[RestLength, Ask("How long it is.", title="Which rest")]


class TakeBenefit(Command, tag="rest-take"):
    """Choose the short rest's benefit, which a character can have once between long rests.

    It takes effect when the short rest finishes, or at once if a long rest was just interrupted.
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

    A short rest's benefit goes to those who chose it and those named by --for. In a long rest, each
    character camps for 1 Supply unless their player or these options say otherwise, and the GM
    gains Tension.
    """

    usage = RESTS(
        "rest finish",
        "rest finish --for ilse",
        "rest finish --for nobody",
        "rest finish --lodge ilse --without jory",
    )
    resting: Annotated[
        tuple[Who, ...],
        Ask(
            "Who gains from it: names, all or nobody.",
            "--for",
            "NAME",
            "names",
            title="Who gains from it",
        ),
    ] = ()
    inn: Annotated[
        bool, Ask("The party lodges, which costs no Supplies.", title="The party stays at an inn")
    ] = False
    without: Annotated[
        tuple[Who, ...],
        Ask("Who goes without a Supply, for 4 Stress.", shape="NAME", title="Who goes without"),
    ] = ()
    momentum: Annotated[
        Amount | None,
        Ask("The Momentum that a long rest gives; 1 by default.", title="Momentum for each"),
    ] = None
    lodge: Annotated[
        tuple[Who, ...], Ask("Who lodges, for no Supply.", shape="NAME", title="Who lodges")
    ] = ()
    camp: Annotated[
        tuple[Who, ...], Ask("Who camps, for 1 Supply.", shape="NAME", title="Who camps")
    ] = ()
    momentum_for: Annotated[
        dict[Who, Amount],
        Ask("One character's Momentum: ilse=2.", title="Or another amount of Momentum for"),
    ] = {}
    # The group that the rest is for. Old entries have None, which means "all" unless `resting` has
    # names.
    among: Group | None = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Move a word such as "all" from `resting` to `among`, so that only names remain."""
        if group := _parse_group(self.resting, table):
            return matcher.match(replace(self, resting=(), among=group))
        return matcher.match(replace(self, among=self.among or "willing"))

    def as_given(self) -> Self:
        if self.among in ("all", "nobody"):
            return replace(self, resting=(self.among,))
        return self


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. It gives nothing and costs nothing.

    If it was a long rest, characters may still take their short-rest benefit before the conflict.
    """

    usage = RESTS("rest interrupt [REASON...]", 'rest interrupt "a night raid" --for jory')
    reason: Annotated[Text, Ask("What interrupts it.")] = ""
    resting: Annotated[
        tuple[Who, ...],
        Ask(
            "Who takes their short-rest benefit: names, or all.",
            "--for",
            "NAME",
            "names",
            title="Who takes their short rest's benefit",
        ),
    ] = ()
    among: Group | None = None  # the group that takes the benefit, if one was given

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Move a word such as "all" from `resting` to `among`, so that only names remain."""
        if group := _parse_group(self.resting, table):
            return matcher.match(replace(self, resting=(), among=group))
        return matcher.match(self)

    def as_given(self) -> Self:
        if self.among in ("all", "nobody"):
            return replace(self, resting=(self.among,))
        return self
