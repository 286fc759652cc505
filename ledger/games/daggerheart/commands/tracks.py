"""Declares the commands for HP, Stress and Armor, and for Hope, Fear and gold."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from ledger.games.daggerheart.commands.fields import AnyTarget, OnTarget, Target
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
    who: AnyTarget
    track: tracks.TrackName
    amount: tracks.Times = 1
    also: Also = ()


class Clear(OnTarget, tag="clear"):
    """Clear marked HP, Stress or Armor. Clearing an unconscious ally's HP wakes them."""

    usage = TRACKS("clear TARGET TRACK [N]", "clear mira hp", by=PLAYERS)
    who: AnyTarget
    track: tracks.TrackName
    amount: tracks.Times = 1
    also: Also = ()

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Allow any conscious ally to wake a character. Anything else needs the owner."""
        character = table.characters.get(self.who)
        wakes_them = character and character.state == "unconscious" and self.track == "hp"
        if not wakes_them:
            return super().allowed(table, own)
        if any(ally.name in own and ally.state == "active" for ally in table.party):
            return True
        raise ForTheGM(f"{self.who} is unconscious, so only an ally can clear their HP.")


class _ChangeResource(tracks.OnResource):
    """A command that changes a character's Hope or gold, or the GM's Fear."""

    pools = {"fear": False}  # Fear belongs to no character, and players may not change it
    also: Also = ()


class Gain(_ChangeResource, tag="gain"):
    """Gain Hope or gold. With no character named, the GM gains Fear."""

    usage = TRACKS(
        f"gain {tracks.RESOURCE_SYNTAX}",
        "gain mira hope",
        "gain fear 2",
        "gain mira bags 3",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class Spend(_ChangeResource, tag="spend"):
    """Spend Hope or gold, or pay Stress as a cost. With no character named, the GM spends Fear."""

    usage = TRACKS(
        f"spend {tracks.RESOURCE_SYNTAX}",
        "spend mira hope 3",
        "spend mira stress",
        "spend fear",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )
    who: Annotated[Target, Ask("Who pays.", shape="NAME", label="character")] | None

    def public_part(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        self.require_resource(table, matcher)
        return matcher.match(self, prefer=table.characters)


class Lose(_ChangeResource, tag="lose"):
    """Lose Hope or gold. A character who has too little loses all that they have."""

    usage = TRACKS(
        f"lose {tracks.RESOURCE_SYNTAX}",
        "lose mira hope 2",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )
