"""Rolls of the Duality Dice."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.features import KeepCount, Use
from ledger.games.daggerheart.commands.fields import (
    Advantage,
    Anyone,
    Disadvantage,
    ExperienceName,
    Mod,
    Spent,
    Toward,
    Trait,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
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
    tag_of,
)

ROLLS = Section("rolls")


class Throw(Command, kw_only=True):
    """What goes into a roll of the Duality Dice."""

    experiences: Annotated[
        tuple[ExperienceName, ...], Ask("Use an Experience, for 1 Hope.", "--experience -x", "NAME")
    ] = ()
    helpers: Annotated[tuple[Who, ...], Ask("An ally helps, for 1 Hope.", "--helper", "ALLY")] = ()
    hope_die: Annotated[
        Sides, Ask("A bigger Hope Die, as in d20.", shape="DIE", read=shorthand.sides)
    ] = 12
    bonus: Annotated[
        tuple[Notation, ...],
        Meta(max_length=12),
        Ask("Add dice, as a feature may.", "-b", "DICE"),
    ] = ()
    spend: Spent = ()
    turned: Annotated[
        Literal["hope", "fear"] | None,
        Ask("Count the result as with Hope, or with Fear.", "--as", gm=True),
    ] = None
    called: Annotated[
        Word, Ask("The final total, as in 17h, 17f or crit.", shape="RESULT", label="result")
    ] = ""
    plain: Annotated[
        bool, Ask("The target's conditions do not count, as a feature may say.", gm=True)
    ] = False

    if TYPE_CHECKING:
        # Each kind of roll declares these itself, since an attack takes them by position.
        @property
        def mod(self) -> int: ...
        @property
        def advantage(self) -> int: ...
        @property
        def disadvantage(self) -> int: ...

    @property
    def actor(self) -> str:
        """Whose roll it is."""
        return getattr(self, "who", "")

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        # Help costs the helper's own Hope, and a die is its holder's to spend.
        payers = (self.actor, *self.helpers, *(die.who for die in self.spend))
        return all(each in own for each in payers)

    def with_held_dice_matched(self, table: Table) -> Self:
        """Return this roll with the holder and the full name of each die that it spends."""
        if not self.spend:
            return self
        return replace(self, spend=tuple(die.found(table, self.actor) for die in self.spend))

    def remarks(self) -> Iterable[str]:
        return ["The target's conditions did not count."] if self.plain else []

    def roller(self, role: str) -> str:
        others = (*self.helpers, *(die.who for die in self.spend), *getattr(self, "also", ()))
        return next((who for who in others if role.startswith(f"{who}'s ")), self.actor)


class Check(Throw, kw_only=True):
    mod: Mod = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    vs: Annotated[
        Modifier | Anyone | None,
        Ask("The difficulty, or who the roll is against.", "-v", "N|FOE", "difficulty"),
    ] = None
    vs_also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        check = matcher.match(self, prefer=table.standing or table.foes)
        return check.with_held_dice_matched(table)


class Roll(Check, tag="roll"):
    """Roll the Duality Dice.

    Real faces may stand alone, as in `roll mira agi 9,4`: Hope, Fear, the roller's d6, each
    helper's d6, then bonus dice. A called result, `17h`, `17f` or `crit`, is the final total.
    Several can make a reaction roll at once, as in `roll party agility -r -v 13`.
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
    countdowns: Toward = ()
    also: Also = ()


def latest_step(steps_back: Iterator[Step], *also: str) -> Step:
    """The latest step, but for those that a feature is often paid with."""

    def may_come_between(command: Command) -> bool:
        spends_tokens = isinstance(command, KeepCount) and command.relative and command.amount < 0
        return spends_tokens or tag_of(command) in ("spend", "use", "mark", "note", *also)

    return next(step for step in steps_back if not may_come_between(step.full_command))


class Reroll(kit.Reroll, tag="reroll"):
    """Roll the latest roll's Hope Die, Fear Die or both again.

    A player first pays with `use`, for a feature that allows it.
    """

    usage = ROLLS("reroll hope|fear|both [FACES...]", "reroll hope 9", by=PLAYERS, rolls=True)
    which: Annotated[Word, Named("die to reroll"), Ask("Which die.", "", "hope|fear|both", "die")]

    def aim(self, steps_back: Iterator[Step]) -> Step:
        step = latest_step(steps_back)
        if not isinstance(step.full_command, Throw) or "Hope" not in (
            d.role for d in step.full_dice
        ):
            raise Refusal(
                f"#{step.n} is not one roll of the Duality Dice, "
                "and only spends, marks and notes may come between a roll and its reroll.",
                "For an earlier roll or a called one, the GM corrects that entry with new faces.",
            )
        return step

    def is_paid_for(self, since: Sequence[Step], own: Collection[str]) -> bool:
        commands = [step.command for step in since]
        uses = sum(used.times for used in commands if isinstance(used, Use) and used.who in own)
        return uses > sum(isinstance(command, Reroll) for command in commands)

    def redraw(self, old: Sequence[Die], dice: dice_sources.Dice) -> list[Die]:
        roles = ("Hope", "Fear") if self.which == "both" else (self.which.title(),)
        for die in old:
            if die.role in roles:
                dice.roll(die.role, die.sides)
        fresh = {die.role: die for die in dice.rolled}
        return [fresh.get(die.role, die) for die in old]


class StartTagTeam(Command, tag="tag-team"):
    """Start a Tag Team roll, for 3 Hope. Both then roll, and they keep one result."""

    usage = ROLLS("tag-team NAME PARTNER", "tag-team mira bram", by=PLAYERS)
    who: Who
    partner: Annotated[Who, Ask("Who joins them.")]


class Keep(Command, tag="keep"):
    """Keep one of the two Tag Team rolls, for both."""

    usage = ROLLS("keep NAME", "keep bram", by=PLAYERS)
    who: Who
    countdowns: Toward = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return not table.tag_team or any(each in own for each in table.tag_team.pair)


class StartGroupAction(Command, tag="group"):
    """Start a group action. The others roll reactions, and the leader rolls last."""

    usage = ROLLS("group NAME", "group mira", by=PLAYERS)
    who: Who


class CallOff(Command, tag="call-off"):
    """Call off a Tag Team roll or a group action."""

    usage = ROLLS("call-off", by=PLAYERS)

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if (table.group and table.group.reactions) or (table.tag_team and table.tag_team.rolls):
            raise ForTheGM("dice have been rolled for it, so calling it off is for the GM.")
        if table.group:
            return table.group.leader in own
        return not table.tag_team or any(each in own for each in table.tag_team.pair)
