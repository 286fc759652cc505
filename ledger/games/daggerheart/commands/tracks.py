"""Tracks, resources and damage."""

from collections.abc import Collection
from typing import Annotated

from ledger.games.daggerheart.commands.fields import (
    Advantage,
    Adversary,
    Disadvantage,
    Mod,
    OnTarget,
    Size,
    Target,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import PLAYERS, Ask, Command, Count, Notation, Section, Who
from ledger.mechanics.tracks import HOLDING, Holding, Times, TrackName, holding

FIGHTS = Section("tracks and fights")


class Mark(OnTarget, tag="mark"):
    """Mark HP, Stress or Armor."""

    usage = FIGHTS("mark TARGET TRACK [N]", "mark mira stress 2", by=PLAYERS)
    track: TrackName
    amount: Times = 1


class Clear(OnTarget, tag="clear"):
    """Clear marked HP, Stress or Armor."""

    usage = FIGHTS("clear TARGET TRACK [N]", "clear mira hp", by=PLAYERS)
    track: TrackName
    amount: Times = 1


class _Holding(Holding):
    pools = {"fear": False}


class Gain(_Holding, tag="gain"):
    """Gain Hope or gold or, with no character named, Fear."""

    usage = FIGHTS(
        f"gain {HOLDING}",
        "gain mira hope",
        "gain fear 2",
        "gain mira bags 3",
        by=PLAYERS,
        shorthand=holding,
    )


class Spend(_Holding, tag="spend"):
    """Spend Hope or gold or, with no character named, Fear."""

    usage = FIGHTS(
        f"spend {HOLDING}", "spend mira hope 3", "spend fear", by=PLAYERS, shorthand=holding
    )


class Lose(_Holding, tag="lose"):
    """Lose Hope or gold, as far as there is any."""

    usage = FIGHTS(f"lose {HOLDING}", "lose mira hope 2", by=PLAYERS, shorthand=holding)


class Attack(Command, tag="attack"):
    """Roll the GM's d20 against a character's Evasion."""

    usage = FIGHTS("attack NAME [FACES...]", "attack mira --by bandit1 --mod 2", rolls=True)
    who: Who
    by: Adversary | None = None
    mod: Mod = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    evasion: Annotated[Count | None, Ask("Their Evasion, if not the sheet's.", "--vs -v")] = None

    def roller(self, role: str) -> str:
        return ""


class Damage(Command, tag="damage"):
    """Deal damage, as a number or as dice, against the target's thresholds."""

    usage = FIGHTS(
        "damage TARGET AMOUNT...",
        "damage bram 16 --armor",
        "damage bandit1 2d8+3",
        by=PLAYERS,
        rolls=True,
    )
    who: Target
    amount: Annotated[Notation, Ask("How much: a number, or dice.")]
    armor: Annotated[Size, Ask("Mark an Armor Slot for 1 HP less.", "-a", counted=True)] = 0
    resist: Annotated[bool, Ask("Halve it first, rounding up.", "-r")] = False
    direct: Annotated[bool, Ask("Armor does nothing against it.")] = False
    reduce: Annotated[Count, Ask("Take N off the damage.")] = 0
    critical: Annotated[bool, Ask("Add the dice's maximum.", "--crit --critical")] = False

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return self.who in own or self.who in table.foes

    def roller(self, role: str) -> str:
        return ""


class UseArmor(Command, tag="armor"):
    """Mark an Armor Slot against the hit just taken."""

    usage = FIGHTS("armor NAME", "armor bram", by=PLAYERS)
    who: Who
