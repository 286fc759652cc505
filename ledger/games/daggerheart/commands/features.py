"""Features, effects, domain cards and tokens."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.character import CONDITIONS, HIDDEN
from ledger.games.daggerheart.commands.fields import (
    Bonus,
    Immune,
    OnTarget,
    Resists,
    Size,
    Target,
    Trait,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    ForTheGM,
    Give,
    Library,
    Matcher,
    Modifier,
    Named,
    NewName,
    Refusal,
    Section,
    Suggest,
    Who,
    Word,
    characters,
    hooks,
    names,
    same_as,
    shortened,
    targets_of,
)

FEATURES = Section("features and cards")
PERIODS = "rest|long-rest|session"
FeatureName = Annotated[Word, Named("feature"), Ask("The feature.", shape="FEATURE")]
CardName = Annotated[Word, Named("card"), Ask("The card.", shape="CARD")]
Period = Annotated[Word, Named("period")]
Holder = Annotated[Target, Ask("The character or adversary.", shape="NAME", label="character")]


class AddFeature(OnTarget, tag="feature-add"):
    """Give someone a feature that has a cost, limited uses, or both."""

    usage = FEATURES(
        "feature add NAME FEATURE",
        "feature add mira Rally --per session",
        "feature add mira Dodge --hope 3",
        by=PLAYERS,
    )
    who: Holder
    name: Annotated[NewName, Ask("What it is called.", shape="FEATURE")]
    per: Annotated[Period | None, Ask("When it refreshes.", "", PERIODS, "period (--per)")] = None
    uses: Annotated[int, Meta(ge=1, le=99), Ask("How many uses; 1 by default.")] = 1
    hope: Annotated[Size, Ask("The Hope that it costs.")] = 0
    stress: Annotated[Size, Ask("The Stress that it costs.")] = 0
    fear: Annotated[Size, Ask("The Fear that an adversary's costs.")] = 0
    also: Also = ()


class RemoveFeature(OnTarget, tag="feature-remove"):
    """Take a feature away."""

    usage = FEATURES("feature remove NAME FEATURE", "feature remove mira rally", by=PLAYERS)
    who: Holder
    feature: FeatureName
    also: Also = ()


class Use(OnTarget, tag="use"):
    """Use a feature, and pay what it costs."""

    usage = FEATURES("use NAME FEATURE...", "use mira rally", by=PLAYERS)
    who: Holder
    feature: FeatureName
    times: Annotated[int, Meta(ge=1, le=99), Ask("Use it this many times.")] = 1
    also: Also = ()

    def remarks(self) -> Iterable[str]:
        return [f"It was used {self.times} times."] if self.times > 1 else []

    def public_part(self, table: Table) -> Command | None:
        return replace(self, feature="") if set(targets_of(self)) & set(table.foes) else self


class RefreshSession(Command, tag="session-refresh"):
    """Refresh per-session features, in a long session's break."""

    usage = FEATURES("session refresh")


class AddEffect(OnTarget, tag="effect-add"):
    """Put an effect or a condition on someone. Its numbers count until it ends.

    On an adversary, Vulnerable, Hidden and Restrained are public, and all else is secret.
    """

    usage = FEATURES(
        "effect add TARGET EFFECT",
        "effect add mira Dodge --evasion +2 --until rest",
        "effect add bandit1 Vulnerable",
        by=PLAYERS,
    )
    name: Annotated[NewName, Ask("What it is called.", shape="EFFECT", names="condition")]
    until: Annotated[Period | None, Ask("When it ends by itself.", "-u", PERIODS)] = None
    evasion: Annotated[
        Bonus, Ask("Add to Evasion, or to Difficulty.", "--evasion --difficulty")
    ] = 0
    thresholds: Annotated[
        tuple[Bonus, Bonus] | None, Ask("Add to the thresholds.", "-t", "MAJOR/SEVERE")
    ] = None
    armor: Annotated[Bonus, Ask("Add to Armor Score.", "--armor --score")] = 0
    traits: Annotated[dict[Trait, Bonus], Ask("Add to a trait, as in agility=+1.", "--trait")] = {}
    attack: Annotated[Bonus, Ask("Add to attack rolls.")] = 0
    damage: Annotated[Bonus, Ask("Add to damage rolls.")] = 0
    proficiency: Annotated[Bonus, Ask("Add to Proficiency.")] = 0
    resists: Resists = ()
    immune: Immune = ()
    secret: Annotated[
        bool, Ask("Keep an adversary's condition secret. It changes no dice.", "-s")
    ] = False
    also: Also = ()
    public: bool = False  # filled in by the ledger: a condition that is in the open on an adversary
    unveils: bool = False  # filled in for the GM: it takes the place of a secret one of its name

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        return super().resolve(table, matcher)._as_condition(table)

    def _as_condition(self, table: Table) -> Self:
        """Give a condition its full name, and note whether it is public on an adversary."""
        is_stub = self.name.islower() and len(self.name) > 3
        found = (
            names.candidates(self.name, CONDITIONS) if is_stub else [same_as(self.name, CONDITIONS)]
        )
        condition = next(iter(found), None)
        on_a_foe = any(name in table.foes for name in targets_of(self))
        public = bool(condition and on_a_foe and not self.secret)
        # A seat's view has no secret effects, so a player never ends one.
        secrets = (table.foes[name].numbers for name in targets_of(self) if name in table.foes)
        unveils = public and any(
            known and same_as(condition or "", known.effects) for known in secrets
        )
        return replace(self, name=condition or self.name, public=public, unveils=unveils)

    def public_part(self, table: Table) -> Command | None:
        return self if self.public else super().public_part(table)

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return self.who in own or (self.public and self.who in table.foes)


