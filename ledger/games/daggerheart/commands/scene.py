"""Declares the commands for scenes, environments and the spotlight."""

from __future__ import annotations

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import lookups
from ledger.games.daggerheart.commands.adversaries import FOES
from ledger.games.daggerheart.commands.fields import AdversaryName
from ledger.games.daggerheart.stat_blocks import Environment
from ledger.games.daggerheart.state import Table
from ledger.kit import Also, Ask, Command, Library, NewName, hooks


class StartScene(hooks.UsesLibrary, tag="scene-start"):
    """Put an environment in play, in place of any other. Players are not told which it is.

    Roll against it with --vs scene, and use its features with `use scene FEATURE`.
    """

    usage = FOES("scene start NAME...", "scene start Marsh --difficulty 12")

    name: Annotated[NewName, Ask("The environment.", names="library environment")]
    difficulty: Annotated[
        Annotated[int, Meta(ge=1, le=99)] | None, Ask("Its Difficulty, if not the library's.")
    ] = None
    tier: Annotated[
        Annotated[int, Meta(ge=1, le=4)] | None, Ask("Give it the usual Difficulty of this tier.")
    ] = None
    printed: Environment | None = None  # from `with_library`

    def with_library(self, library: Library, table: Table) -> Self:
        if self.printed:
            return self
        if (self.difficulty or self.tier) and not library.find(self.name, "environment"):
            return self
        listing = lookups.require_listing(library, self.name, "environment")
        return replace(self, name=listing.name, printed=listing.numbers)

    def public_part(self, table: Table) -> Command | None:
        return StartScene("")


class EndScene(Command, tag="scene-end"):
    """End the scene: its environment goes, and so does all that lasts for a scene."""

    usage = FOES("scene end")


class Spotlight(Command, tag="spotlight-foe"):
    """Spotlight an adversary. The first after an action roll is free. Others cost 1 Fear."""

    usage = FOES("spotlight FOE", "spotlight bandit1", "spotlight troll --interrupt")

    who: AdversaryName
    interrupt: Annotated[bool, Ask("Interrupt the players, for 1 Fear.")] = False
    also: Also = ()
