"""Rolls of the Duality Dice."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from ledger.core.entry import Die, Sides, Step
from ledger.core.vocabulary import tag_of
from ledger.dice.sources import Dice
from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.features import KeepCount
from ledger.games.daggerheart.commands.fields import (
    Advantage,
    Adversary,
    Disadvantage,
    ExperienceName,
    Mod,
    Toward,
    Trait,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import PLAYERS, Ask, Command, Modifier, Named, Notation, Refusal, Section, Who, Word
from ledger.mechanics import turn

ROLLS = Section("rolls")


class Check(Command, kw_only=True):
    """What goes into a roll of the Duality Dice."""

    mod: Mod = 0
    vs: Annotated[
        Modifier | Adversary | None,
        Ask("The difficulty, or an adversary that has one.", "-v", "N|FOE", "difficulty"),
    ] = None
    advantage: Advantage = False
    disadvantage: Disadvantage = False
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
        Ask("Add dice, as for a Rally die.", "-b", "DICE"),
    ] = ()
    turned: Annotated[
        Literal["hope", "fear"] | None, Ask("Count the result as with Hope, or with Fear.", "--as")
    ] = None
    called: Annotated[
        Word, Ask("The final total, as in 17h, 17f or crit.", shape="RESULT", label="result")
    ] = ""

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        # Help costs the helper's own Hope.
        return super().allowed(table, own) and all(each in own for each in self.helpers)

    def roller(self, role: str) -> str:
        return next((who for who in self.helpers if role == f"{who}'s help"), super().roller(role))


class Roll(Check, tag="roll"):
    """Roll the Duality Dice.

    Real faces may stand alone, as in `roll mira agi 9,4`: Hope, Fear, the roller's d6, each
    helper's d6, then bonus dice. A called result, `17h`, `17f` or `crit`, is the final total.
    """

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


class Reroll(turn.Reroll, tag="reroll"):
    """Roll the latest roll's Hope Die, Fear Die or both again."""

    usage = ROLLS("reroll hope|fear|both [FACES...]", "reroll hope 9", by=PLAYERS, rolls=True)
    which: Annotated[Word, Named("die to reroll"), Ask("Which die.", "", "hope|fear|both", "die")]

    def aim(self, steps_back: Iterator[Step]) -> Step:
        def may_come_between(command: Command) -> bool:
            """A feature's use or a token is often what a reroll is paid with."""
            spends_tokens = (
                isinstance(command, KeepCount) and command.relative and command.amount < 0
            )
            return spends_tokens or tag_of(command) in ("spend", "use", "mark", "note")

        step = next(step for step in steps_back if not may_come_between(step.full_command))
        if not isinstance(step.full_command, Check) or "Hope" not in (
            d.role for d in step.full_dice
        ):
            raise Refusal(
                f"#{step.n} is not a roll of the Duality Dice, "
                "and only spends, marks and notes may come between a roll and its reroll.",
                "For an earlier roll or a called one, the GM corrects that entry with new faces.",
            )
        return step

    def redraw(self, old: Sequence[Die], dice: Dice) -> list[Die]:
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
        if table.group:
            return table.group.leader in own
        return not table.tag_team or any(each in own for each in table.tag_team.pair)
