"""Adversaries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.attacks import FIGHTS
from ledger.games.daggerheart.commands.fields import (
    TYPE,
    Advantage,
    Adversary,
    Disadvantage,
    Immune,
    Mod,
    Resists,
    TypeName,
)
from ledger.games.daggerheart.stat_blocks import StatBlock
from ledger.games.daggerheart.state import Staged, Table
from ledger.kit import (
    Also,
    Amount,
    Ask,
    Command,
    Count,
    Counterparts,
    Event,
    Library,
    Modifier,
    Named,
    NewName,
    Notation,
    Refusal,
    Section,
    Word,
    fold,
    hooks,
)

FOES = Section("adversaries")
Encounter = Annotated[Word, Named("encounter"), Ask("The encounter.", shape="ENCOUNTER")]


class React(Command, tag="react"):
    """Make a reaction roll for adversaries: a d20 each."""

    usage = FIGHTS("react FOE [FACES...]", "react bandits --vs 13", rolls=True)
    who: Adversary
    vs: Annotated[Modifier, Ask("The difficulty.", "-v", label="difficulty (--vs)")]
    mod: Mod = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    also: Also = ()

    def roller(self, role: str) -> str:
        return ""


class AddFoe(hooks.UsesLibrary, hooks.HappensOnce, tag="foe-add"):
    """Bring adversaries into the scene. Players see their names and nothing else.

    The stat block comes from the library, and options override it. With --hp, only a whole name
    uses the library.
    """

    usage = FOES(
        "foe add NAME...",
        "foe add Bandit --count 3 --hp 5 --thresholds 8/14 --difficulty 12",
        "foe add Ogre --hp 8 -t 8/15 --difficulty 13 --attack +1 --damage 1d10+2 --in Ambush",
    )
    name: Annotated[NewName, Ask("What it is called.", names="library adversary")]
    count: Annotated[int, Meta(ge=1, le=100), Ask("How many; they are numbered.")] = 1
    hp: Annotated[Annotated[int, Meta(ge=1, le=999)] | None, Ask("HP slots.")] = None
    stress: Annotated[
        Annotated[int, Meta(ge=0, le=999)] | None, Ask("Stress slots.", read=shorthand.own_number)
    ] = 0
    thresholds: Annotated[
        tuple[Amount | None, Amount | None] | None,
        Ask(
            "Damage thresholds, as 8/15, 4/None or None.",
            "-t",
            "MAJOR/SEVERE",
            read=shorthand.limits,
        ),
    ] = None
    difficulty: Annotated[Count | None, Ask("What a roll against it has to reach.")] = None
    attack: Annotated[Notation, Ask("Its attack modifier, as in +3 or +2d4.", shape="N")] = ""
    damage: Annotated[Notation, Ask("Its damage, as in 1d8+3.", shape="DICE")] = ""
    type: Annotated[TypeName | None, TYPE] = None
    role: Annotated[Word | None, Named("role"), Ask("Its role; standard by default.")] = None
    minion: Annotated[Count, Ask("It is a Minion: one more falls for each N damage.")] = 0
    horde: Annotated[Notation, Ask("It is a Horde, with this damage at half HP.", shape="DICE")] = (
        ""
    )
    momentum: Annotated[bool, Ask("The GM gains a Fear when it hits.")] = False
    resists: Resists = ()
    immune: Immune = ()
    called: Annotated[NewName | None, Ask("Another name for it in play.", "--as", "NAME")] = None
    encounter: Annotated[
        NewName | None,
        Ask("Stage it in secret, for later.", "--in", "ENCOUNTER", names="encounter"),
    ] = None
    block: StatBlock | None = None

    def with_library(self, library: Library, table: Table) -> Self:
        if self.block:
            return self
        by_hand = self.hp or (self.minion and self.difficulty)
        found = (
            library.get("adversary", self.name) if by_hand else library.find(self.name, "adversary")
        )
        if found is None:
            return self
        block = replace(found.numbers, tactics=replace(found.numbers.tactics, name=found.name))
        return replace(self, name=found.name, block=block)

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        staging = self.encounter, self.called or self.name, self.count
        return [("", fold(f"staged {staging}"))] if self.encounter else []

    def public_part(self, table: Table) -> Command | None:
        return None if self.encounter else AddFoe(self.called or self.name, self.count)


class RemoveFoe(Command, tag="foe-remove"):
    """Take adversaries out of the scene."""

    usage = FOES("foe remove FOE", "foe remove bandit2")
    who: Adversary
    also: Also = ()


class ClearFoes(Command, tag="foe-clear"):
    """End the scene: all adversaries leave."""

    usage = FOES("foe clear")


class OnEncounter(hooks.KeepsMeaning, hooks.HappensOnce, kw_only=True):
    only: tuple[Staged, ...] = ()  # filled in by a merge: all that was staged in the other copy

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Keep a merged command to the adversaries that were staged in the other copy."""
        name = getattr(self, "encounter", "")
        staged = then.encounters.get(name, ())
        if not counterparts.is_merge or self.only or staged == now.encounters.get(name):
            return self
        kind = getattr(self, "name", None)
        return replace(self, only=tuple(one for one in staged if kind in (None, one.name)))

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Once one copy has used an encounter up, the same name may hold new adversaries."""
        return [("", fold(f"encounter {getattr(self, 'encounter', '')}"))]

    def meant(self, staged: Sequence[Staged]) -> list[int]:
        """The places, among those who are staged, of the ones that this is about."""
        if not self.only:
            return list(range(len(staged)))
        places: list[int] = []
        for wanted in self.only:
            free = [at for at in range(len(staged)) if at not in places]
            # Its numbers may have been corrected, but not what the players would see of it.
            alike = [at for at in free if replace(staged[at], numbers=wanted.numbers) == wanted]
            places += [at for at in alike if staged[at] == wanted][:1] or alike[:1]
        if not places:
            raise Refusal("none of those who were staged for it there is staged here.")
        return sorted(places)


class StartEncounter(OnEncounter, tag="encounter-start"):
    """Bring in all who were staged for an encounter. Its name stays secret."""

    usage = FOES("encounter start ENCOUNTER...", "encounter start ambush")
    encounter: Encounter

    def public_part(self, table: Table) -> Command | None:
        return StartEncounter("")


class RemoveEncounter(OnEncounter, tag="encounter-remove"):
    """Drop a staged encounter, or one kind of adversary from it."""

    usage = FOES("encounter remove ENCOUNTER [FOE...]", "encounter remove ambush")
    encounter: Encounter
    name: Annotated[Word | None, Named("staged adversary"), Ask("Only this one.", shape="FOE")] = (
        None
    )

    def public_part(self, table: Table) -> Command | None:
        return None
