"""Declares the commands for adversaries, and for encounters that the GM stages in advance."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart.commands.attacks import FIGHTS
from ledger.games.daggerheart.commands.fields import (
    ASK_DAMAGE_TYPE,
    Advantage,
    AdversaryName,
    DamageTypeName,
    Disadvantage,
    ExperienceName,
    Immune,
    Resists,
    RollModifier,
    parse_zero_as_none,
)
from ledger.games.daggerheart.stat_blocks import StatBlock
from ledger.games.daggerheart.state import StagedFoes, Table
from ledger.kit import (
    Also,
    Amount,
    Ask,
    BadUsage,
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
    parsing,
    shortened,
)

FOES = Section("adversaries")
EncounterName = Annotated[Word, Named("encounter"), Ask("The encounter.", shape="ENCOUNTER")]


class React(Command, tag="react"):
    """Make a reaction roll for adversaries. Each of them rolls a d20."""

    usage = FIGHTS("react FOE [FACES...]", "react bandits --vs 13", rolls=True)
    who: AdversaryName
    vs: Annotated[Modifier, Ask("The difficulty.", "-v", label="difficulty (--vs)")]
    mod: RollModifier = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    also: Also = ()
    experiences: Annotated[
        tuple[ExperienceName, ...], Ask("Use an Experience, for 1 Fear.", "--experience -x", "NAME")
    ] = ()
    has_a_secret: bool = False  # in the players' copy, which does not name the Experiences

    def public_part(self, table: Table) -> Command | None:
        return replace(self, experiences=(), has_a_secret=True) if self.experiences else self

    def roller(self, role: str) -> str:
        return ""


def _parse_thresholds(word: str) -> tuple[int | None, int | None]:
    """Parse an adversary's thresholds. It may have both, only a Major one, or neither."""
    parts = re.split(parsing.PARTS, word.strip().lower())
    numbers = [None if part == "none" else parsing.whole(part) for part in parts]
    if numbers == [None]:
        return None, None
    if len(numbers) == 2:
        major, severe = numbers
        if major is not None or not severe:
            return major, severe
    raise BadUsage(f"{shortened(word)!r} is not a pair of thresholds, as in 8/15, 4/None or None.")


