"""Declares the commands for dice that a character holds until they are spent, like Rally Dice."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart.commands.damage import Damage
from ledger.games.daggerheart.commands.features import PERIOD_SHAPE, Period
from ledger.games.daggerheart.commands.fields import FEATURES, HeldDie
from ledger.games.daggerheart.commands.rolls import DualityRoll, latest_step_before_payments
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

HeldDiceName = Annotated[Word, Named("held die"), Ask("The name of the held dice.", shape="DIE")]
Face = Annotated[Count, Ask("The face to spend, if the dice are rolled; by default the highest.")]


class Hold(Command, tag="hold"):
    """Put dice on a sheet, such as a Rally Die.

    Spend one with `--spend` on a roll, with `boost`, or with `cash`.
    """

    usage = FEATURES(
        "hold NAME DIE DICE [FACES...]",
        "hold party Rally d6",
        "hold mira Prayer 2d4 --rolled",
        "hold bram Unstoppable d4 --rising --until rest",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    name: Annotated[NewName, Ask("What the dice are called.", shape="DIE", names="held die")]
    held: Annotated[Notation, Ask("The dice, as in 2d4.", shape="DICE", label="dice", title="Dice")]
    rolled: Annotated[bool, Ask("Roll them now, and keep their faces.")] = False
    rising: Annotated[
        bool, Ask("The die starts at 1, adds to each damage roll, and then goes up by one.")
    ] = False
    until: Annotated[
        Period,
        Ask("When the dice expire; by default session.", "-u", PERIOD_SHAPE),
    ] = "session"
    also: Also = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Allow a player to give an ally unrolled dice, which the ally is free not to spend."""
        dice = table.characters[self.who].dice
        replaced = dice.get(same_as(self.name, dice) or "")
        # New dice replace any of the same name. A gift may replace only a single unrolled die.
        loses_dice = replaced is not None and replaced.faces != (0,)
        return self.who in own or not (self.rolled or self.rising or loses_dice)


class Boost(kit.Reroll, tag="boost"):
    """Spend a held die on the roll just made, or against the damage just taken."""

    usage = FEATURES("boost NAME DIE [FACES...]", "boost mira prayer", by=PLAYERS, rolls=True)
    replaces_dice = False
    who: Who
    pool: HeldDiceName
    face: Face = 0
    sides: Count = 0  # the size of the die if it still has to be rolled, which `resolve` fills in

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        boost = matcher.match(self)
        dice = table.characters[boost.who].dice[boost.pool]
        face = dice.face_to_spend(boost.face, boost.who, boost.pool)
        return replace(boost, face=face, sides=0 if face else dice.sides)

    def may_aim(self, step: Step, own: Collection[str]) -> bool:
        return self.who in own

    def aim(self, steps_back: Iterator[Step]) -> Step:
        step = latest_step_before_payments(steps_back, "armor")
        command = step.full_command
        roll_types = [type(event) for event in step.full_events if event.is_roll]
        is_single_duality_roll = isinstance(command, DualityRoll) and roll_types == [Rolled]
        if not (is_single_duality_roll or isinstance(command, Damage)):
            raise Refusal(
                f"#{step.n} is not one character's roll or damage, so a die cannot be spent on it.",
                "Only spends, marks, armor and notes may come between a roll and its boost.",
            )
        return step

    def amended(self, command: Command) -> Command:
        assert isinstance(command, DualityRoll | Damage)
        return replace(command, spend=(*command.spend, HeldDie(self.pool, self.who, self.face)))

    def redraw(self, old: Sequence[Die], dice: dice_sources.Dice) -> list[Die]:
        if self.sides:
            dice.roll(f"{self.who}'s {self.pool}", self.sides)
        return [*old, *dice.rolled]

    def headline(self, number: int) -> str:
        return f"{self.who} spends a {self.pool} die on #{number}."


class Cash(Command, tag="cash"):
    """Spend a held die to clear Stress or gain Hope, or discard it."""

    usage = FEATURES(
        "cash NAME DIE stress|hope|nothing [FACES...]",
        "cash mira rally stress",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    pool: HeldDiceName
    gain: Annotated[
        Literal["stress", "hope", "nothing"], Ask("What the die is spent for.", label="use")
    ]
    on: Annotated[
        Who | None,
        Ask("Give the benefit to an ally.", shape="ALLY", label="ally"),
    ] = None
    face: Face = 0
