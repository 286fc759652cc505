"""Declares the commands for rolls of the Duality Dice, Tag Team rolls and group actions."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.features import KeepCount
from ledger.games.daggerheart.commands.fields import (
    Advantage,
    CountdownsToTick,
    DiceToSpend,
    Disadvantage,
    ExperienceName,
    OffersToTake,
    RollModifier,
    TargetOrScene,
    Trait,
    without_secret_offers,
)
from ledger.games.daggerheart.events.features import FeatureUsed
from ledger.games.daggerheart.stat_blocks import SPELLCAST
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    Count,
    Die,
    ForTheGM,
    Matcher,
    Modifier,
    Named,
    Notation,
    Refusal,
    Section,
    Sides,
    Step,
    Who,
    Word,
    dice_sources,
    match,
    names,
    parsing,
    tag_of,
    targets_of,
)

ROLLS = Section("rolls")


def _parse_sides(word: str) -> int:
    """Parse the size of a die, as in "20", "d20" or "1d20"."""
    return parsing.whole(word.lower().removeprefix("1d").removeprefix("d"))


class DualityRoll(Command, kw_only=True):
    """The options of each command that may roll Duality Dice: `roll`, `attack`, `move`, `use`."""

    experiences: Annotated[
        tuple[ExperienceName, ...],
        Ask("Use an Experience, for 1 Hope or an adversary's 1 Fear.", "--experience -x", "NAME"),
    ] = ()
    helpers: Annotated[tuple[Who, ...], Ask("An ally helps, for 1 Hope.", "--helper", "ALLY")] = ()
    hope_die: Annotated[
        Sides,
        Ask(
            "A bigger Hope Die, as in d20.",
            shape="DIE",
            read=_parse_sides,
            title="The sides of a bigger Hope Die",
        ),
    ] = 12
    bonus: Annotated[
        tuple[Notation, ...],
        Meta(max_length=12),
        Ask("Add bonus dice, as in d6.", "-b", "DICE", title="Bonus dice"),
    ] = ()
    spend: DiceToSpend = ()
    use: OffersToTake = ()
    turned: Annotated[
        Literal["hope", "fear"] | None,
        Ask("Count the result as with Hope, or with Fear.", "--as", gm=True),
    ] = None
    called: Annotated[
        Word,
        Ask(
            "The final total, as in 17h, 17f or crit.",
            shape="RESULT",
            label="result",
            title="A called result",
        ),
    ] = ""
    plain: Annotated[
        bool,
        Ask("Ignore the target's conditions, as some features do.", gm=True),
    ] = False

    if TYPE_CHECKING:
        # Each subclass declares these three fields itself, because they are keyword-only in
        # `NonAttackRoll` and positional in `Attack`.
        @property
        def mod(self) -> int: ...
        @property
        def advantage(self) -> int: ...
        @property
        def disadvantage(self) -> int: ...

    @property
    def actor(self) -> str:
        """Return the name of whoever makes the roll."""
        return getattr(self, "who", "")

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        # Helping costs the helper a Hope, and only its holder may spend a held die.
        payers = (
            self.actor,
            *self.helpers,
            *(die.who for die in self.spend),
            *(taken.who for taken in self.use),
        )
        return all(payer in own for payer in payers)

    def public_part(self, table: Table) -> Command | None:
        """Leave out an adversary's Experiences and offers, which would name its secrets."""
        if not (self.use or self.experiences):
            return self
        own = table.experiences_of(self.actor) if self.actor in table.characters else {}
        public = tuple(name for name in self.experiences if name in own)
        roll = self if public == self.experiences else replace(self, experiences=public)
        return without_secret_offers(roll, table)

    def with_dice_and_offers_matched(self, table: Table) -> Self:
        """Return this roll with the holder and the full name of each of its dice and offers."""
        if not (self.spend or self.use):
            return self
        from ledger.games.daggerheart import use_lines

        spend = tuple(die.resolve(table, self.actor) for die in self.spend)
        return replace(self, spend=spend, use=use_lines.matched_offers(table, self, self.actor))

    def remarks(self) -> Iterable[str]:
        return ["The target's conditions did not count."] if self.plain else []

    def roller(self, role: str) -> str:
        # A die that someone else rolls has their name in its role, as in "Bram's Rally".
        if role.endswith("'s help"):
            return role.removesuffix("'s help")
        others = (
            *(die.who for die in self.spend),
            *(taken.who for taken in self.use),
            *getattr(self, "also", ()),
            *(targets_of(self, "vs") if hasattr(self, "vs") else ()),
        )
        return next((who for who in others if role.startswith(f"{who}'s ")), self.actor)


class NonAttackRoll(DualityRoll, kw_only=True):
    """A roll of the Duality Dice that is not an attack. It may have a difficulty."""

    mod: RollModifier = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    vs: Annotated[
        Modifier | TargetOrScene | None,
        Ask(
            "The difficulty, or whom it is aimed at.",
            "-v",
            "N|FOE",
            "difficulty",
            title="Difficulty",
        ),
    ] = None
    vs_also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        check = matcher.match(self, prefer=table.undefeated_foes or table.foes)
        return check.with_dice_and_offers_matched(table)


