"""Attacks."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import (
    TYPE,
    Advantage,
    Anyone,
    Disadvantage,
    Mod,
    Size,
    Toward,
    Trait,
    TypeName,
)
from ledger.games.daggerheart.commands.rolls import Throw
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
        "A weapon, a card, spell or unarmed; by default the primary weapon.", "--with -w", "WEAPON"
    ),
]
OwnDamage = Annotated[
    Notation, Ask("Its damage, if not the usual. d8 is one for each Proficiency.", shape="DICE")
]
GM_DICE = ("attack", "attack modifier")


def given_damage(damage: str) -> list[str]:
    return [f"Its damage was given as {damage}."] if damage else []


class Attack(Throw, hooks.FillsFromSeat, tag="attack"):
    """Attack one target or several. A hit leaves damage owed, which `damage` rolls.

    By a character it is an action roll, and by an adversary the GM's d20.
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
    who: Anyone
    by: Annotated[Attacker | None, Ask("Who attacks.", shape="NAME", label="attacker")] = None
    mod: Mod = 0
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
    damage: OwnDamage = ""
    type: Annotated[TypeName | None, TYPE] = None
    fear: Annotated[Size, Ask("Spend this much Fear first.", gm=True)] = 0
    countdowns: Toward = ()
    also: Also = ()
    # The attacker's stat block counts. It never did before there were any.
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
        other_side = table.standing if attack.by in table.characters else table.characters
        attack = matcher.match(attack, prefer=other_side).with_held_dice_matched(table)
        has_block = attack.by in table.foes and table.foes[attack.by].numbers is not None
        return replace(attack, from_block=has_block)

    def _with_attacker_matched(self, table: Table) -> Self:
        """Prefer an attacker on the other side from the target. An owner rolls for a companion."""
        if not self.by:
            return self
        first = self.who.partition(",")[0]
        at_the_party = names.meanings(first, table.characters) or same_as(first, ["party"])
        side = table.standing if at_the_party else (*table.characters, *table.companions)
        by = targets.preferred(self.by, side, table.everyone, "character or adversary")
        if by in table.companions:
            return replace(self, by=table.companions[by].owner, weapon=by)
        return replace(self, by=by)

    def remarks(self) -> Iterable[str]:
        if self.evasion is not None:
            yield f"It was against {self.evasion}, in place of the target's own number."
        yield from given_damage(self.damage)
        yield from super().remarks()

    def roller(self, role: str) -> str:
        return "" if role in GM_DICE else super().roller(role)
