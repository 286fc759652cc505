"""Declares the commands for death moves, scars and resurrection."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.attacks import (
    CustomDamage,
    WeaponName,
    custom_damage_remarks,
)
from ledger.games.daggerheart.commands.fields import AdversaryName, CountdownsToTick, RollModifier
from ledger.games.daggerheart.commands.rests import RESTS
from ledger.games.daggerheart.events.death import ScarGained, ScarHealed
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Amount,
    Ask,
    Command,
    Count,
    Counterparts,
    Event,
    Text,
    Who,
    fold,
    hooks,
    tag_of,
)


class DeathMove(Command):
    """A command for a character who has marked their last HP. A player cannot undo it."""

    grave = True
    who: Who


class AvoidDeath(DeathMove, tag="death-avoid"):
    """Avoid Death: fall unconscious, and roll the Hope Die for a scar."""

    usage = RESTS(
        "death NAME avoid [SCAR...] [FACES]",
        "death bram avoid",
        'death bram avoid "a limp" 2',
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.avoid_death,
    )
    mod: RollModifier = 0
    scar: Annotated[Text, Ask("What the scar is, if there is one.")] = ""


class RiskItAll(DeathMove, tag="death-risk"):
    """Risk It All: roll the Duality Dice for life or death."""

    usage = RESTS("death NAME risk [FACES...]", "death bram risk 7,3", by=PLAYERS, rolls=True)


class BlazeOfGlory(DeathMove, tag="death-blaze"):
    """Blaze of Glory: one last action roll, which is a critical success.

    With --at, the action is an attack. Roll its damage afterwards with `damage`.
    """

    usage = RESTS("death NAME blaze [ACTION...]", 'death bram blaze "holds the bridge"', by=PLAYERS)
    action: Annotated[Text, Ask("Their last action.")] = ""
    countdowns: CountdownsToTick = ()
    vs: Annotated[
        AdversaryName | None, Ask("The adversaries to attack.", "--at --vs --attack", "FOE")
    ] = None
    vs_also: Also = ()
    weapon: WeaponName = None
    damage: CustomDamage = ""

    def remarks(self) -> Iterable[str]:
        return custom_damage_remarks(self.damage)


class SplitHopeDie(DeathMove, tag="death-split"):
    """Divide Risk It All's Hope Die between HP and Stress."""

    usage = RESTS("death NAME split [N]", "death bram split --hp 5", by=PLAYERS)
    hp: Annotated[Count | None, Ask("The HP to clear. What is left clears Stress.", "--hp")] = None


class Spare(DeathMove, tag="death-spare"):
    """Clear HP instead of making a death move, as some features allow."""

    usage = RESTS("death NAME spare [N]", "death bram spare")
    hp: Annotated[Amount, Ask("The HP to clear.", "--hp")] = 1


class ScarChange(hooks.HappensOnce):
    """A command that adds or heals a scar. A merge asks the GM if both copies did the same."""

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        scars = (event for event in events if isinstance(event, ScarGained | ScarHealed))
        return [(scar.who, f"{tag_of(scar)} {fold(scar.text)}") for scar in scars]


class AddScar(ScarChange, tag="scar-add"):
    """Give a character a scar, which crosses out a Hope slot."""

    usage = RESTS("scar NAME add [TEXT...]", 'scar mira add "a burned hand"')
    who: Who
    text: Annotated[Text, Ask("What the scar is.")] = ""


class DescribeScar(Command, tag="scar-describe"):
    """Describe the latest scar that has no description, or else the latest scar."""

    usage = RESTS("scar NAME describe TEXT...", 'scar mira describe "a limp"', by=PLAYERS)
    who: Who
    text: Annotated[Text, Ask("What the scar is.")]


class HealScar(ScarChange, hooks.KeepsMeaning, tag="scar-heal"):
    """Heal the scar whose description has these words, or else the latest scar."""

    usage = RESTS("scar NAME heal [TEXT...]", "scar mira heal burned")
    who: Who
    text: Annotated[Text, Ask("Words from the scar's description.")] = ""

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """In a merge, heal the scar that was the latest in the other copy."""
        if not counterparts.is_merge or self.text:
            return self
        scars = then.characters[self.who].scars
        return replace(self, text=scars[-1]) if scars else self


class Resurrect(Command, tag="resurrect"):
    """Return a dead character to life, with their scars."""

    usage = RESTS("resurrect NAME", "resurrect bram")
    who: Who
