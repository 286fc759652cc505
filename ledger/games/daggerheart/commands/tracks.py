"""Tracks and resources."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from ledger.games.daggerheart.commands.fields import (
    Anyone,
    OnTarget,
    Target,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Ask,
    Command,
    ForTheGM,
    Matcher,
    Section,
    tracks,
)

TRACKS = Section("tracks and resources")


class Mark(OnTarget, tag="mark"):
    """Mark HP, Stress or Armor."""

    usage = TRACKS("mark TARGET TRACK [N]", "mark mira stress 2", by=PLAYERS)
    who: Anyone
    track: tracks.TrackName
    amount: tracks.Times = 1
    also: Also = ()


class Clear(OnTarget, tag="clear"):
    """Clear marked HP, Stress or Armor. Clearing an unconscious ally's HP wakes them."""

    usage = TRACKS("clear TARGET TRACK [N]", "clear mira hp", by=PLAYERS)
    who: Anyone
    track: tracks.TrackName
    amount: tracks.Times = 1
    also: Also = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        character = table.characters.get(self.who)
        if not (character and character.state == "unconscious" and self.track == "hp"):
            return super().allowed(table, own)
        if any(ally.name in own and ally.state == "active" for ally in table.party):
            return True
        raise ForTheGM(f"{self.who} is unconscious, and it takes an ally to clear their HP.")


class _Holding(tracks.Holding):
    pools = {"fear": False}
    also: Also = ()


class Gain(_Holding, tag="gain"):
    """Gain Hope or gold or, with no character named, Fear."""

    usage = TRACKS(
        f"gain {tracks.HOLDING}",
        "gain mira hope",
        "gain fear 2",
        "gain mira bags 3",
        by=PLAYERS,
        shorthand=tracks.holding,
    )


class Spend(_Holding, tag="spend"):
    """Spend Hope or gold, pay Stress as a cost or, with no character named, spend Fear."""

    usage = TRACKS(
        f"spend {tracks.HOLDING}",
        "spend mira hope 3",
        "spend mira stress",
        "spend fear",
        by=PLAYERS,
        shorthand=tracks.holding,
    )
    who: Annotated[Target, Ask("Who pays.", shape="NAME", label="character")] | None

    def public_part(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        self.require_resource(table, matcher)
        return matcher.match(self, prefer=table.characters)


class Lose(_Holding, tag="lose"):
    """Lose Hope or gold, as far as there is any."""

    usage = TRACKS(
        f"lose {tracks.HOLDING}", "lose mira hope 2", by=PLAYERS, shorthand=tracks.holding
    )
