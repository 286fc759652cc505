"""Dice that a sheet holds until they are spent."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart.commands.damage import Damage
from ledger.games.daggerheart.commands.features import FEATURES, PERIODS, Period
from ledger.games.daggerheart.commands.fields import HeldDie
from ledger.games.daggerheart.commands.rolls import Throw, latest_step
from ledger.games.daggerheart.events.rolls import Rolled
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    Count,
    Die,
    Matcher,
    Named,
    NewName,
    Notation,
    Refusal,
    Step,
    Who,
    Word,
    dice_sources,
    same_as,
)

Pool = Annotated[Word, Named("held die"), Ask("Which of their dice.", shape="DIE")]
Face = Annotated[Count, Ask("Which of several that are rolled; by default the highest.")]


class Hold(Command, tag="hold"):
    """Put dice on a sheet, such as a Rally Die. `--spend` on a roll, `boost` or `cash` uses one."""

    usage = FEATURES(
        "hold NAME DIE DICE [FACES...]",
        "hold party Rally d6",
        "hold mira Prayer 2d4 --rolled",
        "hold bram Unstoppable d4 --rising --until rest",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    name: Annotated[NewName, Ask("What they are called.", shape="DIE", names="held die")]
    held: Annotated[Notation, Ask("How many, of what size, as in 2d4.", shape="DICE", label="dice")]
    rolled: Annotated[bool, Ask("Roll them now, and keep their faces.")] = False
    rising: Annotated[
        bool, Ask("It starts at 1, adds to each damage roll, and then turns up by one.")
    ] = False
    until: Annotated[Period, Ask("When they go; by default session.", "-u", PERIODS)] = "session"
    also: Also = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """A die that is not rolled yet is a gift, which its holder may leave unspent."""
        dice = table.characters[self.who].dice
        old = dice.get(same_as(self.name, dice) or "")
        # It would replace dice of the same name, so it may not cost them a face or a second die.
        takes_away = old is not None and old.faces != (0,)
        return self.who in own or not (self.rolled or self.rising or takes_away)


class Boost(kit.Reroll, tag="boost"):
    """Spend a held die on the roll just made, or against the damage just taken."""

    usage = FEATURES("boost NAME DIE [FACES...]", "boost mira prayer", by=PLAYERS, rolls=True)
    replaces_dice = False
    who: Who
    pool: Pool
    face: Face = 0
    sides: Count = 0  # filled in by the ledger, for a die that is not rolled yet

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        boost = matcher.match(self)
        dice = table.characters[boost.who].dice[boost.pool]
        face = dice.pick(boost.face, boost.who, boost.pool)
        return replace(boost, face=face, sides=0 if face else dice.sides)

    def may_aim(self, step: Step, own: Collection[str]) -> bool:
        return self.who in own

    def aim(self, steps_back: Iterator[Step]) -> Step:
        step = latest_step(steps_back, "armor")
        command, rolls = step.full_command, [each for each in step.full_events if each.is_roll]
        is_duality = isinstance(command, Throw) and [type(each) for each in rolls] == [Rolled]
        if not (is_duality or isinstance(command, Damage)):
            raise Refusal(
                f"#{step.n} is not one character's roll or damage, so a die cannot be spent on it.",
                "Only spends, marks, armor and notes may come between.",
            )
        return step

    def amended(self, command: Command) -> Command:
        assert isinstance(command, Throw | Damage)
        return replace(command, spend=(*command.spend, HeldDie(self.pool, self.who, self.face)))

    def redraw(self, old: Sequence[Die], dice: dice_sources.Dice) -> list[Die]:
        if self.sides:
            dice.roll(f"{self.who}'s {self.pool}", self.sides)
        return [*old, *dice.rolled]

    def headline(self, number: int) -> str:
        return f"{self.who} spends a {self.pool} die on #{number}."


class Cash(Command, tag="cash"):
    """Spend a held die to clear Stress or gain Hope, or just give it up."""

    usage = FEATURES(
        "cash NAME DIE stress|hope|nothing [FACES...]",
        "cash mira rally stress",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    pool: Pool
    gain: Annotated[Literal["stress", "hope", "nothing"], Ask("What it is spent for.", label="use")]
    on: Annotated[Who | None, Ask("An ally has the good of it.", "", "ALLY", "ally")] = None
    face: Face = 0
