"""Declares the commands for features, effects, domain cards, and things that are counted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import advancement, shorthand
from ledger.games.daggerheart.character import CONDITIONS, HIDDEN
from ledger.games.daggerheart.commands.fields import (
    FEATURES,
    AnyTarget,
    Bonus,
    CardToVault,
    Immune,
    NewCardName,
    OnTarget,
    RecallCost,
    Resists,
    SlotCount,
    Target,
    Trait,
    with_printed_card,
)
from ledger.games.daggerheart.stat_blocks import Loot, PrintedCard
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    ForTheGM,
    Library,
    Matcher,
    Modifier,
    Named,
    NewName,
    Notation,
    Who,
    Word,
    characters,
    hooks,
    names,
    parsing,
    same_as,
    targets_of,
)

PERIOD_SHAPE = "scene|rest|long-rest|session"
FeatureName = Annotated[Word, Named("feature"), Ask("The feature.", shape="FEATURE")]
CardName = Annotated[Word, Named("card"), Ask("The card.", shape="CARD")]
Period = Annotated[Word, Named("period")]
FeatureOwner = Annotated[
    Target, Ask("The character or adversary.", shape="NAME", label="character")
]


class AddFeature(OnTarget, tag="feature-add"):
    """Give someone a feature that has a cost, limited uses, or both."""

    usage = FEATURES(
        "feature add NAME FEATURE",
        "feature add mira Rally --per session",
        "feature add mira Dodge --hope 3",
        by=PLAYERS,
    )
    who: FeatureOwner
    name: Annotated[NewName, Ask("What it is called.", shape="FEATURE", title="Name")]
    per: Annotated[
        Period | None, Ask("When it refreshes.", shape=PERIOD_SHAPE, label="period (--per)")
    ] = None
    uses: Annotated[int, Meta(ge=1, le=99), Ask("How many uses; 1 by default.")] = 1
    hope: Annotated[SlotCount, Ask("The Hope that it costs.")] = 0
    stress: Annotated[SlotCount, Ask("The Stress that it costs.")] = 0
    fear: Annotated[SlotCount, Ask("The Fear that it costs, for an adversary.")] = 0
    also: Also = ()


class RemoveFeature(OnTarget, tag="feature-remove"):
    """Take a feature away."""

    usage = FEATURES("feature remove NAME FEATURE", "feature remove mira rally", by=PLAYERS)
    who: FeatureOwner
    feature: FeatureName
    also: Also = ()


class RefreshSession(Command, tag="session-refresh"):
    """Refresh per-session features without ending the session, as during a break."""

    usage = FEATURES("session refresh")


def _parse_number_or_dice(word: str) -> int | str:
    return word.strip().removeprefix("+") if "d" in word.lower() else parsing.whole(word)


class AddEffect(OnTarget, tag="effect-add"):
    """Put an effect or a condition on someone. Its bonuses apply until it ends.

    On an adversary, Vulnerable, Hidden and Restrained are public, and other effects are secret.
    """

    usage = FEATURES(
        "effect add TARGET EFFECT",
        "effect add mira Dodge --evasion +2 --until rest",
        "effect add bandit1 Vulnerable",
        by=PLAYERS,
    )
    who: AnyTarget
    name: Annotated[
        NewName, Ask("What it is called.", shape="EFFECT", names="condition", title="Name")
    ]
    until: Annotated[
        Annotated[Word, Named("ending")] | None,
        Ask(
            "When it ends by itself.",
            "-u",
            "WHEN",
            typing="Give scene, rest, long-rest, session, next-roll, attacked, hit or hurt.",
        ),
    ] = None
    evasion: Annotated[
        Bonus, Ask("Add to Evasion, or to Difficulty.", "--evasion --difficulty")
    ] = 0
    thresholds: Annotated[
        tuple[Bonus, Bonus] | None, Ask("Add to the thresholds.", "-t", "MAJOR/SEVERE")
    ] = None
    armor: Annotated[Bonus, Ask("Add to Armor Score.", "--armor --score")] = 0
    traits: Annotated[
        dict[Trait, Bonus],
        Ask("Add to a trait, as in agility=+1.", "--trait", title="Add to traits"),
    ] = {}
    attack: Annotated[Bonus, Ask("Add to attack rolls.")] = 0
    damage: Annotated[
        Bonus | Notation,
        Ask("Add a number or dice to damage rolls.", shape="N|DICE", read=_parse_number_or_dice),
    ] = 0
    proficiency: Annotated[Bonus, Ask("Add to Proficiency.")] = 0
    resists: Resists = ()
    immune: Immune = ()
    secret: Annotated[
        bool, Ask("Keep an adversary's condition secret. It changes no dice.", "-s")
    ] = False
    also: Also = ()
    # `resolve` fills in these two.
    public: bool = False  # it is a condition on an adversary, and the players can see it
    unveils: bool = False  # it replaces a secret condition of the same name
    advantage: Annotated[bool, Ask("Their rolls have advantage.", "--adv --advantage")] = False
    disadvantage: Annotated[bool, Ask("Their rolls have disadvantage.", "--dis --disadvantage")] = (
        False
    )
    bonus: Annotated[Notation, Ask("Add dice or a number to their rolls.", "-b", "DICE")] = ""
    less: Annotated[SlotCount, Ask("Damage marks this many fewer of their HP.")] = 0

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Give a condition its full name, and record whether it is public on an adversary."""
        effect = super().resolve(table, matcher)
        condition = _condition_named(effect.name)
        if condition is None:
            return replace(effect, public=False, unveils=False)
        foes = [table.foes[name] for name in targets_of(effect) if name in table.foes]
        public = bool(foes) and not effect.secret
        # The players' view has no secret effects, so a player's command never replaces one.
        has_it_in_secret = any(
            foe.numbers and same_as(condition, foe.numbers.effects) for foe in foes
        )
        return replace(effect, name=condition, public=public, unveils=public and has_it_in_secret)

    def public_part(self, table: Table) -> Command | None:
        return self if self.public else super().public_part(table)

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        return super().allowed(table, own) or (self.public and self.who in table.foes)