class EndEffect(OnTarget, tag="effect-end"):
    """End an effect."""

    usage = FEATURES("effect end TARGET EFFECT", "effect end mira blessed", by=PLAYERS)
    effect: Annotated[Word, Named("effect"), Ask("The effect.")]
    also: Also = ()

    def public_part(self, table: Table) -> Command | None:
        foe = table.foes.get(self.who)
        return None if foe and self.effect not in foe.conditions else self

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if self.who in table.foes and same_as(self.effect, [HIDDEN]):
            raise ForTheGM(f"whether {self.who} is found is for the GM.")
        return self.who in own or self.who in table.foes


class AddCard(hooks.UsesLibrary, tag="card-add"):
    """Add a domain card to the loadout or, if that is full, to the vault.

    Its recall cost comes from the library. A card that is not there needs --recall.
    """

    usage = FEATURES("card add NAME CARD...", "card add mira Gust --recall 1", by=PLAYERS)
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="CARD", names="library card")]
    recall: Annotated[Size | None, Ask("Its recall cost.", read=shorthand.own_number)] = 0

    def with_library(self, library: Library, table: Table) -> Self:
        by_hand = self.recall != 0
        found = library.get("card", self.name) if by_hand else library.find(self.name, "card")
        if found is None and not by_hand and (cards := library.names("card")):
            raise Refusal(
                f"the library has no card called {shortened(self.name)!r}.",
                *(
                    Suggest(AddCard, f"If you mean {name}", who=self.who, name=name)
                    for name in names.close_to(self.name, cards)
                ),
                "Add one card at a time." if "," in self.name else "",
                Give(self, "recall", why="for a card of your own"),
            )
        if found is None:
            return self
        return replace(
            self, name=found.name, recall=self.recall if by_hand else found.numbers.recall
        )


class SwapCard(Command, tag="card-swap"):
    """Recall a card from the vault. Outside a rest, this marks Stress."""

    usage = FEATURES("card swap NAME IN [OUT]", "card swap mira frost gust", by=PLAYERS)
    who: Who
    incoming: Annotated[CardName, Ask("The card to recall.", "", "IN", "incoming card")]
    outgoing: Annotated[CardName | None, Ask("The card that makes room.", shape="OUT")] = None


class VaultCard(Command, tag="card-vault"):
    """Move a card to the vault, at no cost."""

    usage = FEATURES("card vault NAME CARD", "card vault mira gust", by=PLAYERS)
    who: Who
    card: CardName


class RemoveCard(Command, tag="card-remove"):
    """Take a domain card away."""

    usage = FEATURES("card remove NAME CARD", "card remove mira gust", by=PLAYERS)
    who: Who
    card: CardName


class KeepCount(Command, tag="count"):
    """Keep count of tokens, potions or anything else: N sets it, +N and -N change it."""

    usage = FEATURES(
        "count NAME THING N",
        "count mira potions 3",
        "count mira potions -1",
        by=PLAYERS,
        shorthand=shorthand.count,
    )
    who: Who
    thing: Annotated[NewName, Ask("What is counted.", names="thing")]
    amount: Annotated[Modifier, Ask("How many.")]
    relative: Annotated[bool, Ask("The number is a change, as when it has a sign.")] = False
    also: Also = ()

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        count = matcher.match(self)
        if not count.relative:
            characters.require_no_stub(table.characters[count.who].counts, [count.thing], "count")
        return count
