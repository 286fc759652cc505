"""Features, effects, domain cards and tokens."""

from typing import Annotated

from msgspec import Meta

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import OnTarget, Size
from ledger.kit import PLAYERS, Ask, Command, Modifier, Named, NewName, Section, Who, Word

FEATURES = Section("features and cards")
PERIODS = "rest|long-rest|session"
FeatureName = Annotated[Word, Named("feature"), Ask("The feature.", shape="FEATURE")]
CardName = Annotated[Word, Named("card"), Ask("The card.", shape="CARD")]
Period = Annotated[Word, Named("period")]


class AddFeature(Command, tag="feature-add"):
    """Give a character a feature with limited uses."""

    usage = FEATURES("feature add NAME FEATURE", "feature add mira Rally --per session", by=PLAYERS)
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="FEATURE")]
    per: Annotated[Period, Ask("When it refreshes.", "", PERIODS, "period (--per)")]
    uses: Annotated[int, Meta(ge=1, le=99), Ask("How many uses; 1 by default.")] = 1


class RemoveFeature(Command, tag="feature-remove"):
    """Take a feature off a sheet."""

    usage = FEATURES("feature remove NAME FEATURE", "feature remove mira rally", by=PLAYERS)
    who: Who
    feature: FeatureName


class Use(Command, tag="use"):
    """Use a feature once."""

    usage = FEATURES("use NAME FEATURE", "use mira rally", by=PLAYERS)
    who: Who
    feature: FeatureName


class RefreshSession(Command, tag="session-refresh"):
    """Refresh per-session features, in a long session's break."""

    usage = FEATURES("session refresh")


class AddEffect(OnTarget, tag="effect-add"):
    """Put an effect on a character or an adversary."""

    usage = FEATURES("effect add TARGET EFFECT", "effect add mira Blessed --until rest", by=PLAYERS)
    name: Annotated[NewName, Ask("What it is called.", shape="EFFECT")]
    until: Annotated[Period | None, Ask("When it ends by itself.", "-u", PERIODS)] = None


class EndEffect(OnTarget, tag="effect-end"):
    """End an effect."""

    usage = FEATURES("effect end TARGET EFFECT", "effect end mira blessed", by=PLAYERS)
    effect: Annotated[Word, Named("effect"), Ask("The effect.")]


class AddCard(Command, tag="card-add"):
    """Add a domain card to the loadout or, if that is full, to the vault."""

    usage = FEATURES("card add NAME CARD", "card add mira Gust --recall 1", by=PLAYERS)
    who: Who
    name: Annotated[NewName, Ask("What it is called.", shape="CARD")]
    recall: Annotated[Size, Ask("Its recall cost.")] = 0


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