class AddFoe(hooks.UsesLibrary, hooks.HappensOnce, tag="foe-add"):
    """Bring adversaries into the scene. Players see their names and nothing else.

    The stat block comes from the library, and options override it. With --hp, the library is used
    only if the name is given in full.
    """

    usage = FOES(
        "foe add NAME...",
        "foe add Bandit --count 3 --hp 5 --thresholds 8/14 --difficulty 12",
        "foe add Ogre --hp 8 -t 8/15 --difficulty 13 --attack +1 --damage 1d10+2 --in Ambush",
    )
    name: Annotated[NewName, Ask("What it is called.", names="library adversary", title="Name")]
    count: Annotated[
        int, Meta(ge=1, le=100), Ask("How many to add. Each gets a number.", title="How many")
    ] = 1
    hp: Annotated[Annotated[int, Meta(ge=1, le=999)] | None, Ask("HP slots.")] = None
    stress: Annotated[
        Annotated[int, Meta(ge=0, le=999)] | None, Ask("Stress slots.", read=parse_zero_as_none)
    ] = 0
    thresholds: Annotated[
        tuple[Amount | None, Amount | None] | None,
        Ask(
            "Damage thresholds, as 8/15, 4/None or None.",
            "-t",
            "MAJOR/SEVERE",
            read=_parse_thresholds,
            title="Thresholds",
        ),
    ] = None
    difficulty: Annotated[
        Count | None, Ask("What a roll against it has to reach.", title="Difficulty")
    ] = None
    attack: Annotated[
        Notation, Ask("Its attack modifier, as in +3 or +2d4.", shape="N", title="Attack modifier")
    ] = ""
    damage: Annotated[Notation, Ask("Its damage, as in 1d8+3.", shape="DICE", title="Damage")] = ""
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    role: Annotated[Word | None, Named("role"), Ask("Its role; standard by default.")] = None
    minion: Annotated[
        Count,
        Ask(
            "It is a Minion: every N damage defeats one more.",
            title="For a Minion, the damage that fells one more",
        ),
    ] = 0
    horde: Annotated[
        Notation,
        Ask("It is a Horde, with this damage at half HP.", shape="DICE"),
    ] = ""
    momentum: Annotated[bool, Ask("The GM gains a Fear when it hits.")] = False
    resists: Resists = ()
    immune: Immune = ()
    called: Annotated[NewName | None, Ask("Another name for it in play.", "--as", "NAME")] = None
    encounter: Annotated[
        NewName | None,
        Ask(
            "Stage it in secret for a later encounter.",
            "--in",
            "ENCOUNTER",
            names="encounter",
            title="Stage it in secret, under this encounter's name",
        ),
    ] = None
    block: StatBlock | None = None  # the library's stat block, which `with_library` fills in

    def with_library(self, library: Library, table: Table) -> Self:
        if self.block:
            return self
        if self.hp or (self.minion and self.difficulty):
            # The numbers were typed in, so only the library's exact name counts as a match.
            listing = library.get("adversary", self.name)
        else:
            listing = library.find(self.name, "adversary")
        if listing is None:
            return self
        tactics = replace(listing.numbers.tactics, name=listing.name)
        return replace(self, name=listing.name, block=replace(listing.numbers, tactics=tactics))

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Have a merge ask the GM if both copies staged the same adversaries for an encounter."""
        if not self.encounter:
            return []
        staging = (self.encounter, self.called or self.name, self.count)
        return [("", fold(f"staged {staging}"))]

    def public_part(self, table: Table) -> Command | None:
        if self.encounter:
            return None
        return AddFoe(self.called or self.name, self.count)


class RemoveFoe(Command, tag="foe-remove"):
    """Take adversaries out of the scene."""

    usage = FOES("foe remove FOE", "foe remove bandit2")
    who: AdversaryName
    also: Also = ()


class ClearFoes(Command, tag="foe-clear"):
    """End the scene: all adversaries leave."""

    usage = FOES("foe clear")


class OnEncounter(hooks.KeepsMeaning, hooks.HappensOnce, kw_only=True):
    """A command that acts on the adversaries who are staged for an encounter."""

    # A merge fills this in with the adversaries that the command acted on in the other copy. If it
    # is empty, the command acts on all of them.
    only: tuple[StagedFoes, ...] = ()

    def as_meant(self, then: Table, now: Table, counterparts: Counterparts) -> Self:
        """Limit a merged command to the adversaries that were staged in the other copy."""
        encounter = getattr(self, "encounter", "")
        staged_then = then.encounters.get(encounter, ())
        if not counterparts.is_merge or self.only or staged_then == now.encounters.get(encounter):
            return self
        foe_name = getattr(self, "name", None)
        only = tuple(staged for staged in staged_then if foe_name in (None, staged.name))
        return replace(self, only=only)

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Have a merge ask the GM if both copies started or removed an encounter of this name.

        After one copy has used the encounter up, the same name may hold new adversaries there.
        """
        encounter = getattr(self, "encounter", "")
        return [("", fold(f"encounter {encounter}"))]

    def chosen_indexes(self, staged: Sequence[StagedFoes]) -> list[int]:
        """Return the indexes in `staged` of the adversaries that this command acts on."""
        if not self.only:
            return list(range(len(staged)))
        chosen: list[int] = []
        for wanted in self.only:
            # A correction may have changed the secret numbers, so the same name and count will do.
            similar = [
                index
                for index, foes in enumerate(staged)
                if index not in chosen and (foes.name, foes.count) == (wanted.name, wanted.count)
            ]
            identical = [index for index in similar if staged[index] == wanted]
            if identical:
                chosen.append(identical[0])
            elif similar:
                chosen.append(similar[0])
        if not chosen:
            raise Refusal("none of the adversaries that the other copy staged is staged here.")
        return sorted(chosen)


class StartEncounter(OnEncounter, tag="encounter-start"):
    """Bring a staged encounter's adversaries into the scene. The encounter's name stays secret."""

    usage = FOES("encounter start ENCOUNTER...", "encounter start ambush")
    encounter: EncounterName

    def public_part(self, table: Table) -> Command | None:
        return StartEncounter("")


class RemoveEncounter(OnEncounter, tag="encounter-remove"):
    """Remove a staged encounter, or one kind of adversary from it."""

    usage = FOES("encounter remove ENCOUNTER [FOE...]", "encounter remove ambush")
    encounter: EncounterName
    name: Annotated[
        Word | None, Named("staged adversary"), Ask("Remove only this adversary.", shape="FOE")
    ] = None

    def public_part(self, table: Table) -> Command | None:
        return None


class CountStaged(Command, tag="encounter-count"):
    """Change how many of one adversary are staged for an encounter."""

    usage = FOES("encounter count ENCOUNTER FOE N", "encounter count ambush ogre 2")
    encounter: EncounterName
    name: Annotated[Word, Named("staged adversary"), Ask("The adversary.", shape="FOE")]
    count: Annotated[Amount, Ask("How many there are to be.", read=parsing.unsigned)]

    def public_part(self, table: Table) -> Command | None:
        return None


class RenameEncounter(Command, tag="encounter-rename"):
    """Give a staged encounter another name."""

    usage = FOES("encounter rename ENCOUNTER NAME...", "encounter rename ambush Night Raid")
    encounter: EncounterName
    name: Annotated[NewName, Ask("Its new name.")]

    def public_part(self, table: Table) -> Command | None:
        return None