class Roll(NonAttackRoll, tag="roll"):
    """Roll the Duality Dice.

    To use real dice, type their faces, as in `roll mira agi 9,4`. The order is Hope, Fear, the
    roller's d6, each helper's d6, then bonus dice. Or call the final result: `17h`, `17f` or
    `crit`. Several characters can react at once, as in `roll party agility -r -v 13`.
    """

    at_once = True
    usage = ROLLS(
        "roll NAME [TRAIT] [FACES] [RESULT]",
        "roll mira agility --vs 14",
        "roll mira agi 9,4 -v 14",
        "roll mira 17f",
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.roll,
    )
    who: Who
    trait: Trait | None = None
    reaction: Annotated[bool, Ask("A reaction: no Hope or Fear.", "-r")] = False
    countdowns: CountdownsToTick = ()
    also: Also = ()
    companion: Word = ""  # the companion that the roll commands, which `resolve` fills in

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Store a companion's roll as its owner's, which is a Spellcast roll by default."""
        named = names.abbreviation_matches(self.who, [*table.characters, *table.companions])
        if not named or any(name in table.characters for name in named):
            return super().resolve(table, matcher)
        name = match(self.who, table.companions, "companion")
        owner = table.companions[name].owner
        owners_roll = replace(self, who=owner, trait=self.trait or SPELLCAST, companion=name)
        return owners_roll.resolve(table, matcher)

    def as_given(self) -> Self:
        return replace(self, who=self.companion, companion="") if self.companion else self

    def remarks(self) -> Iterable[str]:
        if self.companion:
            yield f"{self.companion} acts on that command."
        yield from super().remarks()


def latest_step_before_payments(steps_back: Iterator[Step], *more_tags: str) -> Step:
    """Return the latest step that is not a note, nor a command that could pay for a feature.

    Commands that have one of `more_tags` are skipped too, but not a `use` that made a roll.
    """
    skipped_tags = ("spend", "use", "mark", "note", *more_tags)

    def is_skipped(command: Command) -> bool:
        spends_tokens = isinstance(command, KeepCount) and command.relative and command.amount < 0
        return spends_tokens or tag_of(command) in skipped_tags

    return next(
        step
        for step in steps_back
        if not is_skipped(step.full_command) or any(event.is_roll for event in step.events)
    )


class Reroll(kit.Reroll, tag="reroll"):
    """Reroll the Hope Die, the Fear Die or both, in the latest roll.

    A player must first `use` a feature that allows it.
    """

    usage = ROLLS("reroll hope|fear|both [FACES...]", "reroll hope 9", by=PLAYERS, rolls=True)
    which: Annotated[
        Word, Named("die to reroll"), Ask("Which die.", shape="hope|fear|both", label="die")
    ]

    def aim(self, steps_back: Iterator[Step]) -> Step:
        step = latest_step_before_payments(steps_back)
        has_hope_die = any(die.role == "Hope" for die in step.full_dice)
        if not (isinstance(step.full_command, DualityRoll) and has_hope_die):
            raise Refusal(
                f"#{step.n} is not a single roll of the Duality Dice, "
                "and only spends, marks and notes may come between a roll and its reroll.",
                "To change an earlier roll or a called one, the GM corrects its entry.",
            )
        return step

    def is_paid_for(self, since: Sequence[Step], own: Collection[str]) -> bool:
        """Return whether the player has used a feature for each reroll, including this one."""
        commands = [step.command for step in since]
        uses = sum(
            getattr(step.command, "times", 1)
            for step in since
            # A potion, a feature with steps, or one with no cost or limit, pays for nothing.
            if any(isinstance(event, FeatureUsed) and event.who in own for event in step.events)
        )
        earlier_rerolls = sum(isinstance(command, Reroll) for command in commands)
        return uses > earlier_rerolls

    def redraw(self, old: Sequence[Die], dice: dice_sources.Dice) -> list[Die]:
        named = ("Hope", "Fear") if self.which == "both" else (self.which.title(),)
        # If a feature has rerolled a die, then the new one is the one that counts.
        roles = [
            f"new {role}" if any(die.role == f"new {role}" for die in old) else role
            for role in named
        ]
        for die in old:
            if die.role in roles:
                dice.roll(die.role, die.sides)
        rerolled = {die.role: die for die in dice.rolled}
        return [rerolled.get(die.role, die) for die in old]


class Assist(Command, tag="assist"):
    """Help an Ally, for 1 Hope. The helper's d6 goes to that ally's next action roll."""

    usage = ROLLS("assist NAME ALLY", "assist bram mira", by=PLAYERS)

    who: Annotated[Who, Ask("The helper.", shape="NAME", label="character")]
    ally: Annotated[Who, Ask("The ally who will roll.", shape="ALLY", label="ally")]


class StartTagTeam(Command, tag="tag-team"):
    """Start a Tag Team roll, for 3 Hope. Both then roll, and they keep one result."""

    usage = ROLLS("tag-team NAME PARTNER", "tag-team mira bram", by=PLAYERS)
    who: Who
    partner: Annotated[Who, Ask("The ally who rolls with them.")]


class Keep(Command, tag="keep"):
    """Choose which of the two Tag Team rolls counts for both characters."""

    usage = ROLLS("keep NAME", "keep bram", by=PLAYERS)
    who: Who
    countdowns: CountdownsToTick = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return not table.tag_team or any(name in own for name in table.tag_team.pair)


class StartGroupAction(Command, tag="group"):
    """Start a group action. The others roll reactions, and the leader rolls last."""

    usage = ROLLS("group NAME", "group mira", by=PLAYERS)
    who: Who
    vs: Annotated[
        Count | None,
        Ask("The difficulty of the others' reaction rolls.", "-v", title="Difficulty"),
    ] = None


class CallOff(Command, tag="call-off"):
    """Call off a Tag Team roll, a group action, or reaction rolls that are awaited."""

    usage = ROLLS("call-off", by=PLAYERS)

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if (table.group and table.group.reactions) or (table.tag_team and table.tag_team.rolls):
            raise ForTheGM("someone has already rolled, so only the GM can call it off.")
        if table.group:
            return table.group.leader in own
        if table.called and not table.tag_team:
            return False
        return not table.tag_team or any(name in own for name in table.tag_team.pair)
