"""Declares `use`, and what it becomes when it takes an offer on a roll or on damage."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger import kit
from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import (
    ASK_DAMAGE_TYPE,
    FEATURES,
    CountdownsToTick,
    DamageTypeName,
    SlotCount,
    Taken,
    TargetOrScene,
    Trait,
)
from ledger.games.daggerheart.commands.rolls import NonAttackRoll
from ledger.games.daggerheart.stat_blocks import Beastform, StatBlock
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    Count,
    Die,
    ForTheGM,
    Library,
    Matcher,
    Named,
    Notation,
    Refusal,
    Step,
    Text,
    Who,
    Word,
    dice_sources,
    hooks,
    targets_of,
)


class Use(NonAttackRoll, hooks.UsesLibrary, tag="use"):
    """Use a feature, a card, a potion or an adversary's action, or take an offer.

    It pays the cost, makes any roll, and applies what the ledger knows. Damage then waits for
    `damage`. A spell in a grimoire goes by its own name. Name any targets after the feature.
    """

    at_once = True

    usage = FEATURES(
        "use NAME FEATURE [TARGET] [FACES]",
        "use mira rally",
        "use mira eel broth --dice 3",
        'use mira "harpoon of light" bandits 9,4',
        "use troll sweep party",
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.use,
    )

    who: Annotated[
        TargetOrScene,
        Ask("Who uses it, or scene.", shape="NAME", label="character", title="Who uses it"),
    ]
    feature: Annotated[Text, Named("feature or thing"), Ask("The feature.", shape="FEATURE")]
    times: Annotated[int, Meta(ge=1, le=99), Ask("Use it this many times.", title="Times")] = 1
    also: Also = ()
    way: Annotated[Word, Ask("Which way, if it has several, such as hp or stress.")] = ""
    pay: Annotated[SlotCount, Ask("How much to pay, if the user chooses that.")] = 0
    on: Annotated[Who | None, Ask("Give the benefit to an ally.", shape="ALLY", label="ally")] = (
        None
    )
    trait: Annotated[Trait | None, Ask("The trait to roll or to raise, if there is a choice.")] = (
        None
    )
    damage: Annotated[Notation, Ask("The damage, if not the feature's own.", shape="DICE")] = ""
    type: Annotated[DamageTypeName | None, ASK_DAMAGE_TYPE] = None
    difficulty: Annotated[
        Count | None,
        Ask("The Difficulty of its roll or its reaction rolls, if not its own.", gm=True),
    ] = None
    countdowns: CountdownsToTick = ()
    wait: Annotated[bool, Ask("Leave the reaction rolls to the players.", gm=True)] = False
    announce: Annotated[bool, Ask("Tell the players which feature an adversary uses.", gm=True)] = (
        False
    )
    form: Annotated[
        tuple[Word, ...],
        Meta(max_length=4),
        Ask(
            "The Beastform, and then any forms that it is made from.",
            shape="FORM",
            names="library beastform",
        ),
    ] = ()
    # `with_library` fills in these two.
    printed_form: Beastform | None = None
    summoned: dict[str, StatBlock] = {}

    def with_library(self, library: Library, table: Table) -> Self:
        from ledger.games.daggerheart import use_lines

        return use_lines.with_library(self, library, table)

    @classmethod
    def open_listings(cls, field: str, library: Library, table: Table, who: str) -> Sequence[Any]:
        if field != "form" or who not in table.characters:
            return ()
        from ledger.games.daggerheart import beastforms

        return beastforms.open_to(library, table.characters[who].tier)

    def resolve(self, table: Table, matcher: Matcher) -> Any:
        """Sort the words into a feature and its targets. Some offers give a `TakeOffer` instead."""
        from ledger.games.daggerheart import use_lines

        return use_lines.resolved(self, table, matcher)

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Let a player help anyone, but attack or harm only adversaries."""
        from ledger.games.daggerheart import use_lines

        friends = [name for name in targets_of(self, "vs") if name not in (*table.foes, *own)]
        if friends and self.who in own and use_lines.is_harmful(self, table):
            raise ForTheGM(f"only the GM can turn {self.feature} on {friends[0]}.")
        return super().allowed(table, own)

    def remarks(self) -> Iterable[str]:
        if self.times > 1:
            yield f"The feature was used {self.times} times."
        if self.damage:
            yield f"Its damage was given as {self.damage}."
        yield from super().remarks()

    def public_part(self, table: Table) -> Command | None:
        """Let players see that an adversary used a feature and on whom, but not which feature."""
        public: Any = super().public_part(table)
        if all(name not in table.gm_side for name in targets_of(self)):
            return public  # type: ignore[no-any-return]
        feature = self.feature if self.announce else ""
        secret = {
            "way": "",
            "pay": 0,
            "damage": "",
            "type": None,
            "difficulty": None,
            "summoned": {},
        }
        return replace(public, feature=feature, **secret)  # type: ignore[no-any-return]

    def roller(self, role: str) -> str:
        return "" if role in shorthand.GM_DIE_ROLES else super().roller(role)


class TakeOffer(kit.Reroll, tag="take-offer"):
    """Takes an offer that changes a roll or damage, by deciding that entry again with the offer."""

    usage = None
    replaces_dice = False
    adds_dice = True

    taken: Taken
    entry: int  # the entry of the roll or the damage
    name: Word  # what is taken, as its sentence has it

    def aim(self, steps_back: Iterator[Step]) -> Step:
        step = next((step for step in steps_back if step.n <= self.entry), None)
        if step is None or step.n != self.entry or not hasattr(step.full_command, "use"):
            raise Refusal(f"#{self.entry} cannot take an offer.", "The GM can correct it instead.")
        return step

    def may_aim(self, step: Step, own: Collection[str]) -> bool:
        return self.taken.who in own

    def amended(self, command: Any) -> Command:
        return replace(command, use=(*command.use, self.taken))  # type: ignore[no-any-return]

    def redraw(self, old: Sequence[Die], dice: dice_sources.Dice) -> list[Die]:
        return [*old, *dice.rolled]

    def roller(self, role: str) -> str:
        return self.taken.who

    def headline(self, number: int) -> str:
        verb = "uses" if self.taken.feature else "marks an"
        return f"{self.taken.who} {verb} {self.name} on #{number}."
