"""Declares the `attack` command, for both characters and adversaries."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import (
    ASK_DAMAGE_TYPE,
    Advantage,
    AnyTarget,
    CountdownsToTick,
    DamageTypeName,
    Disadvantage,
    RollModifier,
    SlotCount,
    Trait,
)
from ledger.games.daggerheart.commands.rolls import DualityRoll
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Count,
    Matcher,
    Named,
    Notation,
    Section,
    Word,
    hooks,
    names,
    same_as,
    targets,
)

FIGHTS = Section("fights")
Attacker = Annotated[Word, Named("target")]
WeaponName = Annotated[
    Word | None,
    Named("weapon"),
    Ask(
        "A weapon, a card, spell or unarmed; by default the primary weapon.",
        "--with -w",
        "WEAPON",
        title="With",
    ),
]
CustomDamage = Annotated[
    Notation,
    Ask(
        "The damage, if not the usual. d8 means one d8 for each Proficiency.",
        shape="DICE",
        title="Other damage",
    ),
]


def custom_damage_remarks(damage: str) -> list[str]:
    """Return the remark for an attack whose damage was typed in, if it was."""
    return [f"The attack's damage was given as {damage}."] if damage else []


class Attack(DualityRoll, hooks.FillsFromSeat, tag="attack"):
    """Attack one target or several. After a hit, roll its damage with `damage`.

    A character makes an action roll. For an adversary, the GM rolls a d20.
    """

    at_once = True
    usage = FIGHTS(
        "attack TARGET [TRAIT] [FACES] [RESULT]",
        "attack bandit1 --by mira",
        "attack bandits 9,4 --by mira --with spell --damage d8+2",
        "attack mira,bram --by bandit1 --fear 1",
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.attack,
    )
    who: AnyTarget
    by: Annotated[Attacker | None, Ask("Who attacks.", shape="NAME", label="attacker")] = None
    mod: RollModifier = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    evasion: Annotated[
        Count | None,
        Ask(
            "The Evasion or Difficulty, if not the target's own.",
            "--vs -v",
            label="number to hit",
            gm=True,
        ),
    ] = None
    weapon: WeaponName = None
    trait: Trait | None = None
    damage: CustomDamage = ""
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    fear: Annotated[SlotCount, Ask("Spend this much Fear first.", gm=True)] = 0
    countdowns: CountdownsToTick = ()
    also: Also = ()
    # Whether to use the attacking adversary's stat block, which `resolve` fills in. It is False in
    # entries from before adversaries had stat blocks, so that those are still decided the same way.
    from_block: bool = False

    @property
    def actor(self) -> str:
        return self.by or ""

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return super().allowed(table, own) and self.who in table.foes

    def from_seat(self, table: Table, own: Collection[str]) -> Self:
        return self if self.by else replace(self, by=next(iter(own)))

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        attack = self._with_attacker_matched(table)
        other_side = table.undefeated_foes if attack.by in table.characters else table.characters
        attack = matcher.match(attack, prefer=other_side).with_dice_and_offers_matched(table)
        return replace(attack, from_block=attack.by in table.foes)

    def _with_attacker_matched(self, table: Table) -> Self:
        """Match the attacker's name, and prefer someone on the other side from the target.

        A companion's attack is stored as its owner's, with the companion as the weapon.
        """
        if not self.by:
            return self
        first_target = self.who.partition(",")[0]
        if names.abbreviation_matches(first_target, table.characters) or same_as(
            first_target, ["party"]
        ):
            likely = table.undefeated_foes
        else:
            likely = [*table.characters, *table.companions]
        attacker = targets.preferred(self.by, likely, table.everyone, "character or adversary")
        if attacker in table.companions:
            return replace(self, by=table.companions[attacker].owner, weapon=attacker)
        return replace(self, by=attacker)

    def remarks(self) -> Iterable[str]:
        if self.evasion is not None:
            yield f"The attack was against {self.evasion}, in place of the target's own number."
        yield from custom_damage_remarks(self.damage)
        yield from super().remarks()

    def roller(self, role: str) -> str:
        return "" if role in shorthand.GM_DIE_ROLES else super().roller(role)
