"""Adversaries."""

from typing import Annotated

from msgspec import Meta

from ledger.games.daggerheart.commands.fields import THRESHOLDS, Adversary
from ledger.games.daggerheart.commands.tracks import FIGHTS
from ledger.games.daggerheart.state import Table
from ledger.kit import Amount, Ask, Command, Count, NewName


class AddFoe(Command, tag="foe-add"):
    """Bring adversaries into the scene. Players see their names and nothing else."""

    usage = FIGHTS(
        "foe add NAME", "foe add Bandit --count 3 --hp 5 --thresholds 8/14 --difficulty 12"
    )
    name: Annotated[NewName, Ask("What it is called.")]
    count: Annotated[int, Meta(ge=1, le=100), Ask("How many; they are numbered.")] = 1
    hp: Annotated[Annotated[int, Meta(ge=1, le=999)] | None, Ask("HP slots.")] = None
    stress: Annotated[int, Meta(ge=0, le=999), Ask("Stress slots.")] = 0
    thresholds: Annotated[tuple[Amount, Amount] | None, THRESHOLDS] = None
    difficulty: Annotated[Count | None, Ask("What a roll against it has to reach.")] = None

    def shown(self, table: Table) -> Command | None:
        return AddFoe(self.name, self.count)


class RemoveFoe(Command, tag="foe-remove"):
    """Take one adversary out of the scene."""

    usage = FIGHTS("foe remove FOE", "foe remove bandit2")
    who: Adversary


class ClearFoes(Command, tag="foe-clear"):
    """End the scene: all adversaries leave."""

    usage = FIGHTS("foe clear")
