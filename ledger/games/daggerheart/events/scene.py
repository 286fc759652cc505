"""Scenes, the environment in play, and the spotlight."""

from __future__ import annotations

from msgspec.structs import replace

from ledger.games.daggerheart.events.adversaries import SecretEvent
from ledger.games.daggerheart.state import SCENE, Foe, FoeStats, Table
from ledger.kit import Event, Voice, event_hooks


class SceneStarted(Event, tag="scene-started"):
    """Puts an environment in play. Which one it is, is in `EnvironmentSet`."""

    says = "A new scene begins."

    def apply(self, table: Table) -> Table:
        return replace(table.after_a_gm_move(), scene=Foe())


class EnvironmentSet(SecretEvent, event_hooks.SecretDetail, tag="environment-set"):
    numbers: FoeStats

    def apply(self, table: Table) -> Table:
        return replace(table, scene=Foe(numbers=self.numbers))

    def combined_with(self, public: Event) -> Event | None:
        return event_hooks.Retelling(self.tell()) if isinstance(public, SceneStarted) else None

    def tell(self) -> str:
        difficulty = self.numbers.difficulty or "that of its hardest adversary"
        return f"A new scene begins: {self.numbers.tactics.name}, whose Difficulty is {difficulty}."


class SceneEnded(Event, tag="scene-ended"):
    says = "The scene ends."
    rule = "What lasts for a scene ends with it, and what is limited per scene is refreshed."

    def apply(self, table: Table) -> Table:
        table = table.without_hits_involving((SCENE,))
        return replace(table, scene=None, situations=(), spotlit=(), readied={})


class Spotlit(event_hooks.HasPlural, tag="spotlit"):
    says = "{who} takes the spotlight."
    says_of_several = "{who} take the spotlight."
    rule = (
        "After an action roll, the GM's first spotlight is free. Each later one costs 1 Fear, and "
        "so does an interruption."
    )

    who: str
    granted: bool = False  # a feature gave it, so it is not one of the GM's own moves

    def apply(self, table: Table) -> Table:
        if self.granted:
            return table.with_spotlight_on(self.who)
        return replace(table.after_a_gm_move(), spotlit=(*table.spotlit, self.who))


class SpotlightCounted(SecretEvent, tag="spotlight-counted"):
    """Says in secret how often an adversary has had the spotlight in this GM turn, and may."""

    who: str
    count: int
    most: int

    def voice(self) -> Voice:
        return Voice.ASIDE

    def tell(self) -> str:
        if self.count <= self.most:
            return ""
        allowed = "once" if self.most == 1 else f"{self.most} times"
        return f"By the book, {self.who} has the spotlight only {allowed} in one GM turn."