def _condition_named(typed: str) -> str | None:
    """Return the condition that an effect's name means, if it means one.

    Four or more lower-case letters, such as "vuln", may be a prefix. Any other name must be whole.
    """
    if typed.islower() and len(typed) > 3:
        return next(iter(names.prefix_matches(typed, CONDITIONS)), None)
    return same_as(typed, CONDITIONS)


class EndEffect(OnTarget, tag="effect-end"):
    """End an effect."""

    usage = FEATURES("effect end TARGET EFFECT", "effect end mira blessed", by=PLAYERS)
    who: AnyTarget
    effect: Annotated[Word, Named("effect"), Ask("The effect.")]
    also: Also = ()

    def public_part(self, table: Table) -> Command | None:
        foe = table.foes.get(self.who)
        is_secret = foe and self.effect not in foe.conditions
        return None if is_secret else self

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        if self.who in table.foes and same_as(self.effect, [HIDDEN]):
            raise ForTheGM(f"only the GM can end Hidden on {self.who}.")
        return super().allowed(table, own) or self.who in table.foes


class AddCard(hooks.UsesLibrary, tag="card-add"):
    """Add a domain card to the loadout or, if that is full, to the vault.

    Its recall cost and any bonus come from the library. A card that is not there needs --recall.
    """

    usage = FEATURES("card add NAME CARD...", "card add mira Gust --recall 1", by=PLAYERS)
    who: Who
    name: NewCardName
    recall: RecallCost = 0
    outgoing: CardToVault = None
    printed: PrintedCard | None = None  # from `with_library`

    def with_library(self, library: Library, table: Table) -> Self:
        return with_printed_card(self, library)

    @classmethod
    def open_listings(cls, field: str, library: Library, table: Table, who: str) -> Sequence[Any]:
        character = table.characters.get(who)
        if field != "name" or not (character and character.build.classes):
            return ()
        cards = (card for card in library.listings("card") if card.name not in character.cards)
        return [card for card in cards if advancement.may_take_card(character, card.numbers)]


class SwapCard(Command, tag="card-swap"):
    """Recall a card from the vault. Outside a rest, this marks Stress."""

    usage = FEATURES("card swap NAME IN [OUT]", "card swap mira frost gust", by=PLAYERS)
    who: Who
    incoming: Annotated[CardName, Ask("The card to recall.", shape="IN", label="incoming card")]
    outgoing: Annotated[CardName | None, Ask("The card to put in the vault.", shape="OUT")] = None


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


class KeepCount(hooks.UsesLibrary, tag="count"):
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
    relative: Annotated[bool, Ask("Add the number to the count, as a sign does.")] = False
    also: Also = ()
    printed: Loot | None = None  # from `with_library`, if this is the whole name of some loot

    def with_library(self, library: Library, table: Table) -> Self:
        if self.printed or self.amount <= 0:
            return self
        listing = library.get("consumable", self.thing) or library.get("item", self.thing)
        return replace(self, printed=listing.numbers) if listing else self

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        count = matcher.match(self)
        if not count.relative:
            characters.require_no_abbreviation(
                table.characters[count.who].counts, [count.thing], "count"
            )
        return count
